"""Rows of cells as a file has them, before anyone knows which are titles, names or data."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas.arrays import ArrowExtensionArray

from elmbench.arrays import Indices
from elmbench.data import limits
from elmbench.data.raw import Cells, RawCell

SAMPLE_ROWS = 300
"""How many rows at the top decide a file's dialect and layout."""
BLOCK_ROWS = 5_000
"""Python's strings take many times the memory of Arrow's, so only this many rows are split at a time."""
Block: TypeAlias = tuple[Indices, pa.ListArray]
"""Some records' line numbers, and their fields."""


@dataclass(frozen=True)
class Grid:
    source: str
    unit: Literal["line", "row"]
    columns: list[Cells]
    """Rows are padded with "" to the longest."""
    numbers: Indices
    """Each row's line or row number in the file."""
    lengths: Indices
    """How many fields each row had before padding."""
    continued: Indices | None = None
    """The lines that go on with a record of the line above, inside quotes."""

    @classmethod
    def stacked(cls, source: str, blocks: Iterable[Block]) -> Self:
        tables, rows, width = [pa.table({"number": np.arange(0), "length": np.arange(0)})], 0, 0
        for numbers, records in blocks:
            lengths = np.diff(records.offsets).astype(np.intp)
            rows, width = rows + len(records), max(width, lengths.max(initial=0))
            limits.check_shape(source, rows, width)
            tables.append(pa.table({"number": numbers, "length": lengths} | _by_position(records, lengths)))
        numbers, lengths, *padded = pa.concat_tables(tables, promote_options="default").columns
        columns = [ArrowExtensionArray(cells.fill_null("")) for cells in padded]
        return cls(source, "line", columns, np.array(numbers), np.array(lengths))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> Self:
        columns = [cells[rows] for cells in self.columns]
        return replace(self, columns=columns, numbers=self.numbers[rows], lengths=self.lengths[rows])

    def rows(self) -> list[list[RawCell]]:
        return [list(row) for row in zip(*(cells.tolist() for cells in self.columns), strict=True)]

    def numbers_below(self, line: int) -> Indices:
        """Each row's number below that line, as a spreadsheet would count: a record is one row."""
        if self.continued is None:
            return self.numbers - line
        return self.numbers - line - np.searchsorted(self.continued[self.continued > line], self.numbers)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.numbers[row]}"

    def span(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        return f"{self.unit} {first}" if first == last else f"{self.unit}s {first} to {last}"


def in_blocks(records: Iterator[tuple[int, list[str]]]) -> Iterator[Block]:
    # Tuples, because the garbage collector would visit lists again and again.
    while block := {number: tuple(fields) for number, fields in islice(records, BLOCK_ROWS)}:
        yield np.array(list(block)), pa.array(block.values(), pa.list_(pa.string()))


def _by_position(records: pa.ListArray, lengths: Indices) -> dict[str, pa.Array]:
    """The stripped fields, with nulls where a record is shorter."""
    fields, starts = records.values, records.offsets.to_numpy()[:-1]
    text = np.frombuffer(fields.buffers()[2], np.int8)
    if text.min(initial=127) <= ord(" "):  # as signed bytes, all that is not ASCII lies below too
        fields = pc.utf8_trim_whitespace(fields)
    positions = range(lengths.max(initial=0))
    return {str(n): fields.take(pa.array(starts + n, mask=lengths <= n)) for n in positions}
