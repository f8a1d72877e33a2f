"""Wrong results that only some cells had.

A new revision would make all of a model's records stale. A correction's name enters the keys of the cells
that it changes, and no others.
"""

from collections.abc import Iterator

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.limits import MAX_LEVELS
from elmbench.models.base import Model
from elmbench.models.baselines.standard import EARLY_STOPPING_ROWS, Boosting, GpArd, Ridge
from elmbench.models.committees.bayes import BayesCommittee
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.lasso import LassoCommittee
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.evolved.searched import SearchedNetwork
from elmbench.models.external import UserModel
from elmbench.models.networks.bayes_elm import BayesElm
from elmbench.numerics.scaling import ROUNDING
from elmbench.protocol.evaluation.selection import Selected
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.splitters import Splitter

_SAMPLED_ROWS = 10_000
_CHECKED_SPLITS, _CHECKED_ROWS = 50, 1_000_000


def _has_rounding_column(dataset: Dataset) -> bool:
    """Whether a column's middle value comes in forms that differ by rounding alone, as 0.3 and 0.1 + 0.2."""
    step = max(dataset.rows // _SAMPLED_ROWS, 1)
    for column in (*dataset.inputs.T, dataset.target):
        known = np.sort(column[::step][~np.isnan(column[::step])])
        middle = known[len(known) // 2] if known.size else 0.0
        if ((column != middle) & (np.abs(column - middle) <= ROUNDING * abs(middle))).any():
            return True
    return False


def _has_input_constant_in_training(splitter: Splitter, scenario: Scenario) -> bool:
    """Whether, in one of the first splits, an input varies, but not over the training rows."""
    dataset, fewest = splitter.dataset, scenario.sample_size(len(splitter.divide(1)[0]))
    suspects = []
    for column in dataset.inputs.T:
        counts = np.unique(column[~np.isnan(column)], return_counts=True)[1]
        # Half the size leaves room for the training sets of groups, which vary.
        if len(counts) > 1 and counts.max() + np.isnan(column).sum() >= fewest / 2:
            suspects.append(column)
    splits = (
        splitter.period or splitter.most_repetitions or max(_CHECKED_ROWS // dataset.rows, splitter.folds)
    )
    for repetition in range(1, min(splits, _CHECKED_SPLITS) + 1) if suspects else ():
        train = splitter.divide(repetition)[0]
        train = train[scenario.kept_rows(len(train), splitter.streams(repetition))]
        if any(np.fmin.reduce(column[train]) == np.fmax.reduce(column[train]) for column in suspects):
            return True
    return False


def _holds_out_rows(model: Model, rows: int) -> bool:
    if isinstance(model, Ridge):
        return model.alpha is None
    if isinstance(model, Boosting):
        return rows > EARLY_STOPPING_ROWS
    return isinstance(model, Selected | LassoCommittee | SearchedNetwork) and not model.looks_at_test


def _fixes_its_prior(model: Model) -> bool:
    if isinstance(model, Selected):
        return any(map(_fixes_its_prior, model.candidates))
    if not isinstance(model, BayesCommittee) or not model.leave_one_out:
        return False
    return model.alpha is not None or isinstance(model.prior_mean, tuple)


def data_corrections(splitter: Splitter, scenario: Scenario) -> Iterator[str]:
    """Those of every model's cell on these rows."""
    if _has_rounding_column(splitter.dataset):
        yield "rounding is not scaled up"
    if splitter.protocol.scale_on == "train" and _has_input_constant_in_training(splitter, scenario):
        yield "a constant input has no effect"
    if any(len(levels) > MAX_LEVELS for levels in splitter.dataset.levels.values()):
        yield "rare levels share one input"


def _calibrates_by_refits(model: Model, splitter: Splitter) -> bool:
    if splitter.dataset.classes:
        return False
    if isinstance(model, Selected):
        return any(_calibrates_by_refits(candidate, splitter) for candidate in model.candidates)
    if isinstance(model, TunedCommittee):
        return splitter.ordered or splitter.groups is not None
    return isinstance(model, Committee) and model.calibrates


def _may_give_intervals(model: Model) -> bool:
    if isinstance(model, Selected):
        return _may_give_intervals(model.candidates[0])
    return isinstance(model, BayesCommittee | BayesElm | TunedCommittee | GpArd | UserModel)


def model_corrections(model: Model, splitter: Splitter, training_rows: int) -> Iterator[str]:
    if _may_give_intervals(model) and np.isnan(splitter.dataset.inputs).any():
        yield "gaps widen intervals"
    if _calibrates_by_refits(model, splitter):
        yield "intervals are calibrated"
    if splitter.ordered and _holds_out_rows(model, training_rows):
        yield "validation rows come last"
    if _fixes_its_prior(model):
        yield "a given prior is kept"
