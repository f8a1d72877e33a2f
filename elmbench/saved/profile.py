"""What a model keeps of how its inputs were spread: a usual row, and enough to notice drift."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.dataset import Dataset
from elmbench.data.wording import listed, quoted

logger = logging.getLogger(__name__)
_LEAST_DRIFT, _FALSE_ALARMS, _MOST_TOLD = 0.15, 0.01, 3


def shares_at(marks: Vector, values: Vector, is_text: bool) -> Vector:
    """Return the share of the values that equal each mark, or for numbers that are below and then at most."""
    ordered = np.sort(values)
    below, at_most = (np.searchsorted(ordered, marks, side) for side in ("left", "right"))
    return (at_most - below if is_text else np.r_[below, at_most]) / len(values)


@dataclass(frozen=True)
class Spread:
    """How one input's known values were spread in training."""

    position: int
    marks: Vector
    """Quantiles of a number, or the codes of a text's common categories."""
    shares: Vector
    rows: int
    alike: float
    """So many rows tell as much as one would, since those of a group or of one stretch of time are alike."""

    def drift(self, new: Dataset, columns: int) -> tuple[float, str] | None:
        """Return the largest change of a share and its description, if it is well beyond chance.

        Chance is Kolmogorov and Smirnov's bound, at a level that allows for looking at so many `columns`.
        """
        values, levels = new.inputs[:, self.position], new.levels.get(self.position)
        if not len(values := values[~np.isnan(values)]):
            return None
        shares = shares_at(self.marks, values, levels is not None)
        change = np.abs(shares - self.shares)
        variance = self.alike * (1 / self.rows + 1 / len(values))
        if change.max() <= _LEAST_DRIFT + math.sqrt(math.log(2 * columns / _FALSE_ALARMS) * variance / 2):
            return None
        is_at_most, place = divmod(at := int(change.argmax()), len(self.marks))
        if levels is None:
            value = f"{'at most' if is_at_most else 'below'} {self.marks[place]:g}"
        else:
            value = quoted(level) if (level := levels[int(self.marks[place])]) else "empty"
        name = new.input_names[self.position]
        return change[at], f"{name!r} is {value} in {shares[at]:.0%} of them, against {self.shares[at]:.0%}"


@dataclass(frozen=True)
class Profile:
    usual: Vector | None
    """Each input's median or commonest category. A model that reads earlier rows has no usual row."""
    spreads: list[Spread]

    def _drifts(self, new: Dataset) -> Iterator[tuple[float, str]]:
        return filter(None, (spread.drift(new, len(self.spreads)) for spread in self.spreads))

    def warn_of_drift(self, new: Dataset) -> None:
        if drifts := [text for _, text in sorted(self._drifts(new), reverse=True)]:
            logger.warning(
                "%s: these rows have drifted from the training rows: %s. If a unit or a meaning has changed, "
                "the predictions are wrong. If not, the stated scores may not hold for them.",
                new.origins[0].source,
                listed(drifts, _MOST_TOLD),
            )
