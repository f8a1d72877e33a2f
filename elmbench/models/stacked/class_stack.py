"""The stacked committee for classes: the softmax of a weighted sum of its members' scores."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import logsumexp

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, HeldOut, Training, ignore_progress
from elmbench.models.classifiers import FittedClassifier, class_shares
from elmbench.models.gp.regression import KernelScores
from elmbench.models.gp.sample import Sample
from elmbench.models.stacked.class_members import ClassCandidate, ClassMembers, NetworkScores
from elmbench.models.stacked.copies import distinct_class_rows
from elmbench.models.stacked.forward import forward_divisions
from elmbench.models.stacked.recipe import FEWEST_ROWS, Recipe
from elmbench.models.stacked.stand_in import class_stand_in
from elmbench.models.stacked.tidy import groups_to_leave_out
from elmbench.numerics.partitions import Division, folds
from elmbench.numerics.probabilities import ClassPrediction, softmax
from elmbench.stored import NOT_STORED

_ROWS_FOR_AN_INPUT, _FOLDS = 5, 3  # with no more rows than that, members are tuned in folds
# Without folds, a pull towards equal weights and softer scores pay for tuning on the rows that are left out.
_PULL, _PULL_WITH_FOLDS, _SOFTENING_ROWS = 60.0, 5.0, 30


@dataclass(frozen=True)
class ClassStack(FittedClassifier):
    columns: Indices
    """The inputs that vary, which are all that the members see."""
    tunings: list[KernelScores | NetworkScores]
    factors: Vector
    """What each tuning's scores are multiplied by."""
    offsets: Vector
    """What is added to each class's score. It is the logarithm of the class's weight."""
    weights: dict[str, float]
    judged: HeldOut | None = field(default=None, metadata=NOT_STORED)

    def held_out(self, training: Training) -> HeldOut | None:
        return self.judged

    def predict(self, x: Matrix) -> ClassPrediction:
        x = x[:, self.columns]
        parts = (factor * one.scores(x) for factor, one in zip(self.factors, self.tunings, strict=True))
        return ClassPrediction.of(softmax(sum(parts, np.tile(self.offsets, (len(x), 1)))))

    def stand_in(self, training: Training) -> Fitted | None:
        kernels = [one.kernel for one in self.tunings if isinstance(one, KernelScores)]
        return class_stand_in(kernels[0], self.columns, training) if kernels else None

    def details(self) -> dict[str, Any]:
        return {"member_weights": {name: round(weight, 3) for name, weight in self.weights.items()}}

    def learnt(self) -> dict[str, Any]:
        return {"member_weights": dict(self.weights)}


def _log_loss(scores: Matrix, labels: Matrix) -> float:
    return float(logsumexp(scores, axis=1).sum() - np.vdot(scores, labels))


def member_gain(scores: Matrix, labels: Matrix) -> float:
    """Find the factor that makes one member's left-out scores the best log odds."""
    found = minimize_scalar(lambda t: _log_loss(np.exp(t) * scores, labels) + 0.05 * t**2, bounds=(-3, 5))
    return float(np.exp(found.x))


def class_weights(scores: Matrix, labels: Matrix, pull: float) -> Vector:
    """Find the members' weights, none negative, from their left-out `scores`: a matrix for each member."""

    def objective(weights: Vector) -> tuple[float, Vector]:
        total = np.tensordot(weights, scores, 1)
        spread = weights - weights.mean()
        excess = weights.sum() - 1
        gradient = np.tensordot(scores, softmax(total) - labels) + 2 * pull * spread + 2 * excess
        return _log_loss(total, labels) + pull * spread @ spread + excess**2, gradient

    start = np.full(len(scores), 1 / len(scores))
    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start)).x


def _judged_forwards(
    candidates: dict[str, ClassCandidate], members: ClassMembers, divisions: list[Division]
) -> dict[str, ClassCandidate]:
    """Replace each member's left-out scores by those that it gives later rows when fitted to earlier ones."""
    fits = [
        replace(members, sample=members.sample.subset(fit)).fit(ignore_progress, map) for fit, _ in divisions
    ]
    later = [members.sample.x[judged] for _, judged in divisions]
    return {
        name: replace(
            one,
            left_out=np.vstack([fit[name].tunings[0].scores(x) for fit, x in zip(fits, later, strict=True)]),
        )
        for name, one in candidates.items()
        if all(name in fit for fit in fits)
    }


def fit_class_stack(recipe: Recipe, training: Training) -> Fitted:
    """Fit it to standardised inputs. The rows' weights multiply the odds of their classes."""
    columns = np.flatnonzero(np.ptp(training.x, axis=0))
    streams = training.streams.child("stacked")
    if not len(columns) or not np.ptp(training.labels):
        return class_shares(training)
    x, labels = training.x[:, columns], np.eye(training.classes)[training.labels]
    kept = distinct_class_rows(x, training.y)
    sample = Sample(x, labels, np.ones(len(x)), groups_to_leave_out(training)).subset(kept)
    rows = len(kept)
    members = ClassMembers(sample, [], recipe.neurons, recipe.iterations, recipe.tuning_rows, streams)
    forwards = forward_divisions(training.subset(kept)) if training.ordered else []
    is_wide = not forwards and 3 * _FOLDS <= sample.independent_rows <= _ROWS_FOR_AN_INPUT * len(columns)
    if is_wide:
        members = replace(
            members, divisions=folds(rows, _FOLDS, sample.groups, streams.rng("folds"), training.labels[kept])
        )
    candidates = members.fit(training.progress, training.map) if rows >= FEWEST_ROWS else {}
    if forwards:
        candidates = _judged_forwards(candidates, members, forwards)
    if not candidates:
        return class_shares(training)

    judged = np.concatenate([own for _, own in forwards]) if forwards else np.arange(rows)
    is_fair = is_wide or bool(forwards)  # no tuning saw the rows that judge it
    gains = np.array([member_gain(one.left_out, sample.y[judged]) for one in candidates.values()])
    scores = gains[:, None, None] * np.array([one.left_out for one in candidates.values()])
    weights = class_weights(scores, sample.y[judged], _PULL_WITH_FOLDS if is_fair else _PULL)
    softening = 1 if is_fair else 1 + _SOFTENING_ROWS / sample.independent_rows
    factors = weights * gains / softening
    used = [(one.tunings, factor) for one, factor in zip(candidates.values(), factors, strict=True) if factor]
    row_weights = np.ones(len(x)) if training.weights is None else training.weights
    mean_weights = (row_weights @ labels + 1e-9) / (labels.sum(axis=0) + 1e-9)
    return ClassStack(
        columns,
        tunings=[tuning for tunings, _ in used for tuning in tunings],
        factors=np.array([factor / len(tunings) for tunings, factor in used for _ in tunings]),
        offsets=np.log(mean_weights),
        judged=HeldOut(
            kept[judged],
            ClassPrediction.of(softmax(np.tensordot(weights, scores, 1) / softening + np.log(mean_weights))),
        ),
        weights=dict(zip(candidates, (weights / (weights.sum() or 1.0)).tolist(), strict=True)),
    )
