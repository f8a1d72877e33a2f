"""A classifier's answer, and how outputs become calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler

_NEWTON_STEPS = 50
_LEAST_GAIN = 1e-3  # it stays above 0, so that the largest output always wins


@dataclass(frozen=True)
class ClassPrediction:
    """A classifier's answer for each of some rows. It is the sibling of `Prediction`."""

    labels: Indices
    """The code of each row's class."""
    probabilities: Matrix | None = None
    """A row for each data row and a column for each class. None if the model gives none."""
    decisions: Matrix | None = None
    """In their place a model may give scores in the same layout, which rise with the chance of the class."""

    has_intervals = False

    @classmethod
    def of(cls, probabilities: Matrix) -> Self:
        return cls(probabilities.argmax(axis=1), probabilities)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Put predictions for different rows one after another."""

        def whole(pieces: list[Any]) -> Matrix | None:
            return None if any(piece is None for piece in pieces) else np.concatenate(pieces)

        labels = np.concatenate([part.labels for part in parts])
        return cls(labels, whole([p.probabilities for p in parts]), whole([p.decisions for p in parts]))

    def points_of(self, rows: Indices) -> Self:
        """Return the labels and the probabilities of some rows."""
        return type(self)(self.labels[rows], None if self.probabilities is None else self.probabilities[rows])

    @property
    def points(self) -> Vector:
        """The codes as floats, which is how a data set holds its classes."""
        return self.labels.astype(np.float64)

    @property
    def rankings(self) -> Matrix | None:
        """What orders the rows by their chance of each class: the probabilities, or else the decisions."""
        return self.decisions if self.probabilities is None else self.probabilities

    def shares(self, classes: int) -> Matrix:
        """Return the probabilities. A model that gives none is taken to be certain of its labels."""
        return np.eye(classes)[self.labels] if self.probabilities is None else self.probabilities

    def unscaled(self, target: Scaler) -> Self:
        return self

    def over_fillings(self, rows: Indices, fillings: Sequence[Any], is_new: np.ndarray) -> Self:
        if self.probabilities is None:
            return self
        probabilities = self.probabilities.copy()
        probabilities[rows[is_new]] = np.mean([one.probabilities for one in fillings], axis=0)[is_new]
        return self.of(probabilities)

    def arrays(self) -> dict[str, np.ndarray]:
        """Return what a record keeps of it, by name."""
        named = {"predictions": self.points, "probabilities": self.probabilities, "decisions": self.decisions}
        return {name: values for name, values in named.items() if values is not None}


AnyPrediction = Prediction | ClassPrediction


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def fit_gain(scores: Matrix, labels: Indices, weights: Vector | None = None) -> float:
    """Find the factor, one over the temperature, at which the softmax of `scores` has the least log loss.

    One imagined row of a wrong label is spread over the real ones, so that scores without a mistake do not
    become certainty.
    """
    rows = len(labels)
    if not rows:
        return 1.0
    scores, gain = np.nan_to_num(scores).clip(-1e6, 1e6), _LEAST_GAIN
    own = scores[np.arange(rows), labels]
    wanted = np.average(own + (scores.mean(axis=1) - own) / (rows + 1), weights=weights)
    # The loss is convex in the gain, and Newton's steps from near 0 seldom pass its minimum.
    for _ in range(_NEWTON_STEPS):
        weighted = softmax(gain * scores) * scores
        means = weighted.sum(axis=1)
        curvature = np.average(np.einsum("ij,ij->i", weighted, scores) - means**2, weights=weights)
        step = (wanted - np.average(means, weights=weights)) / (curvature + 1e-12)
        gain, previous = float(np.clip(gain + step, max(gain / 2, _LEAST_GAIN), 4 * gain + 10)), gain
        if abs(gain - previous) < 1e-3 * gain:
            break
    return gain


def error_count(outputs: Matrix, targets: Matrix, weights: Vector | None) -> Vector:
    """Count the rows whose largest output is not their class's. Ties between counts go to the squared error.

    Both arrays are class-major, and `outputs` may have further axes in front.
    """
    wrong = outputs.argmax(axis=-2) != targets.argmax(axis=0)
    squares = np.sum((outputs - targets) ** 2, axis=(-2, -1)) / targets.size
    return (wrong.sum(axis=-1) if weights is None else wrong @ weights) + 1e-4 * squares / (1 + squares)
