"""A column's cells, before they are interpreted."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from elmbench.arrays import Indices

RawCell: TypeAlias = str | float
Cells: TypeAlias = Any
"""A pandas array of stripped Arrow strings, or a NumPy array of numbers or of objects that mix the two.
An empty cell is "" or NaN."""


def holds_numbers(cells: Cells) -> bool:
    return cells.dtype.kind in "biuf"


def filled(cells: Cells) -> np.ndarray:
    return np.asarray(cells != "", dtype=bool)


def distinct(cells: Cells) -> tuple[list[RawCell], Indices]:
    """The different cells, and each row's position among them, so that each is interpreted once."""
    positions, different = pd.factorize(cells, use_na_sentinel=False)
    return different.tolist(), positions


def mapped(cells: Cells, function: Callable[[Any], object], dtype: Any = float) -> np.ndarray:
    different, positions = distinct(cells)
    return np.array([function(cell) for cell in different], dtype)[positions]
