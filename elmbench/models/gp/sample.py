"""The rows that a Gaussian process learns from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Sample:
    x: Matrix
    y: Vector
    weights: Vector
    """A row of weight w has 1 / w of the noise variance."""
    groups: Indices | None = None

    def subset(self, rows: Indices) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=self.weights[rows], groups=groups)

    @property
    def independent_rows(self) -> int:
        return len(self.y if self.groups is None else np.unique(self.groups))
