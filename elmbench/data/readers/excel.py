"""Excel workbooks: choosing the sheet and reading its table."""

import warnings
from itertools import islice

import numpy as np

from elmbench.data import limits
from elmbench.data.notation import is_number
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.readers.layout import table_from_grid
from elmbench.data.readers.workbooks import Workbook, open_workbook
from elmbench.data.spec import TableSpec
from elmbench.data.table import Table, find_name
from elmbench.data.wording import listed, setting
from elmbench.errors import DataError

_NUMBERS_IN_NOTES = 6
"""A sheet with fewer numbers than this is notes, if another has more."""


def read_excel(content: bytes, source: str, spec: TableSpec) -> Table:
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", module="openpyxl"
        )  # about styles and extensions, which hold no data
        book = open_workbook(content, source)
        if spec.sheet is None:
            sheet = _only_sheet_with_data(book, source)
        else:
            sheet = book.sheets[find_name(spec.sheet, book.sheets, f"{source}: sheet", "sheet")]
        if len(book.sheets) > 1:
            source = f"{source}, sheet {sheet!r}"
        table = table_from_grid(_grid(book, sheet, source, spec.skip_rows or 0), spec)
    table.notes.insert(0, f"Excel, sheet {sheet!r}")
    return table


def _only_sheet_with_data(book: Workbook, source: str) -> str:
    visible = [sheet for sheet in book.sheets if sheet not in book.hidden] or book.sheets
    if len(visible) == 1:
        return visible[0]
    numbers = {
        sheet: sum(is_number(cell) for row in islice(book.rows(sheet), SAMPLE_ROWS) for cell in row)
        for sheet in visible
    }
    least = min(_NUMBERS_IN_NOTES, max(numbers.values()))
    with_data = [sheet for sheet in visible if numbers[sheet] >= least]
    if len(with_data) > 1:
        raise DataError(
            f"{source}: the data could be on any of the sheets {listed(map(repr, with_data))}. "
            f"Choose one with {setting('sheet', with_data[0])}."
        )
    return with_data[0]


def _grid(book: Workbook, sheet: str, source: str, skip_rows: int) -> Grid:
    rows, width = {}, 0
    for number, row in enumerate(book.rows(sheet), 1):
        while row and row[-1] == "":
            row.pop()
        if row and number > skip_rows:
            rows[number], width = row, max(width, len(row))
            limits.check_shape(source, len(rows), width)
    cells = np.full((len(rows), width), "", dtype=object)
    for index, row in enumerate(rows.values()):
        cells[index, : len(row)] = row
    return Grid(source, "row", cells, np.array(list(rows), dtype=np.intp), np.full(len(rows), width))
