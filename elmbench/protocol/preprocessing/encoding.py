"""Turning a data set's inputs into numbers, learning from the training rows alone."""

from dataclasses import dataclass, field

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.data.limits import MAX_LEVELS
from elmbench.protocol.preprocessing.calendar import Calendar

_FEW_LEVELS, _LEVELS_ON_FEW_ROWS, _FEW_ROWS = 50, 250, 5000
_COMMON = 1 / _FEW_LEVELS  # among too many, a level keeps its column if it has this share of the rows


def most_levels(informed: bool, rows: int) -> int:
    """Return how many levels a text input may have for each to get a column of its own.

    Columns serve the stacked committee better than a target encoding, but on many rows they cost too much.
    """
    if not informed:
        return MAX_LEVELS
    return _LEVELS_ON_FEW_ROWS if rows <= _FEW_ROWS else _FEW_LEVELS


@dataclass(frozen=True)
class Encoder:
    """Fills and marks missing numbers, and one-hot encodes text. A level unseen in training is all zeros."""

    fills: Vector
    """For each input, its median. NaN if it had no value, and so stays zero.

    A gap in text is a level, so its fill is unused. Models saved by 0.2.0 have the commonest level there.
    """
    levels: list[Vector | None]
    """For each text input, the codes that have a column, in order."""
    marked: list[int] = field(default_factory=list)
    """The numeric inputs that had gaps. Each has a further column at the end, which is 1 in a gap."""
    calendars: list[Calendar] = field(default_factory=list)
    """These encode the inputs that are dates. Their columns come after the marks."""
    informed: bool = False
    """See `Model.informed_encoding`. Without it, no gap is marked."""

    @classmethod
    def fit(cls, dataset: Dataset, train: Indices, informed: bool) -> "Encoder":
        """Learn the medians and the levels from the rows `train` of `dataset`."""
        fills, marked = np.full(dataset.inputs.shape[1], np.nan), []
        levels: list[Vector | None] = [None] * len(fills)
        for position, column in enumerate(dataset.inputs.T):
            known = column[train]
            known = known[~np.isnan(known)]
            if known.size and position in dataset.levels:
                codes, counts = np.unique(known, return_counts=True)
                common = (
                    codes
                    if len(codes) <= most_levels(informed, len(train))
                    else codes[counts >= _COMMON * len(known)]
                )
                fills[position], levels[position] = 0.0, common
            elif known.size:
                fills[position] = np.median(known)
                marked += [position] if informed and known.size < len(train) else []
        for position in (at for at, has_calendar in dataset.dates.items() if not has_calendar):
            levels[position] = np.empty(0)  # and so it has no column
        dated = (at for at, has_calendar in dataset.dates.items() if has_calendar and not np.isnan(fills[at]))
        calendars = [Calendar.fit(at, dataset.inputs[train, at]) for at in dated]
        return cls(fills, levels, marked, calendars, informed)

    @property
    def _widths(self) -> list[int]:
        return [1 if seen is None else len(seen) for seen in self.levels]

    @property
    def sources(self) -> Indices:
        """The input that each encoded column comes from."""
        of_calendars = [one.position for one in self.calendars for _ in range(one.width)]
        return np.r_[np.repeat(np.arange(len(self.levels)), self._widths), self.marked, of_calendars].astype(
            np.intp
        )

    def apply(self, inputs: Matrix) -> Matrix:
        """Encode `inputs` into a new row-major array, since the layout decides the last bits of sums."""
        filled = np.where(np.isnan(inputs), self.fills, inputs)
        filled[:, np.isnan(self.fills)] = 0.0
        if all(seen is None for seen in self.levels) and not (self.marked or self.calendars):
            return np.ascontiguousarray(filled)
        encoded = np.zeros((len(inputs), len(self.sources)))
        starts = np.cumsum([0, *self._widths])
        for column, seen, start in zip(filled.T, self.levels, starts[:-1], strict=True):
            if seen is None:
                encoded[:, start] = column
            else:
                rows = np.flatnonzero(np.isin(column, seen))
                encoded[rows, start + np.searchsorted(seen, column[rows])] = 1.0
        cycles = (one.apply(filled[:, one.position]) for one in self.calendars)
        encoded[:, starts[-1] :] = np.hstack([np.isnan(inputs[:, self.marked]), *cycles])
        return encoded
