"""Calling the positive class from some probability on, and not only where it is the likeliest."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.numerics.probabilities import ClassPrediction

_MOST_DIGITS = 17


def at_threshold(prediction: ClassPrediction, positive: int, threshold: float) -> ClassPrediction:
    """Give the positive class to the rows that reach the threshold, and the likeliest other to the rest."""
    assert prediction.probabilities is not None
    others = prediction.probabilities.copy()
    others[:, positive] = -1
    is_called = prediction.probabilities[:, positive] >= threshold
    return replace(prediction, labels=np.where(is_called, positive, others.argmax(axis=1)))


@dataclass(frozen=True)
class Alarms:
    """What each threshold would find among some rows. The highest threshold comes first."""

    thresholds: Vector
    called: Indices
    hits: Indices

    @classmethod
    def of(cls, is_positive: np.ndarray, probabilities: Vector) -> Self:
        negated, which, counts = np.unique(-probabilities, return_inverse=True, return_counts=True)
        return cls(-negated, counts.cumsum(), np.bincount(which, is_positive).cumsum().astype(np.intp))

    @property
    def precision(self) -> Vector:
        return self.hits / self.called

    @property
    def recall(self) -> Vector:
        return self.hits / self.hits[-1]

    @property
    def best(self) -> int:
        """The position of the threshold with the best F1."""
        return int(np.argmax(self.hits / (self.called + self.hits[-1])))

    def short_threshold(self, at: int) -> float:
        """Return a number of few digits that calls the same rows as the threshold at this position."""
        high, low = float(self.thresholds[at]), float(np.r_[self.thresholds, 0.0][at + 1])
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, _MOST_DIGITS))
        return next((value for value in rounded if low < value <= high), high)
