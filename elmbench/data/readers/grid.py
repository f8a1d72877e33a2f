"""Rows of cells as a file has them, before anyone knows which are titles, names or data."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, Self

import numpy as np

from elmbench.arrays import Indices
from elmbench.data import limits
from elmbench.data.cells import Cells, RawCell, concatenated, taken, text_cells

SAMPLE_ROWS = 300
"""How many rows at the top decide a file's dialect and layout."""
BLOCK_ROWS = 5_000
"""Python's strings take many times the memory of Arrow's, so only this many rows are split at a time."""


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
    def of_text(cls, source: str, rows: dict[int, list[str]]) -> Self:
        """From rows of fields, by line number."""
        lengths = np.array([len(fields) for fields in rows.values()], dtype=np.intp)
        limits.check_shape(source, len(rows), lengths.max(initial=0))
        columns = [text_cells(texts) for texts in zip_longest(*rows.values(), fillvalue="")]
        return cls(source, "line", columns, np.array(list(rows), dtype=np.intp), lengths)

    @classmethod
    def stacked(cls, source: str, blocks: Iterable[Self]) -> Self:
        parts, rows, width = [cls.of_text(source, {})], 0, 0
        for block in blocks:
            parts.append(block)
            rows, width = rows + len(block), max(width, len(block.columns))
            limits.check_shape(source, rows, width)
        # Each piece is let go once it is copied, so that the text is never held twice.
        columns = [
            concatenated([p.columns.pop(0) if p.columns else text_cells([""] * len(p)) for p in parts])
            for _ in range(width)
        ]
        numbers, lengths = np.hstack([(part.numbers, part.lengths) for part in parts])
        return cls(source, "line", columns, numbers, lengths)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | Indices) -> Self:
        columns = [cells[rows] if isinstance(rows, slice) else taken(cells, rows) for cells in self.columns]
        return type(self)(self.source, self.unit, columns, self.numbers[rows], self.lengths[rows])

    def rows(self) -> list[list[RawCell]]:
        return [list(row) for row in zip(*(cells.tolist() for cells in self.columns), strict=True)]

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.numbers[row]}"

    def span(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        return f"{self.unit} {first}" if first == last else f"{self.unit}s {first} to {last}"
