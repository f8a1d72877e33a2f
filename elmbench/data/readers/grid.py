"""Rows of cells as a file has them, before anyone knows which are titles, names or data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas.arrays import ArrowExtensionArray

from elmbench.arrays import Indices
from elmbench.data import limits
from elmbench.data.cells import Cells, RawCell
from elmbench.data.spec import WHITESPACE

SAMPLE_ROWS = 300
"""How many rows at the top decide a file's dialect and layout."""
_BLOCK_ROWS = 5_000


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

    @classmethod
    def of_records(cls, source: str, records: Iterable[tuple[int, list[str]]]) -> Self:
        """From each record's line number and fields."""
        # One string a record takes a fraction of the memory, and no field holds a NUL.
        joined = {number: "\0".join(fields) for number, fields in records}
        return cls.of_lines(source, np.array(list(joined)), list(joined.values()), "\0")

    @classmethod
    def of_lines(cls, source: str, numbers: Indices, lines: list[str], separator: str) -> Self:
        """Splits at every separator. The lines are let go block by block."""
        blocks, lengths = [pa.table({})], [np.arange(0)]
        while lines:
            records = _split(pa.array(lines[:_BLOCK_ROWS]), separator)
            del lines[:_BLOCK_ROWS]
            lengths.append(np.diff(records.offsets))
            limits.check_shape(source, len(numbers), lengths[-1].max())
            blocks.append(_transposed(records, lengths[-1]))
        padded = pa.concat_tables(blocks, promote_options="default")
        columns = [ArrowExtensionArray(cells.fill_null("")) for cells in padded.columns]
        return cls(source, "line", columns, numbers, np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> Self:
        columns = [cells[rows] for cells in self.columns]
        return type(self)(self.source, self.unit, columns, self.numbers[rows], self.lengths[rows])

    def rows(self) -> list[list[RawCell]]:
        return [list(row) for row in zip(*(cells.tolist() for cells in self.columns), strict=True)]

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.numbers[row]}"

    def span(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        return f"{self.unit} {first}" if first == last else f"{self.unit}s {first} to {last}"


def _split(lines: pa.Array, separator: str) -> pa.ListArray:
    if separator == WHITESPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    return pc.split_pattern(lines, separator)


def _transposed(records: pa.ListArray, lengths: Indices) -> pa.Table:
    """A column for each position, with nulls where a record is shorter."""
    fields, starts = pc.utf8_trim_whitespace(records.values), records.offsets.to_numpy()[:-1]
    columns = [fields.take(pa.array(starts + n, mask=lengths <= n)) for n in range(lengths.max())]
    return pa.table(columns, names=list(map(str, range(len(columns)))))
