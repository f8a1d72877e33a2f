"""Rows of cells as a file has them, before anyone knows which are titles, names or data."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal, Self

import numpy as np
from numpy.dtypes import StringDType

from elmbench.arrays import Indices
from elmbench.data import limits
from elmbench.data.table import Cells

SAMPLE_ROWS = 300
"""How many rows at the top decide a file's dialect and layout."""

# Python's strings take four times the memory of NumPy's, so only this many rows are held as lists.
_CHUNK_ROWS = 2_000


@dataclass(frozen=True)
class Grid:
    source: str
    unit: Literal["line", "row"]
    cells: Cells
    """Padded with "" to the longest row."""
    numbers: Indices
    """Each row's line or row number in the file."""
    lengths: Indices
    """How many fields each row had before padding."""

    @classmethod
    def of_text(cls, source: str, rows: Iterable[tuple[int, list[str]]]) -> Self:
        """From numbered rows of fields. Empty rows are left out."""
        rows = iter(rows)
        chunks: list[Cells] = []
        numbers: list[int] = []
        lengths: list[int] = []
        width = 0
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            numbers += [number for number, _ in chunk]
            lengths += [len(fields) for _, fields in chunk]
            width = max(width, *lengths[-len(chunk) :])
            limits.check_shape(source, len(numbers), width)
            padded = [
                fields if len(fields) == width else fields + [""] * (width - len(fields))
                for _, fields in chunk
            ]
            chunks.append(np.strings.strip(np.array(padded, dtype=StringDType())))
        cells = np.zeros((len(numbers), width), dtype=StringDType())
        for start, part in zip(range(0, len(numbers), _CHUNK_ROWS), chunks, strict=True):
            cells[start : start + len(part), : part.shape[1]] = part
        grid = cls(source, "line", cells, np.array(numbers, dtype=np.intp), np.array(lengths, dtype=np.intp))
        return grid.where((cells != "").any(axis=1))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.source, self.unit, self.cells[rows], self.numbers[rows], self.lengths[rows])

    def where(self, keep: np.ndarray) -> Self:
        return self if keep.all() else self[keep]

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.numbers[row]}"

    def span(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        return f"{self.unit} {first}" if first == last else f"{self.unit}s {first} to {last}"
