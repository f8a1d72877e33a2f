"""The inputs that give the target away alone, as one does that is filled in after the event."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.fitting.fit import Fit
from elmbench.fitting.suspected_ids import value_groups
from elmbench.models.folds import at_most, judging_folds
from elmbench.models.out_of_fold import FOLDS
from elmbench.models.training import FoldRule, Training
from elmbench.numerics.partitions import Division

_LEFT = 0.1  # an input gives the target away if it leaves less than this share of the guess's loss
_MOST_ROWS = 5000
_FEWEST_ROWS, _FEW_MISTAKES = 20, 4  # on less, some column would do it by chance

Rule = Callable[[Vector, Matrix, Vector], Matrix]
"""It takes an input's known values in order, their targets as columns, and the values to answer for."""


def _means_between(targets: Matrix, starts: Indices, stops: Indices) -> Matrix:
    sums = np.r_[np.zeros((1, targets.shape[1])), targets.cumsum(axis=0)]
    counts = (stops - starts)[:, None]
    return np.where(counts > 0, (sums[stops] - sums[starts]) / np.maximum(counts, 1), targets.mean(axis=0))


def _by_category(known: Vector, targets: Matrix, asked: Vector) -> Matrix:
    return _means_between(targets, np.searchsorted(known, asked), np.searchsorted(known, asked, "right"))


def _by_nearest(known: Vector, targets: Matrix, asked: Vector) -> Matrix:
    """Answer with the mean of the rows that have the nearest value."""
    nearest = np.searchsorted(known[:-1] / 2 + known[1:] / 2, asked)
    return _by_category(known, targets, known[nearest])


def _by_stretch(known: Vector, targets: Matrix, asked: Vector) -> Matrix:
    """Answer with the mean of some rows on either side, which noise disturbs less."""
    reach = round(len(known) ** (1 / 3))
    starts, stops = np.searchsorted(known, asked) - reach, np.searchsorted(known, asked, "right") + reach
    return _means_between(targets, starts.clip(min=0), stops.clip(max=len(known)))


def _by_line(known: Vector, targets: Matrix, asked: Vector) -> Matrix:
    """A line goes on beyond the known values, as it must for later rows and for a long tail."""
    centre, unit = known.mean(), np.ptp(known) or 1.0
    x = (known - centre) / unit
    return targets.mean(axis=0) + np.outer((asked - centre) / unit, x @ targets / (x @ x or 1.0))


def _answers(rules: Sequence[Rule], column: Vector, targets: Matrix, division: Division) -> Matrix:
    """Return what each rule says of the held-out rows. Gaps are a category of their own."""
    known, held = division
    is_gap, asked = np.isnan(column[known]), column[held]
    filled = known[~is_gap][np.argsort(column[known[~is_gap]], kind="stable")]
    found = np.zeros((len(rules), len(held), targets.shape[1]))
    found[:] = targets[known[is_gap] if is_gap.any() else known].mean(axis=0)
    for own, rule in zip(found, rules if len(filled) else (), strict=False):
        own[~np.isnan(asked)] = rule(column[filled], targets[filled], asked[~np.isnan(asked)])
    return found


def _loss(rows: Training, held: Indices, answers: Matrix) -> Vector:
    """Return the squared error or the count of mistakes, keeping any axis in front of the rows'."""
    if rows.classes:
        return np.sum(answers.argmax(axis=-1) != rows.labels[held], axis=-1)
    return np.sum((answers[..., 0] - rows.y[held]) ** 2, axis=-1)


def _judge(rows: Training) -> Callable[[Sequence[Rule], int], bool]:
    """Return a function that says whether an input gives the target away, under these rows' fold rule."""
    divisions = judging_folds(rows, FOLDS, _MOST_ROWS)
    targets = np.eye(rows.classes)[rows.labels] if rows.classes else rows.y[:, None]
    guesses = ((held, np.tile(targets[known].mean(axis=0), (len(held), 1))) for known, held in divisions)
    guess = sum(float(_loss(rows, held, answers)) for held, answers in guesses)
    can_tell = (
        len(rows.y) >= _FEWEST_ROWS and np.ptp(rows.y) > 0 and guess > (_FEW_MISTAKES if rows.classes else 0)
    )

    def is_enough(rules: Sequence[Rule], at: int) -> bool:
        losses = np.zeros(1)
        for division in divisions:  # most inputs have lost too much after one fold
            losses = losses + _loss(rows, division[1], _answers(rules, rows.x[:, at], targets, division))
            if not (losses < _LEFT * guess).any():
                return False
        return bool(can_tell)

    return is_enough


def giving_away(fit: Fit, groups: Indices | None) -> list[int]:
    """Return the positions of the inputs that alone remove over 90% of the guess's loss, on unseen rows.

    Args:
        fit: The fit whose rows and fold rule to use.
        groups: If the model recognises rows, their groups. To recognise a row is not to give it away.
    """
    dataset, rows = fit.dataset, replace(fit.training, x=fit.dataset.inputs)
    counted = np.setdiff1d(np.arange(dataset.rows), fit.fitted.ignored_rows())

    def judge(rule: FoldRule) -> Callable[[Sequence[Rule], int], bool]:
        return _judge(at_most(replace(rows, folds=rule).subset(counted), _MOST_ROWS))

    is_enough = judge(rows.folds if groups is None else FoldRule(groups))

    def gives_away(at: int) -> bool:
        if at in dataset.levels:
            return is_enough([_by_category], at)
        if not is_enough(rules := [_by_nearest, _by_stretch, _by_line], at):
            return False
        # A number that only tells rows apart, as an id does, says nothing on values that are new.
        return (own := value_groups(dataset, at)) is None or judge(FoldRule(own))(rules, at)

    return [at for at in range(len(dataset.input_names)) if at != fit.time_input and gives_away(at)]


def without(dataset: Dataset, positions: Sequence[int]) -> Dataset:
    """Return the data set as it would be read if these inputs were dropped."""
    kept = [at for at in range(len(dataset.input_names)) if at not in positions]
    return replace(
        dataset,
        inputs=dataset.inputs[:, kept],
        input_names=tuple(dataset.input_names[at] for at in kept),
        levels={new: dataset.levels[at] for new, at in enumerate(kept) if at in dataset.levels},
        dates={new: dataset.dates[at] for new, at in enumerate(kept) if at in dataset.dates},
    )
