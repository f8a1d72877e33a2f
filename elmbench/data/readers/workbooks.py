"""The cells of xlsx and xls workbooks, behind one interface."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any, Protocol

from elmbench.data import limits
from elmbench.data.table import Cell
from elmbench.errors import DataError


class Workbook(Protocol):
    sheets: list[str]
    hidden: set[str]

    def rows(self, sheet: str) -> Iterator[list[Cell]]:
        """Every row from the first, with numbers as numbers and all else as text."""


def open_workbook(content: bytes, source: str) -> Workbook:
    return _Xlsx(content, source) if content.startswith(b"PK") else _Xls(content)


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return str(value).strip()


class _Xlsx:
    def __init__(self, content: bytes, source: str) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not any(name.endswith("workbook.xml") for name in archive.namelist()):
                raise DataError(
                    f"{source}: is a zip archive, not an xlsx workbook. Unpack it, or save it as xlsx."
                )
            limits.check_bytes(source, sum(member.file_size for member in archive.infolist()))
        self._content, self._source = content, source
        self._values = self._open(data_only=True)
        self.sheets = [sheet.title for sheet in self._values.worksheets]
        self.hidden = {sheet.title for sheet in self._values.worksheets if sheet.sheet_state != "visible"}

    def _open(self, data_only: bool) -> Any:
        from openpyxl import load_workbook

        book = load_workbook(io.BytesIO(self._content), read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the declared range is often wrong
        return book

    def rows(self, sheet: str) -> Iterator[list[Cell]]:
        has_blanks = False
        for row in self._values[sheet].iter_rows():
            has_blanks = has_blanks or any(map(_is_stored_blank, row))
            yield [_cell(cell.value) for cell in row]
        if has_blanks:
            self._check_formulas(sheet)

    def _check_formulas(self, sheet: str) -> None:
        """A script can write a formula without its result, which would pass for a missing value."""
        formulas = self._open(data_only=False)[sheet].iter_rows()
        for value_row, formula_row in zip(self._values[sheet].iter_rows(), formulas, strict=True):
            for value, formula in zip(value_row, formula_row, strict=True):
                if formula.data_type == "f" and _is_stored_blank(value):
                    raise DataError(
                        f"{self._source}, sheet {sheet!r}, cell {formula.coordinate}: the formula has no "
                        "saved result. Open the workbook in a spreadsheet program and save it again."
                    )


def _is_stored_blank(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


class _Xls:
    def __init__(self, content: bytes) -> None:
        import xlrd

        self._book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO())
        self.sheets = self._book.sheet_names()
        self.hidden = {sheet.name for sheet in self._book.sheets() if sheet.visibility}

    def rows(self, sheet: str) -> Iterator[list[Cell]]:
        import xlrd

        # xlrd gives all of these as numbers.
        meanings = {
            xlrd.XL_CELL_DATE: lambda value: xlrd.xldate_as_datetime(value, self._book.datemode),
            xlrd.XL_CELL_BOOLEAN: bool,
            xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
        }
        for row in self._book.sheet_by_name(sheet).get_rows():
            yield [_cell(meanings[c.ctype](c.value) if c.ctype in meanings else c.value) for c in row]
