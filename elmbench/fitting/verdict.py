"""Whether a model is of use: whether it beats the plain guess by more than chance."""

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.fitting.fit import Fit
from elmbench.models.classifiers import balanced_weights
from elmbench.numerics.probabilities import ClassPrediction
from elmbench.numerics.repeats import row_codes

_LEAST_GAIN, _STANDARD_ERRORS = 0.02, 2.0


def is_beyond_chance(gains: Vector, groups: Indices | None) -> bool:
    """Say whether the rows' mean gain is over two standard errors. A group counts once."""
    spreads = gains - gains.mean()
    spreads = spreads if groups is None else np.bincount(row_codes(groups), spreads)
    return bool(gains.sum() > _STANDARD_ERRORS * np.hypot.reduce(spreads))


def _log_losses(truth: Vector, prediction: ClassPrediction, rows: int) -> Vector:
    """So many rows cannot show that a class is impossible, so a probability of 0 counts as half a row."""
    assert prediction.probabilities is not None
    stated = prediction.probabilities[np.arange(len(truth)), truth.astype(np.intp)]
    return -np.log(np.maximum(stated, 0.5 / rows))


def _losses(fit: Fit) -> tuple[Vector, Vector]:
    """Return each judged row's loss under the model, and under the guess."""
    rows, found, guess = fit.unseen.rows, fit.unseen.prediction, fit.guess.points_of(fit.unseen.rows)
    truth, target = fit.dataset.target[rows], fit.preprocessor.target
    if not isinstance(guess, ClassPrediction):
        return target.row_losses(truth, found), target.row_losses(truth, guess)
    weights = np.ones(len(rows))
    if fit.model.options().get("class_weight") == "balanced":  # it is judged by what it was asked to do
        weights, classes = balanced_weights(fit.training)[rows], len(fit.dataset.classes)
        guess = ClassPrediction(guess.labels, np.full((len(rows), classes), 1 / classes))
    if found.probabilities is None:
        return weights * (found.labels != truth), weights * (guess.labels != truth)
    return weights * _log_losses(truth, found, fit.dataset.rows), weights * _log_losses(
        truth, guess, fit.dataset.rows
    )


def is_useful(fit: Fit) -> bool:
    own, guess = _losses(fit)
    gains, groups = guess - own, fit.training.folds.subset(fit.unseen.rows).groups
    # A few huge targets can make a large gain uncertain, so one of a quarter is taken as it is.
    is_clear = is_beyond_chance(gains, groups) or gains.mean() > guess.mean() / 4
    return bool(is_clear and gains.mean() > _LEAST_GAIN * guess.mean())
