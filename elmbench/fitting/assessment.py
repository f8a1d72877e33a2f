"""Working out a model card from predictions for rows that the model had not seen."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.errors import RunError
from elmbench.fitting.fit import Fit
from elmbench.fitting.gives_away import giving_away, without
from elmbench.fitting.recognition import recognition
from elmbench.fitting.verdict import is_useful
from elmbench.models.base import OutOfFold
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.protocol.evaluation.importance import alike_inputs, importance
from elmbench.protocol.evaluation.metrics import LEVEL
from elmbench.protocol.evaluation.threshold import Alarms
from elmbench.saved.model_card import ModelCard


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


def alarms_of(fit: Fit, found: OutOfFold) -> Alarms | None:
    """Return what each threshold finds, if there are two classes, probabilities, and rows of both classes."""
    positive, probabilities = fit.dataset.positive, found.prediction.arrays().get("probabilities")
    if len(fit.dataset.classes) != 2 or probabilities is None:
        return None
    is_positive = fit.dataset.target[found.rows] == positive
    return Alarms.of(is_positive, probabilities[:, positive]) if 0 < is_positive.mean() < 1 else None


def _scores(fit: Fit, found: OutOfFold) -> dict[str, float]:
    scores = fit.preprocessor.target.scores(fit.dataset.target[found.rows], found.prediction)
    if alarms := alarms_of(fit, found):
        scores["threshold"] = alarms.short_threshold(best := alarms.best)
        scores |= {"precision": float(alarms.precision[best]), "recall": float(alarms.recall[best])}
    return scores


def _about_the_alarms(fit: Fit) -> dict[str, Any]:
    if not (alarms := alarms_of(fit, fit.unseen)) or fit.dataset.positive is None:
        return {}
    hits, called = int(alarms.hits[alarms.best]), int(alarms.called[alarms.best])
    return {"alarms": [fit.dataset.classes[fit.dataset.positive], int(alarms.hits[-1]), hits, called - hits]}


def _doubts(fit: Fit) -> dict[str, Any]:
    """Return the card's fields for the columns that may flatter its scores. Each costs a refit."""
    names, found = fit.dataset.input_names, dict[str, Any]()
    if recognised := recognition(fit):
        found["unseen"] = {names[recognised.position]: _scores(fit, recognised.unseen)}
    if positions := giving_away(fit, recognised.groups if recognised else None):
        found["gives_away"] = [names[at] for at in positions]
    if 0 < len(positions) < len(names):
        with suppress(RunError):  # a model's options may not suit fewer inputs
            refit = fit.again(without(fit.dataset, positions))
            found["scores_without"] = _scores(refit, refit.unseen)
    return found


def _importance(fit: Fit) -> dict[str, float]:
    refits, sets = fit.unseen.refits, alike_inputs(fit.dataset, only_copies=True)
    with fit.running():
        shares = importance(
            refits or fit.fitted.stand_ins(fit.training), fit.training, fit.preprocessor, sets
        )
    by_name = dict.fromkeys(fit.dataset.input_names, 0.0)
    for name, share in zip(fit.dataset.input_names, shares.tolist(), strict=True):
        by_name[name] += share
    return by_name


def assess(fit: Fit) -> ModelCard:
    dataset, rows, sets = fit.dataset, fit.unseen.rows, alike_inputs(fit.dataset)
    card = ModelCard(dataset.target_name, dataset.rows, _judged_on(fit), {}, {}, False, _importance(fit))
    card = replace(card, left_out=dict(dataset.left_out))
    if not len(rows):
        return card
    truth = dataset.target[rows]
    baseline = fit.preprocessor.target.scores(truth, fit.guess.points_of(rows))
    return replace(
        card,
        scores=_scores(fit, fit.unseen),
        baseline={name: value for name, value in baseline.items() if name not in ("r2", "auc")},
        is_useful=is_useful(fit),
        alike=[[dataset.input_names[at] for at in inputs] for inputs in sets if len(inputs) > 1],
        **_about_the_errors(fit, truth, fit.unseen.prediction),
        **_about_the_alarms(fit),
        **_doubts(fit),
    )
