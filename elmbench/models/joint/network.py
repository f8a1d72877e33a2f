"""A fitted network of ramps, which are neurons of one input each, and of products of two inputs' ramps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import spans


@dataclass(frozen=True)
class Ramps:
    """Each neuron rises from 0 to 1 along a stretch of one column. Their sums are piecewise linear."""

    columns: Indices
    starts: Vector
    widths: Vector

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*((p.columns, p.starts, p.widths) for p in parts), strict=True)))

    def outputs(self, x: Matrix) -> Matrix:
        return np.clip((x[:, self.columns] - self.starts) / self.widths, 0, 1)


@dataclass(frozen=True)
class Products:
    """Each neuron multiplies two factors, and a factor is a weighted sum of one input's ramps."""

    ramps: Ramps
    mixing: Matrix
    """It has a row for each ramp and a column for each factor."""
    offsets: Vector
    left: Indices
    right: Indices

    def outputs(self, x: Matrix) -> Matrix:
        factors = self.ramps.outputs(x) @ self.mixing + self.offsets
        return factors[:, self.left] * factors[:, self.right]


@dataclass(frozen=True)
class RampNetwork:
    layer: Ramps | Products
    weights: Matrix
    bias: Any = 0.0
    variance: float = 1.0

    def mean(self, x: Matrix) -> Matrix:
        parts = [self.layer.outputs(x[rows]) @ self.weights for rows in spans(len(x) or 1)]
        return np.concatenate(parts) + self.bias

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.mean(x), np.full(len(x), self.variance)

    def spreads(self, x: Matrix) -> Vector:
        """Return the deviation of each column's part in a numeric prediction."""
        assert isinstance(self.layer, Ramps)
        parts, columns = self.layer.outputs(x[:: len(x) // 2000 + 1]) * self.weights, self.layer.columns
        return np.array([parts[:, columns == at].sum(axis=1).std() for at in range(x.shape[1])])
