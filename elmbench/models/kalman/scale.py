"""The units in which the filters see a series: the root of its values, standardised."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector

_OFFSET = 0.02  # of the mean. It keeps a value of 0 away from where the root and the logarithm are steepest.


@dataclass(frozen=True)
class Scale:
    """Each field has an entry for each series, or for each forecast once it is `taken`."""

    is_root: np.ndarray
    """False for a series that has a negative value, or whose mean is wanted. It is only standardised."""
    floor: Vector
    """0 for a series that has never been below it, and otherwise minus infinity."""
    unit: Vector
    mean: Vector
    deviation: Vector

    @classmethod
    def of(cls, values: Matrix, takes_roots: bool) -> Self:
        """Fit it to `values`, which have a column for each series and NaN for a gap."""
        is_positive = np.nanmin(values, axis=0) >= 0
        unit = np.nanmean(np.abs(values), axis=0)
        floor, unit = np.where(is_positive, 0.0, -np.inf), np.where(unit > 0, unit, 1.0)
        roots = cls(is_positive & takes_roots, floor, unit, np.zeros(1), np.ones(1)).apply(values)
        deviation = np.nanstd(roots, axis=0)
        return cls(
            is_positive & takes_roots, floor, unit, np.nanmean(roots, axis=0), np.maximum(deviation, 1e-12)
        )

    @classmethod
    def joined(cls, scales: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(one, field.name) for one in scales]) for field in fields(cls)))

    def taken(self, entries: Indices) -> Self:
        return type(self)(*(getattr(self, field.name)[entries] for field in fields(self)))

    @property
    def centre(self) -> Vector:
        """How far a root of 0, or a value of 0 where there are no roots, lies below the scaled 0."""
        return self.mean / self.deviation

    def apply(self, values: np.ndarray) -> np.ndarray:
        shares = values / self.unit
        return (
            np.where(self.is_root, np.sqrt(np.maximum(shares, 0) + _OFFSET), shares) - self.mean
        ) / self.deviation

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        roots = scaled * self.deviation + self.mean
        shares = np.where(self.is_root, np.maximum(roots, 0) ** 2 - _OFFSET, roots)
        return np.maximum(shares * self.unit, self.floor)
