import sys

import numpy as np
import pytest

from elmbench.models.catboost import CatBoost
from tests.helpers import curved_trial, evaluate


def test_it_is_catboost_with_its_own_defaults_and_writes_nothing(tmp_path, monkeypatch):
    catboost = pytest.importorskip("catboost", reason="the extra catboost is not installed")
    monkeypatch.chdir(tmp_path)
    trial = curved_trial(60, inputs=2)
    ours = evaluate(CatBoost(iterations=30), trial).test.mean
    assert not list(tmp_path.iterdir())
    seed = trial.training.streams.integer("model")
    peer = catboost.CatBoostRegressor(iterations=30, random_seed=seed, thread_count=1, verbose=False)
    expected = peer.fit(trial.training.x, trial.training.y).predict(trial.x_test)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "catboost", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install .*\[catboost\]"):
        CatBoost().warm_up()
