"""Working out a model card from predictions for rows that the model had not seen."""

from typing import Any

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.fitting.fit import Fit
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.numerics.repeats import row_codes
from elmbench.protocol.evaluation.importance import alike_inputs, importance
from elmbench.protocol.evaluation.metrics import LEVEL
from elmbench.saved.model_card import ModelCard

_LEAST_GAIN, _STANDARD_ERRORS = 0.02, 2.0  # by which a model must beat the guess to be of use


def _beats(own: Vector, guess: Vector, groups: Indices | None) -> bool:
    """Say whether the rows' losses are lower than the guess's by more than chance. A group counts once."""
    gain, gains = np.mean(guess - own), guess - own
    spreads = gains - gain if groups is None else np.bincount(row_codes(groups), gains - gain)
    error = np.linalg.norm(spreads) / len(gains)
    # A few huge targets can make a large gain uncertain, so one of a quarter is taken as it is.
    is_clear = gain > _STANDARD_ERRORS * error or gain > guess.mean() / 4
    return bool(is_clear and gain > _LEAST_GAIN * guess.mean())


def _judged_on(fit: Fit) -> str:
    count, rule = len(fit.unseen.rows), fit.training.folds
    if fit.dataset.groups is not None:
        which = "of groups that it had not seen"
    elif rule.ordered:
        return f"{count:,} rows later than those that it was fitted to"
    else:
        which = "that it had not seen" if rule.groups is None else "whose inputs it had not seen"
    is_part = count + len(fit.fitted.ignored_rows()) < fit.dataset.rows
    return f"{count:,} rows {which}" + (f" (a part of all {fit.dataset.rows:,})" if is_part else "")


def _about_the_errors(fit: Fit, truth: Vector, found: AnyPrediction) -> dict[str, Any]:
    """Return the card's fields for the commonest mistake, or for the intervals' width."""
    if not isinstance(found, ClassPrediction):
        widths = np.diff(found.interval(LEVEL), axis=0) if found.has_intervals else None
        return {} if widths is None else {"usual_width": float(np.median(widths))}
    pairs = np.c_[truth.astype(np.intp), found.labels][found.labels != truth]
    if not len(pairs):
        return {}
    pairs, counts = np.unique(pairs, axis=0, return_counts=True)
    return {"confusion": [*(fit.dataset.classes[code] for code in pairs[counts.argmax()]), int(counts.max())]}


def assess(fit: Fit) -> ModelCard:
    dataset, training, target = fit.dataset, fit.training, fit.preprocessor.target
    rows, found = fit.unseen.rows, fit.unseen.prediction
    counted = ~np.isin(np.arange(dataset.rows), fit.fitted.ignored_rows())
    guess = target.plain_guess(dataset.target, counted, training.folds.ordered).points_of(rows)
    truth, names, sets = dataset.target[rows], dataset.input_names, alike_inputs(dataset)
    with fit.running():
        refits = fit.unseen.refits or fit.fitted.stand_ins(training)
        shares = importance(refits, training, fit.preprocessor, sets)
    by_name = dict.fromkeys(names, 0.0)
    for name, share in zip(names, shares.tolist(), strict=True):
        by_name[name] += share
    if not len(rows):
        return ModelCard(dataset.target_name, dataset.rows, _judged_on(fit), {}, {}, False, by_name)
    # A model that gives no probabilities is set beside a guess that gives none either.
    rival = (
        guess
        if guess.arrays().keys() <= found.arrays().keys()
        else target.restored({"predictions": guess.points})
    )
    own_losses, rival_losses = (target.row_losses(truth, one) for one in (found, rival))
    return ModelCard(
        target=dataset.target_name,
        rows=dataset.rows,
        judged_on=_judged_on(fit),
        scores=target.scores(truth, found),
        baseline={name: value for name, value in target.scores(truth, guess).items() if name != "r2"},
        is_useful=_beats(own_losses, rival_losses, training.folds.subset(rows).groups),
        importance=by_name,
        alike=[[names[at] for at in inputs] for inputs in sets if len(inputs) > 1],
        **_about_the_errors(fit, truth, found),
    )
