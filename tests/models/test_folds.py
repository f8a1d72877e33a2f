from dataclasses import replace

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from elmbench.models.baselines.standard import Boosting
from elmbench.models.evolved.e_elm import EvolutionaryElm
from elmbench.models.folds import training_folds
from elmbench.models.training import FoldRule
from tests.helpers import curved_trial


def ordered(rows, groups=None, **changes):
    return replace(curved_trial(rows).training, folds=FoldRule(groups, ordered=True), **changes)


def test_a_search_on_ordered_rows_is_scored_on_the_last():
    training = ordered(100)
    np.testing.assert_array_equal(EvolutionaryElm().held_out_rows(training).y_score, training.y[70:])


def test_ordered_folds_look_forwards_and_keep_groups_whole():
    divisions = training_folds(ordered(60, groups=np.arange(60) // 10), 2)
    assert [(list(fit), list(score)) for fit, score in divisions] == [
        (list(range(start)), list(range(start, start + 20))) for start in (20, 40)
    ]


def test_boosting_stops_early_by_the_last_of_many_ordered_rows(monkeypatch):
    given = {}
    monkeypatch.setattr(HistGradientBoostingRegressor, "fit", lambda _, X, y, **more: given.update(more))
    Boosting().fit(ordered(11_000, y=np.arange(11_000.0)))
    assert len(given["y_val"]) == 1100 and given["y_val"].min() > 1.38
