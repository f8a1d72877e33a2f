"""Whether a model recognises rows by a column, such as a patient's number, and how it does on new values.

A quick screen picks at most one column. The model is then refitted without some of that column's values.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.fitting.fit import Fit
from elmbench.fitting.verdict import is_beyond_chance
from elmbench.models.base import OutOfFold
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import FOLDS, collected, refits
from elmbench.models.training import FoldRule, Training
from elmbench.numerics.partitions import Division, divide
from elmbench.numerics.repeats import row_codes
from elmbench.numerics.scaling import Scaler

_FEWEST_VALUES, _LARGEST_SHARE = 20, 0.2  # with fewer values or a commoner one, new rows will repeat them
_WORSE, _LEAST_RISE = 1.5, 0.05  # as a multiple of the stated loss, and as a share of the guess's
_SCREENED_ROWS, _SCREENED_COLUMNS, _KNOTS = 3000, 3, 8
_REFITS, _ENOUGH_VALUES, _ASKED_ROWS = 3, 200, 1000


@dataclass(frozen=True)
class Recognition:
    position: int
    groups: Indices
    unseen: OutOfFold
    """Predictions, in the data set's units, by fits that had not seen a row's value of that input."""


def _groups(dataset: Dataset, at: int) -> Indices | None:
    """Return a code for each value, if the input has many values and most rows share theirs with another."""
    column, levels = dataset.inputs[:, at], dataset.levels.get(at, ())
    is_gap = column == levels.index("") if "" in levels else np.isnan(column)
    _, codes, counts = np.unique(column[~is_gap], return_inverse=True, return_counts=True)
    if len(counts) < _FEWEST_VALUES or counts.max() > _LARGEST_SHARE * dataset.rows:
        return None
    if counts[counts > 1].sum() < dataset.rows / 2:
        return None
    found = len(counts) + np.arange(dataset.rows)  # a row with a gap is a group of its own
    found[~is_gap] = codes
    return row_codes(found)


def _ridge(rows: Training) -> Matrix:
    """Return a ridge's weights. The inputs are standardised, and the targets are centred columns."""
    x, penalty = rows.x, 1.0 + rows.x.shape[1] / 10
    if x.shape[1] > len(x):
        return x.T @ np.linalg.solve(x @ x.T + penalty * np.eye(len(x)), rows.y)
    return np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ rows.y)


def _centred(rows: Training, x: Matrix, targets: Matrix) -> Training:
    x = Scaler.standard(x).apply(x) if x.size else x
    return replace(rows, x=x, y=targets - targets.mean(axis=0))


def _loss_knowing_groups(residuals: Matrix, groups: Indices) -> float:
    """Return the mean squared residual that is left once the other rows of a row's group are known."""
    codes = row_codes(groups)
    others = np.column_stack([np.bincount(codes, own)[codes] - own for own in residuals.T])
    others /= np.maximum(np.bincount(codes)[codes] - 1, 1)[:, None]
    trust = np.clip(np.vdot(others, residuals) / (np.vdot(others, others) or 1.0), 0, 1)
    return float(np.sum((residuals - trust * others) ** 2) / len(codes))


def _bends(column: Vector) -> Matrix:
    """Return columns from which a ridge can make any smooth curve of this input."""
    column = np.nan_to_num(column, nan=np.nanmedian(column))
    knots = np.unique(np.quantile(column, np.linspace(0, 1, _KNOTS)))
    return np.column_stack([np.interp(column, knots, peak) for peak in np.eye(len(knots))])


def _targets(fit: Fit, rows: Training) -> Matrix:
    """Return columns whose squared errors add up to the rows' losses, in the data set's units."""
    return (
        np.eye(rows.classes)[rows.labels] if rows.classes else fit.preprocessor.target.unit * rows.y[:, None]
    )


def _ranked(fit: Fit, candidates: dict[int, Indices]) -> list[int]:
    """Put first the input whose groups explain most of what a ridge leaves. Of equals, an id comes first."""
    dataset, texts = fit.dataset, [at for at in candidates if at in fit.dataset.levels]
    x = fit.training.x[:, ~np.isin(fit.preprocessor.sources, texts)]
    rows = _centred(fit.training, x, _targets(fit, fit.training))
    residuals = rows.y - rows.x @ _ridge(rows.subset(np.arange(0, len(x), len(x) // _SCREENED_ROWS + 1)))

    def rank(at: int) -> tuple[float, bool, bool]:
        has_fractions = bool(np.nansum(dataset.inputs[:, at] % 1))
        return _loss_knowing_groups(residuals, candidates[at]), at not in texts, has_fractions

    return sorted(candidates, key=rank)


def _is_much_worse(loss: float, than: float, guess: float) -> bool:
    return loss > _WORSE * than and loss - than > _LEAST_RISE * guess


def _passes_screen(fit: Fit, at: int, groups: Indices, stated: float) -> bool:
    """Say whether a smooth model that has not seen a row's group does much worse than one that has.

    It must also do much worse than the `stated` loss, or else the model has gained nothing from the groups.
    """
    dataset, training, some = fit.dataset, fit.training, np.arange(fit.dataset.rows)
    if dataset.rows > _SCREENED_ROWS and groups.max() > _ENOUGH_VALUES:
        some = divide(dataset.rows, _SCREENED_ROWS, groups, training.streams.rng("recognition"))[0]
    elif dataset.rows > _SCREENED_ROWS:
        some = training.streams.rng("recognition").permutation(some)[:_SCREENED_ROWS]
    rows = replace(training, folds=FoldRule(groups)).subset(some)
    # The effects of a text's many categories were learnt from the targets of these very groups.
    hidden = [at, *(one.position for one in fit.preprocessor.effects)]
    x = rows.x[:, ~np.isin(fit.preprocessor.sources, hidden)]
    x = x if at in dataset.levels else np.c_[x, _bends(dataset.inputs[some, at])]
    rows = _centred(rows, x, _targets(fit, rows))
    if rows.independent_rows < FOLDS:
        return False
    residuals = rows.y.copy()
    for weights, held in refits(_ridge, rows, training_folds(rows, FOLDS)):
        residuals[held] -= rows.x[held] @ weights
    unseen, guess = (float(np.sum(own**2)) / len(some) for own in (residuals, rows.y))
    return _is_much_worse(unseen, max(stated, _loss_knowing_groups(residuals, groups[some])), guess)


@dataclass(frozen=True)
class _Table:
    """A data set as `refits` takes one. Its text is encoded anew for each fit, as the saved model's was."""

    dataset: Dataset

    def subset(self, rows: Indices) -> Self:
        return type(self)(self.dataset.taken(rows))


def _on_new_values(fit: Fit, groups: Indices) -> OutOfFold:
    """Refit the model just as it was fitted, without a third of the values at a time."""
    rows = replace(fit.training, folds=FoldRule(groups))
    wanted = -(-_REFITS * _ENOUGH_VALUES // rows.independent_rows)
    divisions: list[Division] = training_folds(rows, _REFITS)[:wanted]
    answers, rng = [], rows.streams.rng("recognition", "asked")
    for refit, held in refits(lambda table: fit.again(table.dataset), _Table(fit.dataset), divisions):
        held = np.sort(rng.permutation(held)[:_ASKED_ROWS])
        with refit.running():
            answers.append((refit.preprocessor.predict(refit.fitted, fit.dataset.inputs[held]), held))
    return collected(answers)


def recognition(fit: Fit) -> Recognition | None:
    """Find the input on whose new values the model does much worse than its card states, if there is one."""
    dataset, target = fit.dataset, fit.preprocessor.target
    if dataset.groups is not None or fit.model.has_state:
        return None
    time = dataset.time and dataset.time.name
    inputs = (at for at, name in enumerate(dataset.input_names) if name != time)
    if not (candidates := {at: codes for at in inputs if (codes := _groups(dataset, at)) is not None}):
        return None
    rows = fit.unseen.rows
    stated, guess = (
        float(target.row_losses(dataset.target[rows], own).mean())
        for own in (fit.unseen.prediction, fit.guess.points_of(rows))
    )
    ranked = _ranked(fit, candidates)[:_SCREENED_COLUMNS]
    if (at := next((at for at in ranked if _passes_screen(fit, at, candidates[at], stated)), None)) is None:
        return None
    found = _on_new_values(fit, groups := candidates[at])
    losses = target.row_losses(dataset.target[found.rows], found.prediction)
    if _is_much_worse(losses.mean(), stated, guess) and is_beyond_chance(losses - stated, groups[found.rows]):
        return Recognition(at, groups, found)
    return None
