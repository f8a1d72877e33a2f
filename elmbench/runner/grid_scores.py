"""The first step of `select: test`: every point of a grid is scored on one repetition's test rows.

The second step is in `runner/grid_choice.py`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Model
from elmbench.models.folds import at_most
from elmbench.models.forecasting import Forecaster, Lagged
from elmbench.models.training import FoldRule, TargetUnits, Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.protocol.evaluation.selection import Selected
from elmbench.results.packing import pack_floats
from elmbench.results.records import CellEntry
from elmbench.runner.scoring import Scorer
from elmbench.stopwatch import Stopwatch

LOSSES = "grid_losses"


def grid_of(model: Model) -> Selected:
    """Return the grid in a tuned cell's model, which for a series is wrapped."""
    grid = model.model if isinstance(model, Lagged) else model
    assert isinstance(grid, Selected)
    return grid


def criterion(grid: Selected, of_classes: bool) -> Metric:
    return grid.metric or METRICS["accuracy" if of_classes else "rmse"]


def _loss(metric: Metric, scorer: Scorer, prediction: AnyPrediction) -> float:
    """Return the score that a plain cell would record, signed so that less is better. NaN is undefined."""
    if metric.needs_distribution and not prediction.has_intervals:
        return np.nan
    if not np.isfinite(prediction.points).all():
        return np.inf
    target, predicted, unit = scorer.in_units_of(metric, prediction)
    if (score := metric.score(target, predicted, scorer.seed)) is None or not unit:
        return np.nan
    return (-score if metric.greater_is_better else score) / unit


def _with_rows(training: Training, x: Matrix) -> Training:
    """Put rows after the training rows, for a sweep to predict. Their targets are blank."""
    blank = np.zeros(len(x), np.intp)
    strata = None if training.strata is None else np.r_[training.strata, blank]
    rows = {"x": np.vstack([training.x, x]), "y": np.r_[training.y, blank], "strata": strata}
    return replace(training, **rows, folds=FoldRule(), units=TargetUnits())


def _swept(grid: Selected, training: Training, x: Matrix, loss: Callable[[AnyPrediction], float]) -> Vector:
    """Score a closed form's points, whose outputs for the rows `x` come from shared factorisations."""

    def judge(outputs: Matrix) -> Matrix:
        points = outputs
        if training.classes:  # a fit never predicts a class that its training rows lack
            present = np.unique(training.labels)
            points = present[outputs[..., present, :].argmax(axis=-2)]
        kind: Any = ClassPrediction if training.classes else Prediction
        return np.reshape([loss(kind(one)) for one in points.reshape(-1, len(x))], points.shape[:-1])

    division = np.arange(len(training.y)), len(training.y) + np.arange(len(x))
    return grid.swept_losses(_with_rows(training, x), [(division, judge)])


def _losses(model: Model, training: Training, scorer: Scorer) -> Vector:
    grid, x = grid_of(model), scorer.split.x_test
    metric = criterion(grid, bool(training.classes))
    form = model.form_of(training) if isinstance(model, Lagged) else None
    rows = at_most(form.training(training) if form else training, grid.selection.select_rows)
    is_calibrated = metric.needs_distribution or metric.needs_probabilities
    progress = training.context.progress
    rows = rows.for_refits().with_context(stopwatch=Stopwatch(), needs_intervals=is_calibrated)
    if grid.has_closed_form and not is_calibrated:

        def loss(found: Any) -> float:
            return _loss(metric, scorer, form.levels(found, form.base(x)) if form else found)

        return _swept(grid, rows.with_context(progress=progress), form.features(x) if form else x, loss)
    losses = np.empty(grid.size)
    for done, (position, fitted) in enumerate(grid.fit_each(rows), start=1):
        with grid.trying([grid.point(position)]):
            found = scorer.test_prediction(Forecaster(fitted, form) if form else fitted)
            losses[position] = _loss(metric, scorer, found)
        progress(done / (grid.size + 1))
    return losses


def grid_entry(model: Model, training: Training, scorer: Scorer) -> CellEntry:
    """Return a record's entry that holds a loss for each point, in the order of `Selected.points`."""
    with training.context.stopwatch.timing("select"), np.errstate(all="ignore"):
        return {LOSSES: pack_floats(_losses(model, training, scorer))}
