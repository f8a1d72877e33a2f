"""Column-wise scaling. A constant column goes to the middle of the range."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector

ROUNDING = 1e-14  # values closer than this share of their size, as 0.3 and 0.1 + 0.2 are, count as equal
_COLUMNS_AT_ONCE = 16


def _extent(values: Matrix) -> tuple[Any, Any, Any]:
    """Each column's least value, its span, and the span that rounding alone could give it."""
    low, high = values.min(axis=0), values.max(axis=0)
    return low, high - low, ROUNDING * np.maximum(np.abs(low), np.abs(high))


def _moments(values: Matrix, weights: Vector | None) -> tuple[Any, Any]:
    if values.ndim == 2 and values.shape[1] > _COLUMNS_AT_ONCE:  # keeps the temporary copies small
        parts = np.array_split(values, -(-values.shape[1] // _COLUMNS_AT_ONCE), axis=1)
        return tuple(np.hstack([_moments(part, weights) for part in parts]))
    # Taking out a power of two is exact, and keeps the squares of any unit within float64.
    power = np.frexp(np.abs(values).max(axis=0))[1]
    reduced = np.ldexp(values, -power)
    mean = np.average(reduced, axis=0, weights=weights)
    variance = np.average(np.square(reduced - mean), axis=0, weights=weights)
    return np.ldexp(mean, power), np.ldexp(np.sqrt(variance), power)


@dataclass(frozen=True)
class Scaler:
    origin: Any = 0.0
    unit: Any = 1.0
    """Original units to one scaled unit."""
    centre: Any = 0.0
    slack: Any = 0.0
    """In a constant column, how far from the origin a value is still that constant."""

    @classmethod
    def standard(cls, values: Matrix, weights: Vector | None = None) -> "Scaler":
        _, span, rounding = _extent(values)
        varies, (mean, deviation) = span > rounding, _moments(values, weights)
        origin, unit = np.where(varies, mean, values[0]), np.where(varies, deviation, 1.0)
        return cls(origin, unit, slack=np.where(varies, 0.0, rounding))

    @classmethod
    def minmax(cls, values: Matrix, bounds: tuple[float, float]) -> "Scaler":
        low, span, rounding = _extent(values)
        varies = span > rounding
        unit = np.where(varies, span / (bounds[1] - bounds[0]), 1.0)
        return cls(low + span / 2, unit, sum(bounds) / 2, np.where(varies, 0.0, rounding))

    def holding_constants(self, inputs: Matrix) -> "Scaler":
        """This scaler, but a column that is constant in `inputs` keeps that value whatever it is given later.

        No model can have learnt what such an input does, so it must not move a prediction.
        """
        _, span, rounding = _extent(inputs)
        if not (constant := span <= rounding).any():
            return self
        origin = np.where(constant, inputs[0], self.origin)
        centre = np.where(constant, self.apply(inputs[:1])[0], self.centre)
        return Scaler(origin, self.unit, centre, np.where(constant, np.inf, self.slack))

    def apply(self, values: Matrix, out: Matrix | None = None) -> Matrix:
        scaled = np.subtract(values, self.origin, out=out, dtype=np.float64)
        if np.any(self.slack):
            scaled[(scaled <= self.slack) & (scaled >= -self.slack)] = 0.0
        scaled /= self.unit
        scaled += self.centre
        return scaled

    def undo(self, values: Matrix) -> Matrix:
        return (values - self.centre) * self.unit + self.origin
