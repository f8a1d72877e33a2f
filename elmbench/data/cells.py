"""A column's cells, before they are interpreted."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

RawCell: TypeAlias = str | float
Cells: TypeAlias = Any
"""A pandas array of stripped Arrow strings, or a NumPy array of numbers or of objects that mix the two.
An empty cell is "" or NaN."""


def filled(cells: Cells) -> np.ndarray:
    return np.asarray(cells != "", dtype=bool)


def mapped(cells: Cells, function: Callable[[Any], object], dtype: Any = float) -> np.ndarray:
    """The function is called once for each different cell."""
    positions, different = pd.factorize(cells, use_na_sentinel=False)
    return np.array([function(cell) for cell in different.tolist()], dtype)[positions]
