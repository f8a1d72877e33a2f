"""Combining the members' answers for classes: the softmax of a weighted sum of their scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy
from scipy.special import logsumexp

from elmbench.arrays import Matrix, Vector
from elmbench.models.stacked.answers import Answers, UnseenAnswers
from elmbench.models.stacked.recall import Recall, recall_classes
from elmbench.models.stacked.tidy_rows import means_by_code, target_columns
from elmbench.models.training import Training
from elmbench.numerics.probabilities import ClassPrediction, softmax
from elmbench.numerics.repeats import first_rows

# A pull towards equal weights, and softer scores, pay for tuning on the rows that are then left out.
_PULL, _PULL_IF_UNSEEN, _SOFTENING_ROWS = 60.0, 5.0, 30


@dataclass(frozen=True)
class ClassCombiner:
    weights: Vector
    gains: Vector
    """A member's scores times its gain are the best log odds that it gives alone."""
    offsets: Vector
    """The logarithm of each class's weight, which is added to its score."""
    recall: Recall | None = None

    needs_variances = False
    second_stage = None

    @property
    def used(self) -> np.ndarray:
        return (self.weights > 0) | (not self.weights.any())

    def weights_alone(self) -> Self:
        return replace(self, recall=None)

    def inside(self, x: Matrix) -> Matrix:
        return x

    def points(self, x: Matrix, answers: Answers) -> Vector:
        return self.predict(x, answers).points

    def predict(self, x: Matrix, answers: Answers) -> ClassPrediction:
        scores = np.tensordot(self.weights * self.gains, answers.means, 1)
        if self.recall:
            rows, places = self.recall.find(x)
            scores[rows] = np.log(self.recall.means[places])
        return ClassPrediction.of(softmax(scores + self.offsets))


def log_loss(scores: Matrix, labels: Matrix) -> float:
    return float(logsumexp(scores, axis=1).sum() - np.vdot(scores, labels))


def member_gain(scores: Matrix, labels: Matrix) -> float:
    """Find the factor that makes one member's left-out scores the best log odds."""
    found = scipy.optimize.minimize_scalar(
        lambda t: log_loss(np.exp(t) * scores, labels) + 0.05 * t**2, bounds=(-3, 5)
    )
    return float(np.exp(found.x))


def class_weights(scores: Matrix, labels: Matrix, pull: float) -> Vector:
    """Find the members' weights, none negative, from their left-out `scores`: a matrix for each member."""

    def objective(weights: Vector) -> tuple[float, Vector]:
        total = np.tensordot(weights, scores, 1)
        spread = weights - weights.mean()
        excess = weights.sum() - 1
        gradient = np.tensordot(scores, softmax(total) - labels) + 2 * pull * spread + 2 * excess
        return log_loss(total, labels) + pull * spread @ spread + excess**2, gradient

    start = np.full(len(scores), 1 / len(scores))
    return scipy.optimize.minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start)
    ).x


def class_offsets(training: Training) -> Vector:
    """Return the logarithm of the mean weight of each class's rows, which multiplies that class's odds."""
    labels = target_columns(training)
    weights = np.ones(len(labels)) if training.weights is None else training.weights
    return np.log((weights @ labels + 1e-9) / (labels.sum(axis=0) + 1e-9))


def fit_class_combiner(unseen: UnseenAnswers, *, offsets: Vector, tuning_saw_rows: bool) -> ClassCombiner:
    """Weigh the members by their answers for rows that they had not seen, or had seen only in tuning."""
    training, first = unseen.training, first_rows(unseen.specimens)
    observed, independent = target_columns(training), training.subset(first).independent_rows
    labels, scores = means_by_code(observed, unseen.specimens), unseen.answers.means[:, first]
    gains = np.array([member_gain(own, labels) for own in scores])
    weights = class_weights(
        gains[:, None, None] * scores, labels, _PULL if tuning_saw_rows else _PULL_IF_UNSEEN
    )
    gains /= 1 + _SOFTENING_ROWS / independent if tuning_saw_rows else 1
    recall = None
    if independent == len(first) < len(observed):
        probabilities = softmax(np.tensordot(weights * gains, unseen.answers.means, 1))
        recall = recall_classes(training.x, observed, probabilities)
    return ClassCombiner(weights, gains, offsets, recall)
