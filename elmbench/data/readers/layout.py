"""Cutting the table out of a text file or a sheet that also holds titles, totals and empty margins."""

import re

import numpy as np

from elmbench.data.columns.notation import is_missing, is_number
from elmbench.data.raw import Cells, Origin, RawColumn, RawTable, filled, folded, label, made_up_name, no_rows
from elmbench.data.readers.footer import subtotal_warnings, without_footer
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.readers.header import find_start
from elmbench.data.readers.subheadings import further_headings
from elmbench.data.spec import WHITESPACE, TableSpec
from elmbench.data.wording import counted, quoted, setting
from elmbench.errors import DataError

_TRUSTED_ROWS = 10  # a separator that fits so many rows is the right one


def table_from_grid(grid: Grid, spec: TableSpec, separator: str | None = None, preamble: int = 0) -> RawTable:
    """Find the table in `grid`. The first `preamble` lines of its file held comments, and no rows."""
    filled_rows = len(grid)
    grid = grid[: max(0, len(grid) - (spec.skip_footer or 0))]
    if not len(grid):
        skipping = " once the skipped ones are gone" if spec.skip_rows or spec.skip_footer else ""
        raise DataError(f"{grid.source}: there are no rows of data{skipping}.")
    table = RawTable([], [], separator=separator)
    header, first, width = find_start(grid, spec, table.warnings)
    if header is not None:
        first += further_headings(grid[first:], table.warnings)
    body = grid[first:]
    if spec.skip_footer is None:
        body = without_footer(body, width, table.warnings)
    table.warnings += subtotal_warnings(body)
    if not len(body):
        raise no_rows(grid.source, [label(cells[header or 0]) for cells in grid.columns], separator)
    table.origins = [Origin(grid.source, grid.unit, body.numbers)]
    table.row_numbers = body.numbers_below(
        max(preamble, spec.skip_rows or 0, *grid.numbers[:first]) if header is None else grid.numbers[header]
    )
    table.footer_rows = filled_rows - first - len(body)
    table.named = header is not None
    names = _no_names(table, grid, first, width) if header is None else _names(table, grid, header, body)
    used = {position for position, name in enumerate(names) if name or filled(body.columns[position]).any()}
    if header is not None:
        _check_header_is_single(body, names, grid.numbers[header])
    _check_lengths(table, body, max(used, default=-1) + 1, len(names))
    if table.named and spec.columns is None and spec.decimal != ".":
        _check_decimals_are_whole(table, body, names)
    for position, name in enumerate(names):
        column = RawColumn(name or made_up_name(len(table.columns)), body.columns[position])
        if position in used and (name or not table.named or not _is_margin(table, column)):
            table.columns.append(column)
        else:
            table.empty_fields.append(position)
    return table


def _names(table: RawTable, grid: Grid, header: int, body: Grid) -> list[str]:
    above = f", below a title ({grid[:header].span()})" if header else ""
    table.notes.append(f"the header is {grid.unit} {grid.numbers[header]}{above}")
    names = [label(cells[header]) for cells in grid.columns[: grid.lengths[header]]]
    if _has_row_names(body, len(names)):
        table.warn("the header is one name short, so the first column is read as row names")
        table.ignored = (made_up_name(0),)
        return ["", *names]
    return names


def _no_names(table: RawTable, grid: Grid, first: int, width: int) -> list[str]:
    table.notes.append("there is no header")
    if len(title := grid[:first]):
        advice = f"If it is a title, set {setting('skip_rows', title.numbers[-1])}."
        adjoins = title.numbers[-1] + 1 == grid.numbers[first]
        if adjoins and table.separator != WHITESPACE and title.lengths[-1] not in (1, width):
            raise DataError(
                f"{title.place(-1)}: has {title.lengths[-1]} fields, but the rows below have {width}. "
                f"If it is the header, look for a separator inside values, such as a decimal comma. {advice}"
            )
        table.warn(f"skipped as a title, which leaves the columns without names: {title.span()}. {advice}")
    return [""] * width


def _is_margin(table: RawTable, unnamed: RawColumn) -> bool:
    """Whether a column with no name has so few values that they are remarks. If so, warn of them."""
    rows = np.flatnonzero(filled(unnamed.cells))
    if is_margin := len(rows) * 2 <= len(unnamed.cells):
        table.warnings.append(f"{table.cell(unnamed, rows[0])} is left out: it has no name and few values")
    return is_margin


def _has_row_names(body: Grid, header_length: int) -> bool:
    """Whether the rows start with names as R writes them: distinct words or row numbers, under no name."""
    if (body.lengths != header_length + 1).any() or not filled(body.columns[header_length]).any():
        return False
    names = body.columns[0].tolist()
    counting = names == [str(number) for number in range(1, len(names) + 1)]
    return counting or (len(set(names)) == len(names) and not any(map(is_number, names)))


def _check_header_is_single(body: Grid, names: list[str], header_number: int) -> None:
    """Refuse tables that stand one below the other, since what sets them apart would be lost."""
    word = next((at for at, name in enumerate(names) if name and not is_number(name)), None)
    if word is None:
        return
    for row in np.flatnonzero(np.asarray(body.columns[word] == names[word], dtype=bool))[:SAMPLE_ROWS]:
        if list(map(folded, body[row : row + 1].rows()[0][: len(names)])) == list(map(folded, names)):
            raise DataError(
                f"{body.place(row)}: repeats the header of {body.unit} {header_number}, so the file holds "
                "more than one table. To read them as one, remove each repeated header and its title."
            )


def _check_decimals_are_whole(table: RawTable, body: Grid, names: list[str]) -> None:
    """Refuse an unnamed column of digits, which is what a decimal comma without quotes leaves."""
    top, named = body[:SAMPLE_ROWS], [position for position, name in enumerate(names) if name]
    if table.separator not in (",", None) or not named:
        return
    for position in range(named[0] + 1, len(names)):
        cells = top.columns[position]
        if names[position] or not _are_whole(cells) or not any(map(_are_whole, top.columns[:position])):
            continue
        rows = np.flatnonzero(filled(cells))
        if table.separator or len(rows) * 2 > len(top):  # a few numbers beside a sheet's table are remarks
            raise DataError(
                f"{body.place(rows[0])}: field {position + 1} has no name and holds only whole numbers, so a "
                "decimal comma may have split a number in two. Save the file with quotes around such "
                "numbers, or with semicolons. If it is a column of its own, name it or set "
                f"{setting('decimal', 'point')}."
            )


def _are_whole(cells: Cells) -> bool:
    known = [label(cell) for cell in cells.tolist() if not is_missing(cell)]
    return bool(known) and all(re.fullmatch(r"-?[0-9]+", text) for text in known)


def _check_lengths(table: RawTable, body: Grid, least: int, most: int) -> None:
    """Refuse a row with too few or too many fields. Only empty ones at its end may come and go."""
    wrong = np.flatnonzero(np.any([body.lengths < least, *map(filled, body.columns[most:])], axis=0))
    if not wrong.size:
        return
    row = int(wrong[0])
    lengths = body.lengths[row : row + 24]
    periods = [n for n in range(2, len(lengths) // 2 + 1) if np.mean(lengths[n:] == lengths[:-n]) > 0.8]
    if periods and np.mean(lengths[1:] == lengths[:-1]) < 0.8:
        cause = f"Each record seems to be wrapped over {periods[0]} lines: join them into one."
    elif body.lengths[row] > most and not is_number(extra := body.columns[body.lengths[row] - 1][row]):
        cause = f"If {quoted(extra)} is a remark, remove it. A value that holds the separator needs quotes."
    elif body.lengths[row] > most:
        cause = "A value that holds the separator, such as a decimal comma, needs quotes."
    elif row == len(body) - 1:
        key = setting("skip_footer", (table.footer_rows or 0) + 1)
        cause = f"The file may be cut short; {key} leaves this line out."
    else:
        cause = "Mark a missing value with ? or NA."
    if wrong.size * 2 >= len(body) or row < _TRUSTED_ROWS:
        cause += f" If the separator was misjudged, set {setting('separator', 'CHARACTER')}."
    raise DataError(
        f"{body.place(row)}: has {counted(body.lengths[row], 'field')}, but "
        f"{'the header has' if table.named else 'the other rows have'} {most}. {cause}"
    )
