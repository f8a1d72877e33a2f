"""A column's cells, before they are interpreted."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.arrays import Indices

Cell: TypeAlias = str | float
Cells: TypeAlias = Any
"""An Arrow array of stripped strings, or a NumPy array of numbers or of objects that mix the two.
Both have slices, `take` and `tolist`. An empty cell is "" or NaN."""


def text_cells(texts: list[str] | tuple[str, ...]) -> Cells:
    return pc.utf8_trim_whitespace(pa.array(texts, pa.string()))


def holds_numbers(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf"


def cell_at(cells: Cells, row: int) -> Cell:
    return cells[row : row + 1].tolist()[0]


def filled(cells: Cells) -> np.ndarray:
    return cells != "" if isinstance(cells, np.ndarray) else np.asarray(pc.binary_length(cells)) > 0


def distinct(cells: Cells) -> tuple[list[Cell], Indices]:
    """The different cells, and each row's position among them, so that each is interpreted once."""
    if isinstance(cells, np.ndarray):
        seen: dict[Cell, int] = {}
        positions = [seen.setdefault(cell, len(seen)) for cell in cells.tolist()]
        return list(seen), np.array(positions, dtype=np.intp)
    encoded = cells.dictionary_encode()
    return encoded.dictionary.tolist(), np.asarray(encoded.indices)


def concatenated(parts: list[Cells]) -> Cells:
    if all(isinstance(part, pa.Array) for part in parts):
        return pa.concat_arrays(parts)
    if all(map(holds_numbers, parts)) and len({part.dtype for part in parts}) == 1:
        return np.concatenate(parts)
    return np.array([cell for part in parts for cell in part.tolist()], dtype=object)
