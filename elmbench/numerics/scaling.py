"""Column-wise scaling. A constant column goes to the middle of the range."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix


@dataclass(frozen=True)
class Scaler:
    origin: Any = 0.0
    unit: Any = 1.0
    """Original units to one scaled unit."""
    centre: float = 0.0

    @classmethod
    def standard(cls, values: Matrix) -> "Scaler":
        varies = np.ptp(values, axis=0) > 0  # rounding gives a constant column a tiny deviation
        # Taking out a power of two is exact, and keeps the squares of any unit within float64.
        power = np.frexp(np.abs(values).max(axis=0))[1]
        reduced = np.ldexp(values, -power)
        mean, deviation = np.ldexp(reduced.mean(axis=0), power), np.ldexp(reduced.std(axis=0), power)
        return cls(np.where(varies, mean, values[0]), np.where(varies, deviation, 1.0))

    @classmethod
    def minmax(cls, values: Matrix, bounds: tuple[float, float]) -> "Scaler":
        low, span = values.min(axis=0), np.ptp(values, axis=0)
        return cls(low + span / 2, np.where(span > 0, span / (bounds[1] - bounds[0]), 1.0), sum(bounds) / 2)

    def apply(self, values: Matrix) -> Matrix:
        return (values - self.origin) / self.unit + self.centre

    def undo(self, values: Matrix) -> Matrix:
        return (values - self.centre) * self.unit + self.origin
