"""A workbook's numbers as its cells show them: a cell that shows 1.000 stores only 1."""

import io
import re
import warnings
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')  # literal text, colours and padding
_DIGITS = re.compile(r"[0#?,]*(?:\.(?P<always>0*)(?P<if_needed>[#?]*)|[0#?])(?P<exponent>[eE][+-])?")


def shown_number(value: float, number_format: str) -> str:
    """Write `value` with the decimals that Excel's `number_format` gives it, and its percent sign."""
    sections = _DECORATION.sub("", number_format).split(";")
    section = sections[1] if value < 0 and len(sections) > 1 else sections[0]
    if "/" in section or not (digits := _DIGITS.search(section)):  # General, text or a fraction
        return f"{value:.15g}"
    percent = "%" if "%" in section else ""
    number = Decimal(f"{value:.15g}").scaleb(2 if percent else 0)
    optional = len(digits["if_needed"] or "")
    places = len(digits["always"] or "") + optional
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{number:.{places}{'e' if digits['exponent'] else 'f'}}"
    return re.sub(rf"\.?0{{0,{optional}}}(?=e|$)", "", text, count=1) + percent


def _book_as_shown(content: bytes) -> Any:
    import openpyxl  # slow to import, and only a workbook needs it

    with warnings.catch_warnings(action="ignore"):  # about features that the copy loses
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    for sheet in book.worksheets:
        for cell in sheet._cells.values():  # `iter_rows` would make a cell for every gap
            if type(cell.value) in (int, float):
                cell.value = shown_number(cell.value, cell.number_format)
    return book


def with_numbers_as_shown(content: bytes) -> bytes:
    """Return a copy of an xlsx workbook in which each number is the text that its cell shows."""
    _book_as_shown(content).save(copy := io.BytesIO())
    return copy.getvalue()


def shown_cells(content: bytes) -> dict[tuple[int, int], str]:
    """Return what the cells of the first sheet show, by row and column."""
    cells = _book_as_shown(content).worksheets[0]._cells
    return {place: str(cell.value) for place, cell in cells.items() if cell.value is not None}


def is_xlsx(content: bytes) -> bool:
    return content.startswith(b"PK") and b"xl/workbook.xml" in content
