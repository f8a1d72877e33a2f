"""Handing the errors of all horizons to the calibrator at once, so that the widths grow smoothly."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.models.kalman.cases import Cases
from elmbench.numerics.calibrator import Calibrator
from elmbench.numerics.prediction import Prediction

_PRIOR_ORIGINS = 10  # a model's own spread counts as the errors from so many origins
_PLENTY = 1000  # origins
_TRUST_STRETCHES = 20  # runs of origins whose errors do not overlap. So many count as much as the spread.


@dataclass(frozen=True)
class Misses:
    """Cases in time order, and by how much each value lay above a forecast that had not seen it."""

    cases: Cases
    errors: Vector
    in_spreads: bool
    """Whether the errors are in units of the deviation that the model expected, which few cannot overturn."""

    def subset(self, rows: Indices) -> Self:
        return type(self)(self.cases.subset(rows), self.errors[rows], self.in_spreads)


def _latest(misses: Misses) -> Misses:
    """Return the errors from the latest third of the origins, if those are plenty, and otherwise all."""
    if not len(cases := misses.cases):
        return misses
    ages = cases.age + cases.horizon
    latest = misses.subset(
        np.flatnonzero(ages <= max(np.quantile(ages, 1 / 3), cases.age.min() + cases.horizon.max()))
    )
    return latest if latest.cases.count_origins() >= _PLENTY else misses


def _growth(misses: Misses) -> float:
    """Return the power of the horizon by which the errors grow."""
    horizons, groups, counts = np.unique(misses.cases.horizon, return_inverse=True, return_counts=True)
    if len(horizons) < 2 or not (sizes := np.abs(misses.errors)).any():
        return 0.0
    sizes = np.bincount(groups, sizes) / counts + 0.01 * sizes.mean()
    slope = float(np.polyfit(np.log(horizons), np.log(sizes), 1, w=np.sqrt(counts / horizons))[0])
    if not misses.in_spreads:
        return min(max(slope, 0), 1.5)
    stretches = misses.cases.count_origins(apart=int(horizons[-1]))
    return slope * stretches / (stretches + _TRUST_STRETCHES)


@dataclass(frozen=True)
class Widths:
    growth: float
    middle: float
    """The horizon that the errors were brought to, by that growth."""
    calibrator: Calibrator

    @classmethod
    def fit(cls, misses: Misses) -> Self:
        misses = _latest(misses)
        cases, growth = misses.cases, _growth(misses)
        middle = float(np.exp(np.log(np.r_[cases.horizon, 1]).mean()))
        calibrator = Calibrator.of(misses.errors / (cases.horizon / middle) ** growth, ordered=True)
        if misses.in_spreads:
            each_origin = len(cases) / cases.count_origins() if len(cases) else 1
            calibrator = calibrator.with_prior(round(_PRIOR_ORIGINS * each_origin))
        return cls(growth, middle, calibrator)

    def around(self, mean: Vector, horizons: Indices) -> Prediction:
        return self.calibrator.around(mean, (horizons / self.middle) ** self.growth)
