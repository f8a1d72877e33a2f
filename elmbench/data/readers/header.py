"""Finding where a table starts, below any title, and which row names its columns."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from elmbench.data.columns.notation import is_date, is_missing, is_number
from elmbench.data.raw import RawCell, folded, label
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%]|°.|[kcmµμnMGh]?(m|g|s|l|N|Pa|Wh?|J|V|A|Hz|bar)(\^?[23²³]|/[\w^]+)?"
    r"|min|ppm|rpm|(?i:deg(rees)? ?[CFK]?|volts|meters(/second)?)"
)
_MOST_UNIT_ROWS = 3
_SAMPLE_CELLS = 20_000
_SKIP = setting("skip_rows", "N")
_CHOICE = f"Say whether it names the columns: {setting('header', 'true')} or {setting('header', 'false')}."


class _Row(NamedTuple):
    length: int
    filled: list[RawCell]
    numbers: list[RawCell]
    words: list[RawCell]
    """Like `numbers`, taken only from the columns that hold numbers further down."""


def find_start(grid: Grid, spec: TableSpec, warnings: list[str]) -> tuple[int | None, int, int]:
    """The row of the header, the first row of data, and how many fields most rows of data have."""
    top = grid[: min(SAMPLE_ROWS, max(20, _SAMPLE_CELLS // len(grid.columns)))]
    rows, wide, width = _profile(top, spec.missing_marks or ())
    starts = [0] if spec.skip_rows is not None else wide or [0]
    if spec.header is False:
        return None, starts[0], width
    with_numbers = [row for row in wide if rows[row].numbers]
    data = next((row for row in with_numbers if not rows[row].words), min(with_numbers, default=0))
    if names := [row for row in starts if row < data and rows[row].words and not rows[row].numbers]:
        return *_header_among(top, rows, names, warnings), width
    if spec.header or not with_numbers or _names_the_target(top, starts[0], spec):
        return starts[0], starts[0] + 1, width
    return None, _start_without_header(top, rows, starts[0], warnings), width


def _names_the_target(top: Grid, row: int, spec: TableSpec) -> bool:
    """Tell whether a row holds the target's name, which makes it the header even if its names are years."""
    if spec.columns or not isinstance(target := spec.target, int | str):
        return False
    if str(target).isdecimal() and int(target) <= len(top.columns):  # that is a column's number
        return False
    columns = (list(map(folded, cells[row:].tolist())) for cells in top.columns)
    return any(cells[0] == folded(str(target)) and cells[0] not in cells[1:] for cells in columns)


def _profile(top: Grid, missing_marks: tuple[str, ...]) -> tuple[list[_Row], list[int], int]:
    """Each row, those that are full enough to belong to the table, and the table's width."""
    cells, lengths = np.array(top.rows(), dtype=object), top.lengths
    filled, number = cells != "", np.vectorize(is_number)(cells)
    word = ~number & ~np.vectorize(lambda cell: is_missing(cell, missing_marks))(cells)
    counts = Counter(lengths[number.any(axis=1) | ~number.any()].tolist())
    width = max(counts, key=lambda length: (counts[length], np.sum(lengths == length), length))
    body = number.any(axis=1) & (lengths == width)
    numeric = number[body].sum(axis=0) >= word[body].sum(axis=0).clip(1)
    kinds = (filled, number & numeric, word & numeric)
    rows = [_Row(n, *(cells[row, kind[row]].tolist() for kind in kinds)) for row, n in enumerate(lengths)]
    # R leaves the column of row names without a name, so its header is one short.
    fullest = filled[lengths == width].sum(axis=1).max()
    full = filled.sum(axis=1) * 2 > fullest - ((lengths == width - 1) & (fullest < width))
    full |= (lengths == width) & filled[:, 1:width].all(axis=1) & (width > 1)  # pandas' index has no name
    fits = (lengths >= width - 1) & ~filled[:, width:].any(axis=1)
    return rows, np.flatnonzero(full & fits).tolist(), width


def _header_among(top: Grid, rows: list[_Row], names: list[int], warnings: list[str]) -> tuple[int, int]:
    """Choose the header among the rows of words, and return it with the first row of data.

    The lowest row holds the names, unless it holds the units of the row above, and so on upwards.
    """
    header = names[-1]
    while header - 1 in names and top.numbers[header - 1] + 1 == top.numbers[header]:
        upper, lower = rows[header - 1], rows[header]
        fits = upper.length >= lower.length and len(upper.filled) >= len(lower.filled)
        repeats = len(set(lower.filled)) < len(set(upper.filled))
        # With one column of numbers, a lone word may as well be a fault in the first row of data.
        may_be_data = len(lower.words) == 1 and not _heads_dates(top, header)
        if not (fits and (_is_units(lower) or repeats or may_be_data)):
            if header == names[-1]:
                choice = f"is read as the header, and the {top.unit} above it is skipped"
                warnings.append(
                    f"{top.place(header)}: {choice}. {_SKIP} says how many stand above the header."
                )
            break
        header -= 1
    first = header + 1
    while first < min(len(rows) - 1, header + 1 + _MOST_UNIT_ROWS) and not (below := rows[first]).numbers:
        if not (_is_units(below) or len(below.words) > 1 or (below.words and first > header + 1)):
            break
        warnings.append(f"{top.place(first)}: has no numbers, so it is skipped as a row of units")
        first += 1
    return header, first


def _heads_dates(top: Grid, row: int) -> bool:
    """Tell whether a row has a word where the row below has a date."""
    pairs = (map(label, cells[row : row + 2].tolist()) for cells in top.columns)
    return any(above.isalpha() and is_date(below) for above, below in pairs)


def _is_units(row: _Row) -> bool:
    return sum(bool(_UNIT.fullmatch(str(word))) for word in row.words) * 2 > len(row.words)


def _start_without_header(top: Grid, rows: list[_Row], first: int, warnings: list[str]) -> int:
    if rows[first].words:
        raise DataError(
            f"{top.place(first)}: has both numbers and words, such as {quoted(rows[first].words[0])}, above "
            f"columns of numbers. {_CHOICE} If it is a title, see {_SKIP}."
        )
    if _counts_up([label(cell) for cell in rows[first].numbers]):
        warnings.append(f"{top.place(first)}: counts up by one, as numbered columns or years do. {_CHOICE}")
        below = [cell for row in rows[first + 1 :] for cell in row.numbers]
        if sum(not label(cell).lstrip("-").isdecimal() for cell in below) * 2 >= len(below) > 0:
            raise DataError(warnings[-1])
    # Rows with many gaps are data too.
    while first and rows[first - 1].numbers and not rows[first - 1].words:
        first -= 1
    return first


def _counts_up(texts: list[str]) -> bool:
    """Whether the cells count up from 0 or from a year, or from 1 for too long to be chance."""
    if len(texts) < (4 if texts[:1] == ["1"] else 2) or not re.fullmatch(r"[01]|(19|20)[0-9]{2}", texts[0]):
        return False
    return texts == [str(int(texts[0]) + step) for step in range(len(texts))]
