"""Cutting the table out of a text file or a sheet that also holds titles, totals and empty margins."""

import numpy as np

from elmbench.data.cells import cell_at, filled
from elmbench.data.notation import is_number
from elmbench.data.raw import Origin, RawColumn, RawTable, label, made_up_name
from elmbench.data.readers.footer import without_footer
from elmbench.data.readers.grid import Grid
from elmbench.data.readers.header import Start, find_start
from elmbench.data.spec import WHITESPACE, TableSpec
from elmbench.data.wording import counted, quoted, setting
from elmbench.errors import DataError


def table_from_grid(grid: Grid, spec: TableSpec, separator: str | None = None) -> RawTable:
    grid = grid[: max(0, len(grid) - (spec.skip_footer or 0))]
    if not len(grid):
        skipping = " once the skipped ones are gone" if spec.skip_rows or spec.skip_footer else ""
        raise DataError(f"{grid.source}: there are no rows of data{skipping}.")
    start = find_start(grid, spec)
    table = RawTable([], [], named=start.header is not None, separator=separator)
    _report_start(table, grid, start)
    body = grid[start.data :]
    if spec.skip_footer is None:
        body = without_footer(table, body, start.width)
    if not len(body):
        raise DataError(f"{grid.source}: there are no rows of data below the header.")
    names = (
        []
        if start.header is None
        else [label(cell) for cell in grid[start.header : start.header + 1].rows()[0]]
    )
    width = start.width if start.header is None else int(grid.lengths[start.header])
    if names and _has_row_names(body, width):
        names, width = ["", *names], width + 1
        table.ignored = (made_up_name(0),)
        table.warnings.append(
            f"{grid.source}: the header is one name short, so the first column is read as row names"
        )
    names = (names + [""] * width)[:width]
    used = [position for position, name in enumerate(names) if name or filled(body.columns[position]).any()]
    _check_lengths(body, used[-1] + 1 if used else 0, width, table.named)
    if table.named:
        used = _without_margin_notes(table, body, names, used)
    table.empty_fields = sorted(set(range(width)) - set(used))
    table.columns = [
        RawColumn(names[position] or made_up_name(index), body.columns[position])
        for index, position in enumerate(used)
    ]
    table.origins = [Origin(grid.source, grid.unit, body.numbers)]
    return table


def _report_start(table: RawTable, grid: Grid, start: Start) -> None:
    if start.doubt:
        table.warnings.append(start.doubt)
    if start.header is not None:
        above = f", below a title ({grid[: start.header].span()})" if start.header else ""
        table.notes.append(f"the header is {grid.unit} {grid.numbers[start.header]}{above}")
        return
    table.notes.append("there is no header")
    if not start.data:
        return
    row = start.data - 1
    cure = setting("skip_rows", grid.numbers[row])
    adjoins = grid.numbers[row] + 1 == grid.numbers[start.data]
    if adjoins and table.separator != WHITESPACE and grid.lengths[row] not in (1, start.width):
        raise DataError(
            f"{grid.place(row)}: has {grid.lengths[row]} fields, but the rows below have {start.width}. "
            "If it is the header, look for a separator inside values, such as a decimal comma. "
            f"If it is a title, set {cure}."
        )
    table.warnings.append(
        f"{grid.source}, {grid[: start.data].span()}: skipped as a title, which leaves the columns without "
        f"names. If that is right, set {cure}."
    )


def _without_margin_notes(table: RawTable, body: Grid, names: list[str], used: list[int]) -> list[int]:
    """A column with no name and few values holds remarks beside the table."""
    kept = []
    for position in used:
        if names[position] or (rows := np.flatnonzero(filled(body.columns[position]))).size * 2 > len(body):
            kept.append(position)
        else:
            table.warnings.append(
                f"{body.place(rows[0])}: a column with no name and few values, such as "
                f"{quoted(cell_at(body.columns[position], rows[0]))}, is left out"
            )
    return kept


def _has_row_names(body: Grid, header_length: int) -> bool:
    """As R writes them: distinct words, or row numbers, under no name."""
    if (body.lengths != header_length + 1).any() or not filled(body.columns[header_length]).any():
        return False
    names = body.columns[0].tolist()
    counting = names == [str(number) for number in range(1, len(names) + 1)]
    return counting or (len(set(names)) == len(names) and not any(map(is_number, names)))


def _check_lengths(body: Grid, least: int, most: int, named: bool) -> None:
    """Only empty fields at the end of a row may come and go."""
    wrong = np.flatnonzero(np.any([body.lengths < least, *map(filled, body.columns[most:])], axis=0))
    if not wrong.size:
        return
    row = int(wrong[0])
    lengths = body.lengths[row : row + 24]
    periods = [n for n in range(2, len(lengths) // 2 + 1) if np.mean(lengths[n:] == lengths[:-n]) > 0.8]
    if periods and np.mean(lengths[1:] == lengths[:-1]) < 0.8:
        cause = f"Each record seems to be wrapped over {periods[0]} lines: join them into one."
    elif body.lengths[row] > most:
        cause = "A value that holds the separator, such as a decimal comma, needs quotes."
    elif row == len(body) - 1:
        cause = f"The file may be cut short; {setting('skip_footer', 1)} leaves this line out."
    else:
        cause = "Mark a missing value with ? or NA."
    raise DataError(
        f"{body.place(row)}: has {counted(body.lengths[row], 'field')}, but "
        f"{'the header has' if named else 'the other rows have'} {most}. {cause} "
        f"If the separator was misjudged, set {setting('separator', 'CHARACTER')}."
    )
