"""A classifier's answer, and how outputs become calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler

_NEWTON_STEPS = 50
_LEAST_GAIN = 1e-3  # it stays above 0, so that the largest output always wins


@dataclass(frozen=True)
class ClassPrediction(Prediction):
    """Its point prediction, `mean`, is the code of each row's class. It has no `std`."""

    probabilities: Matrix | None = None
    """A row for each data row and a column for each class. None if the model gives none."""

    @classmethod
    def of(cls, probabilities: Matrix) -> "ClassPrediction":
        return cls(probabilities.argmax(axis=1).astype(np.float64), probabilities=probabilities)

    def unscaled(self, target: Scaler) -> "ClassPrediction":
        return self

    def over_fillings(self, rows: Indices, fillings: Sequence[Any], is_new: np.ndarray) -> "ClassPrediction":
        if self.probabilities is None:
            return self
        probabilities = self.probabilities.copy()
        probabilities[rows[is_new]] = np.mean([one.probabilities for one in fillings], axis=0)[is_new]
        return self.of(probabilities)

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | (
            {} if self.probabilities is None else {"probabilities": self.probabilities}
        )


def joined(parts: Sequence[Prediction]) -> Prediction:
    """Put predictions for different rows one after another. Their intervals become Gaussian."""
    arrays = [part.arrays() for part in parts] or [{"predictions": np.empty(0)}]
    whole = {
        name: np.concatenate([own[name] for own in arrays])
        for name in arrays[0]
        if all(name in own for own in arrays)
    }
    if parts and isinstance(parts[0], ClassPrediction):
        return ClassPrediction(whole["predictions"], probabilities=whole.get("probabilities"))
    return Prediction(whole["predictions"], whole.get("stds"))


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
