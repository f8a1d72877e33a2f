"""A column's cells, before they are interpreted."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.arrays import Indices

RawCell: TypeAlias = str | float
Cells: TypeAlias = Any
"""An Arrow array of stripped strings, or a NumPy array of numbers or of objects that mix the two.
Both have slices and `tolist`. An empty cell is "" or NaN."""


def text_cells(texts: list[str] | tuple[str, ...]) -> Cells:
    # From buffers, and back with from_dlpack, because Arrow's usual conversions import pandas.
    encoded = [text.strip().encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def holds_numbers(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf"


def cell_at(cells: Cells, row: int) -> RawCell:
    return cells[row : row + 1].tolist()[0]


def taken(cells: Cells, rows: Indices) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells[rows]
    # From a buffer, because Arrow would import pandas to convert the rows.
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype("i8"))]))


def filled(cells: Cells) -> np.ndarray:
    return cells != "" if isinstance(cells, np.ndarray) else np.from_dlpack(pc.binary_length(cells)) > 0


def distinct(cells: Cells) -> tuple[list[RawCell], Indices]:
    """The different cells, and each row's position among them, so that each is interpreted once."""
    if isinstance(cells, np.ndarray):
        seen: dict[RawCell, int] = {}
        positions = [seen.setdefault(cell, len(seen)) for cell in cells.tolist()]
        return list(seen), np.array(positions, dtype=np.intp)
    encoded = cells.dictionary_encode()
    return encoded.dictionary.tolist(), np.from_dlpack(encoded.indices).astype(np.intp)


def mapped(cells: Cells, function: Callable[[Any], object], dtype: Any = float) -> np.ndarray:
    different, positions = distinct(cells)
    return np.array([function(cell) for cell in different], dtype)[positions]


def concatenated(parts: list[Cells]) -> Cells:
    if all(isinstance(part, pa.Array) for part in parts):
        return pa.concat_arrays(parts)
    if all(map(holds_numbers, parts)) and len({part.dtype for part in parts}) == 1:
        return np.concatenate(parts)
    return np.array([cell for part in parts for cell in part.tolist()], dtype=object)
