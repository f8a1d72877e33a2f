"""A series as the filters take it: its values, its calendar, its known inputs, and when it is closed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector

NEVER = np.iinfo(np.intp).max
MOST_ZEROS = 1 / 3
"""A series with a greater share of zeros is intermittent."""
_LATELY = 12  # steps. A series without a 0 in so many has stopped being intermittent.
_CHANCE = 0.01  # of finding a closure in a series whose zeros fall at random


@dataclass(frozen=True, eq=False, slots=True)
class History:
    values: Vector
    """One for each step, with NaN for a gap. The first is known."""
    days: Vector | None = None
    """Each step's local date in days since 1970, if it has one. It goes on over the steps to forecast."""
    inputs: Matrix | None = None
    """What is known ahead of each step. It too goes on over the steps to forecast."""
    learnt: int | None = None
    """How many of the first values may set the series' scale and form. Default: all."""

    @property
    def training(self) -> Vector:
        return self.values[: self.learnt]

    def sorting_key(self) -> tuple[int, bytes, float, bytes]:
        """Return a key that orders series by what they hold, the longest first."""
        inputs = b"" if self.inputs is None else self.inputs.tobytes()
        return -len(self.values), self.values.tobytes(), 0 if self.days is None else self.days[0], inputs


def _conditions(history: History, season: int, steps: int) -> Iterator[np.ndarray]:
    """Yield the sets of steps in which a series may be closed: a point of the season, or a flag's value."""
    for phase in np.flatnonzero(~(history.training[:season] > 0)) if season > 1 else ():
        yield np.arange(steps) % season == phase
    for column in () if history.inputs is None else history.inputs[:steps].T:
        if len(values := np.unique(column[: len(history.training)])) == 2:
            yield from (column == value for value in values)


def closures(history: History, season: int, ahead: int) -> Indices | None:
    """Find the steps at which a series is always 0, as a shop's sales are on Sundays or while `open` is 0.

    Returns:
        For each step, and for `ahead` more, the step at which its closure was first seen, or `NEVER` if
        it is open. None if the series never closes.
    """
    values, steps = history.training, len(history.values) + ahead
    if np.count_nonzero(is_zero := values == 0) < 2:
        return None
    is_known, seen = ~np.isnan(values), np.full(steps, NEVER)
    tests = season + (0 if history.inputs is None else 2 * history.inputs.shape[1])
    for holds in _conditions(history, season, steps):
        inside = holds[: len(values)] & is_known
        if inside.sum() > 1 and is_zero[inside].all():
            usual = (is_zero[~inside].sum() + 0.5) / (is_known[~inside].sum() + 1)
            if usual ** inside.sum() * tests < _CHANCE:
                seen[holds] = np.minimum(seen[holds], inside.argmax())
    return seen if (seen < NEVER).any() else None


def is_intermittent(history: History, season: int) -> bool:
    """Tell whether over a third of the values are 0, apart from closures. A median then tells little."""
    values = history.training
    if not np.count_nonzero(values[-_LATELY:] == 0):
        return False
    if (closed := closures(history, season, 0)) is not None:
        values = values[closed[: len(values)] == NEVER]
    return bool(np.sum(values == 0) > MOST_ZEROS * np.sum(~np.isnan(values)))
