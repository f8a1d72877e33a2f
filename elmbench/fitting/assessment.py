"""Working out a model card from predictions for rows that the model had not seen."""

from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.fitting.fit import Fit
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction
from elmbench.protocol.evaluation.importance import alike_inputs, importance, stand_ins
from elmbench.saved.model_card import ModelCard, scores_of

_LEAST_GAIN, _STANDARD_ERRORS = 0.02, 2.0  # by which a model must beat the guess to be of use


def _guess(fit: Fit) -> Prediction:
    """The mean, or the classes' shares, of the other rows; for rows in order, of the earlier ones."""
    dataset, rows = fit.dataset, fit.held_out.rows
    values = np.eye(len(dataset.classes))[fit.training.labels] if dataset.classes else dataset.target[:, None]
    if fit.training.ordered:
        counts = np.ones((dataset.rows, 1))
        counts[list(fit.fitted.ignored_rows())] = 0
        sums, earlier = ((one.cumsum(axis=0) - one)[rows] for one in (counts * values, counts))
        means = sums / np.maximum(earlier, 1)
    elif dataset.classes:  # without its own row, the commonest of even classes would always be another
        means = np.tile(values.mean(axis=0), (len(rows), 1))
    else:
        usable = np.delete(values, fit.fitted.ignored_rows(), axis=0)
        means = (usable.sum(axis=0) - values[rows]) / max(len(usable) - 1, 1)
    return ClassPrediction.of(means) if dataset.classes else Prediction(means[:, 0])


def _losses(truth: Vector, prediction: Prediction, by_probability: bool) -> Vector:
    if not isinstance(prediction, ClassPrediction):
        return (prediction.mean - truth) ** 2
    if not by_probability:
        return (prediction.mean != truth) * 1.0
    given = prediction.arrays()["probabilities"]
    return np.sum((given - np.eye(given.shape[1])[truth.astype(int)]) ** 2, axis=1)


def _beats(truth: Vector, ours: Prediction, guess: Prediction) -> bool:
    own, other = (_losses(truth, one, "probabilities" in ours.arrays()) for one in (ours, guess))
    gain, error = np.mean(other - own), np.std(other - own) / np.sqrt(len(truth))
    # A few huge targets can make a large gain uncertain, so one of a quarter is taken as it is.
    return bool(
        gain > _LEAST_GAIN * other.mean() and (gain > _STANDARD_ERRORS * error or gain > other.mean() / 4)
    )


def _judged_on(fit: Fit) -> str:
    count = len(fit.held_out.rows)
    if fit.dataset.groups is not None:
        return f"{count:,} rows of groups that it had not seen"
    if fit.training.ordered:
        return f"{count:,} rows later than those that it was fitted to"
    return f"{count:,} {'distinct ' if count < fit.dataset.rows else ''}rows that it had not seen"


def assess(fit: Fit) -> ModelCard:
    dataset, training, (rows, found) = fit.dataset, fit.training, fit.held_out
    truth = dataset.target[rows]
    guess = _guess(fit)
    sets = alike_inputs(dataset)
    names = dataset.input_names
    clean = np.delete(np.arange(dataset.rows), fit.fitted.ignored_rows())
    with fit.running():
        quick = [(one, clean[held]) for one, held in stand_ins(fit.fitted, training.subset(clean))]
        is_own = fit.fitted.held_out(training) is not None
        shares = importance(
            quick if quick or is_own else fit.refits, training, fit.preprocessor.sources, sets
        )
    more: dict[str, Any] = {}
    if len(rows) and found.std is not None:
        more["usual_width"] = float(np.median(np.diff(found.interval(0.95), axis=0)))
    if dataset.classes and (wrong := found.mean != truth).any():
        pairs, counts = np.unique(np.c_[truth, found.mean][wrong].astype(int), axis=0, return_counts=True)
        more["confusion"] = [
            *(dataset.classes[code] for code in pairs[counts.argmax()]),
            int(counts.max()),
        ]
    by_name = dict.fromkeys(names, 0.0)
    for name, share in zip(names, shares.tolist(), strict=True):
        by_name[name] += share
    return ModelCard(
        target=dataset.target_name,
        rows=dataset.rows,
        judged_on=_judged_on(fit),
        scores=scores_of(truth, found),
        baseline={name: value for name, value in scores_of(truth, guess).items() if name != "r2"},
        is_useful=len(rows) > 0 and _beats(truth, found, guess),
        importance=by_name,
        alike=[[names[at] for at in inputs] for inputs in sets if len(inputs) > 1],
        **more,
    )
