"""Figures that were typed from a paper, with the digits that it prints."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from elmbench.data.columns.notation import plain_number, shown_mark
from elmbench.data.raw import RawTable
from elmbench.data.readers.detect import read_content
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted
from elmbench.errors import ConfigError
from elmbench.results.published.workbook import is_xlsx, with_numbers_as_shown

MAX_VALUES = 20_000
_MAX_PROBLEMS = 20


def decimals(printed: str) -> int:
    """Trailing zeros count: 3 for 0.080, 4 for 1.2e-3, and −2 for 1.2e3."""
    return -int(Decimal(printed).as_tuple().exponent)


def raise_problems(problems: Iterable[str]) -> None:
    if found := list(dict.fromkeys(problems)):
        rest = [f"… and {len(found) - _MAX_PROBLEMS} more"] if len(found) > _MAX_PROBLEMS else []
        raise ConfigError("\n".join(found[:_MAX_PROBLEMS] + rest))


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return "" if math.isnan(cell) else f"{cell:.15g}"


def has_decimal_comma(separator: str | None, values: Sequence[str], spreads: Iterable[str]) -> bool:
    """Tell from a table's figures and its separator whether a comma in them is the decimal mark."""
    if separator == ";" and not any("." in value for value in values):
        return True
    return any(shown_mark([cell]) == "," for cell in (*values, *spreads) if "." not in cell)


def printed_number(text: str, column: str, decimal_comma: bool) -> str:
    """Rewrite a figure with a decimal point, and a percentage as a share. ValueError says why it is none."""
    if not (number := plain_number(text)) or number.unit not in ("", "%"):
        advice = " What follows ± goes in a column `spread`." if "±" in text else ""
        raise ValueError(f"the {column} {quoted(text)} is not a number.{advice}")
    plain = number.plain.removeprefix("+")
    if "." in plain and "," in plain:  # the first of the two groups thousands
        plain = plain.replace(min(".,", key=plain.index), "")
    elif ("." if decimal_comma else ",") in plain:
        raise ValueError(
            f"the {column} {quoted(text)} can be read in two ways. Write it with no mark between "
            "thousands, and use one decimal mark throughout."
        )
    plain = plain.replace(",", ".")
    if not math.isfinite(float(plain)) or abs(decimals(plain)) > 300:
        raise ValueError(f"the {column} {quoted(text)} is out of range.")
    return f"{Decimal(plain).scaleb(-2):f}" if number.unit else plain


def column_texts(path: Path, table: RawTable, spec: TableSpec, figures: Sequence[int]) -> list[list[str]]:
    """Return each column's cells as text. In the columns `figures`, a number gets the digits it shows."""
    columns = [column.cells.tolist() for column in table.columns]
    if any(
        not isinstance(cell, str) and not math.isnan(cell) for place in figures for cell in columns[place]
    ):
        if not is_xlsx(content := path.read_bytes()):
            raise ConfigError(
                f"{table.source}: this kind of file does not tell 0.080 from 0.08, and a verdict depends on "
                "the digits. Save it as xlsx or CSV."
            )
        shown = read_content(with_numbers_as_shown(content), table.source, spec)
        for place in figures:
            columns[place] = shown.columns[place].cells.tolist()
    return [list(map(_text, cells)) for cells in columns]
