"""What the readout is told of each forecast: the ways in which the recent past departs from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector

CONTEXT = 6
"""The last so many features say what kind of forecast it is. They are no departures, and only gate those."""
LEADING = [1, 5, 8, 11, -CONTEXT]
"""The features that tell most: the effects, the recent mean, the last errors and the horizon."""
_FARTHEST = 5.0  # spreads


@dataclass(frozen=True)
class Past:
    """A quantity at each step of some series, as seen by each of some forecasts."""

    values: Matrix
    series: Indices

    def at(self, steps: Indices) -> Vector:
        return self.values[self.series, np.maximum(steps, 0)]

    @cached_property
    def _sums(self) -> "Past":
        return Past(np.c_[np.zeros(len(self.values)), self.values.cumsum(axis=1)], self.series)

    def mean(self, steps: Indices, window: int) -> Vector:
        """Return the mean of the `window` values up to each step, or of all so far if those are fewer."""
        ends = np.maximum(steps, 0) + 1
        return (self._sums.at(ends) - self._sums.at(ends - window)) / np.minimum(ends, window)


def features(
    values: Matrix,
    errors: Matrix,
    wanted: Indices,
    answers: dict[str, Vector],
    centres: Vector,
    cycles: dict[int, int],
    steps: int,
) -> Matrix:
    """Return a row for each forecast: the departures, in units of its spread, and then the context.

    Args:
        values: The scaled series, one in each row, with their gaps filled.
        errors: The filters' one-step errors, likewise.
        wanted: The series, origin and horizon of each forecast.
        answers: The filters' `mean` and `spread`, and their `level` at the origin. Their `trend` and
            `effects` lead from that level to the mean. `sharper` and `blunter` are what other temperatures
            would add. `restlessness` is their level's share of the noise, and `seasonality` the weight of
            those with effects.
        centres: Each series' `Scale.centre`.
        cycles: For the season, and then any longer cycle, its length and how many of its repeats to look at.
        steps: The longest horizon.
    """
    series, origin, horizon = wanted.T
    value, error, size = (Past(one, series) for one in (values, errors, np.abs(errors)))
    mean, spread, level, trend = (answers[name] for name in ("mean", "spread", "level", "trend"))
    window, whole = max(next(iter(cycles)), 3), values.shape[1]
    recent, last, age = value.mean(origin, window), value.at(origin), np.maximum(origin, 1)
    departures = [
        *(answers[name] for name in ("trend", "effects", "sharper", "blunter")),
        *(one - level for one in (last, recent, value.mean(origin, 3 * window), value.mean(origin, whole))),
        *(error.at(origin - back) for back in range(3)),
        error.mean(origin, window),
        error.mean(origin, 3 * window),
        (recent - value.mean(origin - window, window)) * horizon / window,
        (last - value.at(0 * origin)) * horizon / age - trend,
    ]
    for cycle, repeats in cycles.items():
        for repeat in range(repeats):
            then = origin - cycle * (-(-horizon // cycle) + repeat)  # the origin, whole cycles earlier
            same_point = value.at(then + horizon) - mean
            found = [same_point + recent - value.mean(then, window), error.at(then + horizon)]
            found += [] if repeat else [same_point, same_point + last - value.at(then)]
            departures += [(then >= 0) * one for one in found]
    context = [
        2 * np.log(horizon) / np.log(steps + 1) - 1,
        np.log(age / (5 * window)),
        np.tanh(np.log(spread / (np.abs(mean + centres[series]) + spread)) / 2 + 1.5),
        3 * answers["restlessness"] - 1.5,
        2 * answers["seasonality"] - 1,
        np.tanh(np.log((size.mean(origin, window) + 1e-6) / (size.mean(origin, whole) + 1e-6))),
    ]
    return np.r_[np.clip(departures / spread, -_FARTHEST, _FARTHEST), context].T.astype(np.float32)
