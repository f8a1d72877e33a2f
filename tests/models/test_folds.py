from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.models.baselines.standard import Boosting
from elmbench.models.evolved.e_elm import EvolutionaryElm
from elmbench.models.folds import training_folds, validation_rows
from elmbench.models.training import FoldRule
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.rules import Protocol
from tests.helpers import curved_trial, splitter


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


def test_a_models_inner_folds_keep_the_gap_of_the_horizon(tmp_path):
    pd.DataFrame({"t": range(80), "y": np.sin(np.arange(80))}).to_csv(tmp_path / "wave.csv", index=False)
    data = load_dataset(DataSpec(name="wave", path="wave.csv", time="t", lags=2, horizon=4), tmp_path)
    training = make_split(splitter(data, Protocol()), 1).training
    assert [held[0] - fit[-1] for fit, held in training_folds(training, 3)] == [4, 4, 4]
    fit, held = validation_rows(training, 0.3)
    assert held[0] - fit[-1] == 4


def test_boosting_stops_early_by_the_last_of_many_ordered_rows(monkeypatch):
    given = {}
    monkeypatch.setattr(HistGradientBoostingRegressor, "fit", lambda _, X, y, **more: given.update(more))
    Boosting().fit(ordered(11_000, y=np.arange(11_000.0)))
    assert len(given["y_val"]) == 1100 and given["y_val"].min() > 1.38
