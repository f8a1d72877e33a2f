"""Forecasts of a series' own past, from which the committee learns and by which it is judged."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.numerics.partitions import Division

MOST_ORIGINS, MOST_CASES = 12_000, 40_000
_CUTS = (0.5, 0.375, 0.25, 0.125)  # where the stretches start, as the share of a series that follows


@dataclass(frozen=True)
class Cases:
    """Each is a forecast of one step of one series, from the values up to an earlier step, its origin."""

    series: Indices
    origin: Indices
    horizon: Indices
    age: Indices
    """How many steps the forecast value lies before the last of its series."""

    def __len__(self) -> int:
        return len(self.series)

    @property
    def step(self) -> Indices:
        return self.origin + self.horizon

    def subset(self, rows: Indices) -> Self:
        return type(self)(self.series[rows], self.origin[rows], self.horizon[rows], self.age[rows])

    def count_origins(self, apart: int = 1) -> int:
        """Count the origins. Those of one series that lie within `apart` steps count as one."""
        return len(np.unique(self.series * (self.origin.max(initial=0) + 1) + self.origin // apart))

    def in_time_order(self) -> Indices:
        return np.lexsort((self.origin, self.series, -self.age))

    def forward_divisions(self, length: float) -> list[Division]:
        """Cut the later half of a series of this usual `length` into stretches of origins.

        Return, for each stretch, the cases whose outcome was known at its start, and its own cases.
        """
        starts = np.unique(np.ceil(length * np.array(_CUTS)))[::-1]
        before_end = self.age + self.horizon
        found = [
            (np.flatnonzero(self.age >= start), np.flatnonzero((before_end <= start) & (before_end > stop)))
            for start, stop in zip(starts, [*starts[1:], 0], strict=True)
        ]
        return [(known, own) for known, own in found if len(own)]


def past_cases(values: list[Vector], season: int, horizons: Indices, rng: np.random.Generator) -> Cases:
    """Draw cases whose values are known, sorted by series. The filters need the first third to settle."""
    lengths = np.array([len(one) for one in values])
    firsts = np.maximum(np.minimum(max(season + 2, 5), lengths // 2), lengths // 3)
    ends = np.cumsum(np.maximum(lengths - horizons.min() - firsts, 0))
    drawn = np.sort(rng.choice(ends[-1], min(ends[-1], MOST_ORIGINS), replace=False))
    series = np.searchsorted(ends, drawn, side="right")
    left = ends[series] - drawn + horizons.min() - 1  # steps after the origin
    counts = np.searchsorted(horizons, left, side="right")
    ends = np.cumsum(np.r_[0, counts])
    drawn = np.sort(rng.choice(ends[-1], min(ends[-1], MOST_CASES), replace=False))
    owner = np.searchsorted(ends, drawn, side="right") - 1
    series, left, horizon = series[owner], left[owner], horizons[drawn - ends[owner]]
    cases = Cases(series, lengths[series] - 1 - left, horizon, left - horizon)
    return cases.subset(np.flatnonzero(~np.isnan(outcomes(values, cases))))


def coming_cases(values: list[Vector], steps: int) -> Cases:
    """Return the forecasts of the `steps` steps that follow each series."""
    series, horizon = np.repeat(np.arange(len(values)), steps), np.tile(np.arange(1, steps + 1), len(values))
    return Cases(series, np.array([len(one) - 1 for one in values])[series], horizon, -horizon)


def outcomes(values: list[Vector], cases: Cases) -> Vector:
    return np.concatenate(values)[np.cumsum([0, *map(len, values)])[cases.series] + cases.step]
