"""Finding where a table starts, below any title, and which row names its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from elmbench.data.cells import RawCell
from elmbench.data.notation import is_missing, is_number
from elmbench.data.raw import label
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

_UNIT = re.compile(r"[(\[].*[)\]]|[-%]|°.|[kcmµμn]?(m|g|s|l|N|Pa|W|J|V|A|Hz)([23²³]|/\w+)?|MPa|GPa|min")
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Start:
    header: int | None
    data: int
    width: int
    """How many fields most rows of data have."""
    doubt: str | None = None
    """A warning, if the choice could be wrong."""


@dataclass(frozen=True)
class _Row:
    cells: list[RawCell]
    length: int
    numbers: list[RawCell]
    words: list[RawCell]
    """Like `numbers`, taken only from the columns that hold numbers further down."""

    @property
    def filled(self) -> list[RawCell]:
        return [cell for cell in self.cells if cell != ""]


def find_start(grid: Grid, spec: TableSpec) -> Start:
    top = grid[: min(SAMPLE_ROWS, max(20, _SAMPLE_CELLS // len(grid.columns)))]
    rows, width = _profile(top, set(spec.missing_marks or ()))
    fullest = max(len(row.filled) for row in rows if row.length == width)
    # R leaves the column of row names without a name; other writers end only the header with a separator.
    wide = [
        index
        for index, row in enumerate(rows)
        if len(row.filled) * 2 > fullest - (fullest < row.length + 1 == width)
        and row.length >= width - 1
        and not any(row.cells[width:])
    ] or [0]
    if spec.skip_rows is not None:
        wide = sorted({0, *wide})
    if spec.header is False:
        return Start(None, wide[0], width)
    first_data = next((index for index in wide if rows[index].numbers and not rows[index].words), None)
    if first_data is None:
        first_data = next((index for index in wide if rows[index].numbers), None)
    if first_data is None:
        return Start(wide[0], wide[0] + 1, width)
    names = [index for index in wide if index < first_data and rows[index].words and not rows[index].numbers]
    if spec.skip_rows is not None:
        names = [index for index in names if index == 0]
    if names:
        return _start_with_header(top, rows, names, width)
    if spec.header:
        return Start(wide[0], wide[0] + 1, width)
    return _start_without_header(top, rows, wide[0], width, may_skip=spec.skip_rows is None)


def _profile(top: Grid, missing_marks: set[str]) -> tuple[list[_Row], int]:
    cells, lengths = top.rows(), top.lengths.tolist()
    number = [[is_number(cell) for cell in row] for row in cells]
    word = [
        [
            not (found or is_missing(cell) or cell in missing_marks)
            for cell, found in zip(row, flags, strict=True)
        ]
        for row, flags in zip(cells, number, strict=True)
    ]
    with_numbers = [index for index, flags in enumerate(number) if any(flags)] or range(len(cells))
    counts = Counter(lengths[index] for index in with_numbers)
    width = max(counts, key=lambda length: (counts[length], lengths.count(length), length))
    body = [index for index in with_numbers if lengths[index] == width]
    numeric = [
        column
        for column in range(width)
        if sum(number[index][column] for index in body) >= max(1, sum(word[index][column] for index in body))
    ]
    rows = [
        _Row(row, length, [row[c] for c in numeric if numbers[c]], [row[c] for c in numeric if words[c]])
        for row, length, numbers, words in zip(cells, lengths, number, word, strict=True)
    ]
    return rows, width


def _start_with_header(top: Grid, rows: list[_Row], names: list[int], width: int) -> Start:
    header, doubt = names[-1], None
    if header - 1 in names and top.numbers[header - 1] + 1 == top.numbers[header]:
        upper, lower = rows[header - 1], rows[header]
        # With one column of numbers, a lone word may as well be a fault in the first row of data.
        fits = upper.length >= lower.length and len(upper.filled) >= len(lower.filled)
        if fits and (
            _is_units(lower) or len(lower.words) == 1 or len(set(lower.filled)) < len(set(upper.filled))
        ):
            header -= 1
        else:
            doubt = (
                f"{top.place(header)}: is read as the header, and the {top.unit} above it is skipped. "
                f"{setting('skip_rows', 'N')} says how many stand above the header."
            )
    below = rows[header + 1]
    if not below.numbers and below.words and (_is_units(below) or len(below.words) > 1):
        doubt = f"{top.place(header + 1)}: has no numbers, so it is skipped as a row of units"
        return Start(header, header + 2, width, doubt)
    return Start(header, header + 1, width, doubt)


def _is_units(row: _Row) -> bool:
    return sum(bool(_UNIT.fullmatch(str(word))) for word in row.words) * 2 > len(row.words)


def _start_without_header(top: Grid, rows: list[_Row], first: int, width: int, may_skip: bool) -> Start:
    choice = f"Say whether it names the columns: {setting('header', 'true')} or {setting('header', 'false')}."
    if rows[first].words:
        raise DataError(
            f"{top.place(first)}: has both numbers and words, such as {quoted(rows[first].words[0])}, above "
            f"columns of numbers. {choice} If it is a title, see {setting('skip_rows', 'N')}."
        )
    doubt = None
    if _counts_up(rows[first].numbers):
        doubt = f"{top.place(first)}: counts up by one, as numbered columns or years do. {choice}"
        below = [cell for row in rows[first + 1 :] for cell in row.numbers]
        if sum(not label(cell).lstrip("-").isdecimal() for cell in below) * 2 >= len(below) > 0:
            raise DataError(doubt)
    # Rows with many gaps are data too.
    while may_skip and first and rows[first - 1].numbers and not rows[first - 1].words:
        first -= 1
    return Start(None, first, width, doubt)


def _counts_up(cells: list[RawCell]) -> bool:
    texts = [label(cell) for cell in cells]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 5 for text in texts):
        return False
    values = [int(text) for text in texts]
    likely_start = values[0] == 0 or 1900 <= values[0] <= 2100 or (values[0] == 1 and len(values) > 3)
    return likely_start and all(after == before + 1 for before, after in pairwise(values))
