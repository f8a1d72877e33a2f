"""A quick screen for the input by which a model may be recognising rows, such as a patient's number.

It asks whether a simple model errs alike on the rows that share a value which it has not seen.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.fitting.fit import Fit
from elmbench.fitting.verdict import is_beyond_chance
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import refits
from elmbench.models.training import FoldRule, Training
from elmbench.numerics.partitions import divide
from elmbench.numerics.repeats import row_codes
from elmbench.numerics.scaling import Scaler

_FEWEST_VALUES, _LARGEST_SHARE = 20, 0.2  # with fewer values or a commoner one, new rows will repeat them
_WORSE = 1.5
_LEAST_RISE, _LARGE_RISE = 0.05, 0.15  # as shares of the guess's loss
_MOST_ROWS, _MOST_COLUMNS, _FOLDS, _KNOTS, _TREES = 3000, 4, 4, 8, 10
_MANY_VALUES = 200
_FINER = 3  # an input with so many times another's values numbers the visits, and not the patients

Learner = Callable[[Training], Callable[[Matrix], Matrix]]


def is_much_worse(loss: float, than: float, guess: float, factor: float = _WORSE) -> bool:
    """Say whether `loss` exceeds `than` by the `factor`, or by a large part of the guess's loss.

    A loss counts only up to the guess's, since a model that claims no skill has none to lose.
    """
    return min(loss, guess) - than > np.clip((factor - 1) * than, _LEAST_RISE * guess, _LARGE_RISE * guess)


def value_groups(dataset: Dataset, at: int) -> Indices | None:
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


def _ridge(rows: Training) -> Callable[[Matrix], Matrix]:
    """The inputs are standardised, and the targets are centred columns."""
    x, penalty = rows.x, 1.0 + rows.x.shape[1] / 10
    if x.shape[1] > len(x):
        weights = x.T @ np.linalg.solve(x @ x.T + penalty * np.eye(len(x)), rows.y)
    else:
        weights = np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ rows.y)
    return lambda asked: asked @ weights


def _forest(rows: Training) -> Callable[[Matrix], Matrix]:
    from sklearn.ensemble import ExtraTreesRegressor  # it is slow to import, and few tables come this far

    forest = ExtraTreesRegressor(_TREES, min_samples_leaf=3, random_state=rows.streams.integer("forest"))
    forest.fit(rows.x, rows.y.squeeze())
    return lambda asked: forest.predict(asked).reshape(len(asked), -1)


def _unseen_residuals(learner: Learner, rows: Training) -> Matrix:
    residuals = rows.y.copy()
    for predict, held in refits(learner, rows, training_folds(rows, _FOLDS)):
        residuals[held] -= predict(rows.x[held])
    return residuals


def _for_learners(fit: Fit, rows: Training, x: Matrix) -> Training:
    """Give the rows these inputs, and targets whose squared errors are losses in the data set's units."""
    y = np.eye(rows.classes)[rows.labels] if rows.classes else fit.preprocessor.target.unit * rows.y[:, None]
    x = np.c_[x, np.zeros(len(x))]  # no input may be left
    return replace(rows, x=Scaler.standard(x).apply(x), y=y - y.mean(axis=0))


def _losses(residuals: Matrix) -> Vector:
    return np.sum(residuals**2, axis=1)


def _losses_knowing_groups(residuals: Matrix, groups: Indices) -> Vector:
    """Return the squared residual that each row is left with once the other rows of its group are known."""
    codes = row_codes(groups)
    others = np.column_stack([np.bincount(codes, own)[codes] - own for own in residuals.T])
    others /= np.maximum(np.bincount(codes)[codes] - 1, 1)[:, None]
    trust = np.clip(np.vdot(others, residuals) / (np.vdot(others, others) or 1.0), 0, 1)
    return _losses(residuals - trust * others)


def _bends(column: Vector) -> Matrix:
    """Return columns from which a ridge can make any smooth curve of this input."""
    column = np.nan_to_num(column, nan=np.nanmedian(column))
    knots = np.unique(np.quantile(column, np.linspace(0, 1, _KNOTS)))
    return np.column_stack([np.interp(column, knots, peak) for peak in np.eye(len(knots))])


def _ranked(fit: Fit, candidates: dict[int, Indices]) -> list[int]:
    """Put first the input whose groups explain most of what a ridge leaves."""
    dataset, texts = fit.dataset, [at for at in candidates if at in fit.dataset.levels]
    rows = _for_learners(fit, fit.training, fit.training.x[:, ~np.isin(fit.preprocessor.sources, texts)])
    some = np.arange(0, dataset.rows, dataset.rows // _MOST_ROWS + 1)
    residuals = rows.y - _ridge(rows.subset(some))(rows.x)
    return sorted(candidates, key=lambda at: _losses_knowing_groups(residuals, candidates[at]).mean())


def _sample(training: Training, groups: Indices) -> Indices:
    """Keep whole groups if they are many, and otherwise a part of each."""
    rows, rng = len(groups), training.streams.rng("recognition")
    if rows <= _MOST_ROWS:
        return np.arange(rows)
    return divide(rows, _MOST_ROWS, groups if groups.max() > _MANY_VALUES else None, rng)[0]


def _passes(fit: Fit, at: int, groups: Indices, stated: float) -> bool:
    """Say whether simple models that have not seen a row's group do much worse than with its other rows.

    They must also do much worse than the `stated` loss, or else the model has gained nothing by the groups.
    """
    dataset, some = fit.dataset, _sample(fit.training, groups)
    if (rows := replace(fit.training, folds=FoldRule(groups)).subset(some)).independent_rows < _FOLDS:
        return False
    # The effects of a text's many categories were learnt from the targets of these very groups.
    hidden = [at, *(one.position for one in fit.preprocessor.effects)]
    x = rows.x[:, ~np.isin(fit.preprocessor.sources, hidden)]
    rows = _for_learners(fit, rows, x if at in dataset.levels else np.c_[x, _bends(dataset.inputs[some, at])])
    guess = _losses(rows.y).mean()

    def groups_help(residuals: Matrix, factor: float) -> bool:
        unseen, seen = _losses(residuals), _losses_knowing_groups(residuals, groups[some])
        return (
            is_much_worse(unseen.mean(), stated, guess)
            and is_much_worse(unseen.mean(), seen.mean(), guess, factor)
            and is_beyond_chance(unseen - seen, groups[some])
        )

    # Much of what the ridge leaves may be a curve that it cannot follow, so a forest gets a try.
    if not groups_help(by_ridge := _unseen_residuals(_ridge, rows), 1.0):
        return False
    by_forest = _unseen_residuals(_forest, rows)
    return groups_help(min(by_ridge, by_forest, key=lambda own: _losses(own).sum()), _WORSE)


def suspected_id(fit: Fit, stated: float) -> tuple[int, Indices] | None:
    """Return the likeliest input's position and its groups. `stated` is the model's mean loss on a row."""
    dataset = fit.dataset
    inputs = (at for at in range(len(dataset.input_names)) if at != fit.time_input)
    if not (groups := {at: codes for at in inputs if (codes := value_groups(dataset, at)) is not None}):
        return None
    passed = [at for at in _ranked(fit, groups)[:_MOST_COLUMNS] if _passes(fit, at, groups[at], stated)]
    fewest = min((groups[at].max() for at in passed), default=0)

    def unlike_an_id(at: int) -> tuple[bool, int, bool]:
        return bool(np.nansum(dataset.inputs[:, at] % 1)), -groups[at].max(), at not in dataset.levels

    # A patient's age or weight may tell the same rows apart, but the user knows them by the id.
    coarse = sorted((at for at in passed if groups[at].max() <= _FINER * fewest), key=unlike_an_id)
    return (coarse[0], groups[coarse[0]]) if coarse else None
