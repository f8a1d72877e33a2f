"""Workbooks: choosing the sheet and reading its table."""

import io
from datetime import timedelta
from itertools import chain, islice
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from elmbench.data import limits
from elmbench.data.columns.notation import is_number
from elmbench.data.raw import RawCell, RawTable, find_name
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.readers.layout import table_from_grid
from elmbench.data.readers.workbooks import NO_RESULT, with_faults_as_text, xls_errors_as_booleans
from elmbench.data.spec import TableSpec
from elmbench.data.wording import listed, setting
from elmbench.errors import DataError

_NUMBERS_IN_NOTES = 6
"""A sheet with fewer numbers than this is notes, if another has more."""


def read_excel(content: bytes, source: str, spec: TableSpec) -> RawTable:
    book = CalamineWorkbook.from_filelike(io.BytesIO(with_faults_as_text(content)))
    sheets = {s.name: s.visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}
    if spec.sheet is None:
        visible = [name for name, state in sheets.items() if state == SheetVisibleEnum.Visible]
        sheet = _only_sheet_with_data(book, visible or list(sheets), source)
    else:
        sheet = list(sheets)[find_name(spec.sheet, list(sheets), f"{source}: sheet", "sheet")]
    if len(sheets) > 1:
        source = f"{source}, sheet {sheet!r}"
    stored = _stored_cells(book, sheet, content)
    rows = {}
    for number, values in islice(enumerate(stored, 1), spec.skip_rows, None):
        if (row := list(map(_cell, values))).count("") < len(row):
            rows[number] = row
            limits.check_shape(source, len(rows), len(row))
        if NO_RESULT in row:
            raise DataError(
                f"{source}, cell {_column_letters(row.index(NO_RESULT))}{number}: the formula has no saved "
                "result. Open the workbook in a spreadsheet program, recalculate it (in LibreOffice, "
                "Ctrl+Shift+F9) and save it again."
            )
    columns = list(np.array(list(rows.values()), dtype=object).T)
    grid = Grid(source, "row", columns, np.array(list(rows)), np.full(len(rows), len(columns)))
    table = table_from_grid(grid, spec)
    durations = "; durations are in days" if timedelta in map(type, chain(*stored[:SAMPLE_ROWS])) else ""
    table.notes.insert(0, f"Excel, sheet {sheet!r}{durations}")
    return table


def _stored_cells(book: CalamineWorkbook, sheet: str, content: bytes) -> list[list[Any]]:
    """The sheet's rows from its top left corner, with the errors of an xls file as their text."""
    stored = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    for error, copy in xls_errors_as_booleans(content):
        marked = CalamineWorkbook.from_filelike(io.BytesIO(copy)).get_sheet_by_name(sheet)
        for row, marks in zip(stored, marked.to_python(skip_empty_area=False), strict=True):
            pairs = zip(row, marks, strict=True)
            row[:] = [error if cell == "" and isinstance(mark, bool) else cell for cell, mark in pairs]
    return stored


def _column_letters(position: int) -> str:
    """A for the first column, and AA for the 27th."""
    return (_column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def _cell(value: object) -> RawCell:
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else str(value).strip()


def _only_sheet_with_data(book: CalamineWorkbook, sheets: list[str], source: str) -> str:
    if len(sheets) == 1:
        return sheets[0]
    tops = {sheet: book.get_sheet_by_name(sheet).to_python(nrows=SAMPLE_ROWS) for sheet in sheets}
    numbers = {sheet: sum(is_number(_cell(value)) for value in chain(*top)) for sheet, top in tops.items()}
    least = min(_NUMBERS_IN_NOTES, max(numbers.values()))
    with_data = [sheet for sheet in sheets if numbers[sheet] >= least]
    if len(with_data) > 1:
        raise DataError(
            f"{source}: the data could be on any of the sheets {listed(map(repr, with_data))}. "
            f"Choose one with {setting('sheet', with_data[0])}."
        )
    return with_data[0]
