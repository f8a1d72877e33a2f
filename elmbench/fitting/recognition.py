"""How a model that recognises rows by an input, such as a patient's number, does on new values of it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elmbench.arrays import Indices
from elmbench.data.dataset import Dataset
from elmbench.fitting.fit import Fit
from elmbench.fitting.suspected_ids import is_much_worse, suspected_id
from elmbench.fitting.verdict import is_beyond_chance
from elmbench.models.base import OutOfFold
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import collected, refits
from elmbench.models.training import FoldRule

_REFITS, _ENOUGH_VALUES, _ASKED_ROWS = 3, 200, 1000


@dataclass(frozen=True)
class Recognition:
    position: int
    groups: Indices
    unseen: OutOfFold
    """Predictions, in the data set's units, by fits that had not seen a row's value of that input."""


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
    divisions = training_folds(rows, _REFITS)[:wanted]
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
    rows = fit.unseen.rows
    stated, guess = (
        float(target.row_losses(dataset.target[rows], own).mean())
        for own in (fit.unseen.prediction, fit.guess.points_of(rows))
    )
    if (suspect := suspected_id(fit, stated)) is None:
        return None
    position, groups = suspect
    found = _on_new_values(fit, groups)
    losses = target.row_losses(dataset.target[found.rows], found.prediction)
    if is_much_worse(losses.mean(), stated, guess) and is_beyond_chance(losses - stated, groups[found.rows]):
        return Recognition(position, groups, found)
    return None
