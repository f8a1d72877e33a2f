"""Wrong results that only some cells of a model had.

A new revision would make all of that model's records stale. A correction's name enters the keys of the cells
that it changes, and no others.
"""

from collections.abc import Iterator

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.models.base import Model
from elmbench.models.baselines import EARLY_STOPPING_ROWS, Boosting
from elmbench.models.committees.bayes import BayesCommittee
from elmbench.models.committees.lasso import LassoCommittee
from elmbench.models.evolved.searched import SearchedNetwork
from elmbench.numerics.scaling import ROUNDING
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.selection import Selected
from elmbench.protocol.splitters import Splitter

_SAMPLED_ROWS = 10_000


def _has_rounding_column(dataset: Dataset) -> bool:
    """Whether a column's middle value comes in forms that differ by rounding alone, as 0.3 and 0.1 + 0.2."""
    step = max(dataset.rows // _SAMPLED_ROWS, 1)
    for column in (*dataset.inputs.T, dataset.target):
        known = np.sort(column[::step][~np.isnan(column[::step])])
        middle = known[len(known) // 2] if known.size else 0.0
        if ((column != middle) & (np.abs(column - middle) <= ROUNDING * abs(middle))).any():
            return True
    return False


def _holds_out_rows(model: Model, rows: int) -> bool:
    if isinstance(model, Boosting):
        return rows > EARLY_STOPPING_ROWS
    return isinstance(model, Selected | LassoCommittee | SearchedNetwork) and not model.looks_at_test


def _fixes_its_prior(model: Model) -> bool:
    if isinstance(model, Selected):
        return any(map(_fixes_its_prior, model.candidates))
    if not isinstance(model, BayesCommittee) or not model.leave_one_out:
        return False
    return model.alpha is not None or isinstance(model.prior_mean, tuple)


def data_corrections(splitter: Splitter, scenario: Scenario) -> list[str]:
    """Those of every model's cell on these rows."""
    return ["rounding is not scaled up"] if _has_rounding_column(splitter.dataset) else []


def model_corrections(model: Model, ordered: bool, training_rows: int) -> Iterator[str]:
    if ordered and _holds_out_rows(model, training_rows):
        yield "validation rows come last"
    if _fixes_its_prior(model):
        yield "a given prior is kept"
