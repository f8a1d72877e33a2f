"""The card's figures come from rows that set neither weights nor widths, and so can come out badly."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import elmbench
from checks.later_rows import trial
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.results.records import Records
from tests.helpers import curved_data, run_here, write_data

QUICK = {"neurons": 30, "iterations": 5}


def fitted(table, model=None, **options):
    return elmbench.fit(table, model=model, options=options, jobs=1, progress=False)


def table_of(rows):
    x, y = curved_data(rows, 2, noise=0.3)
    return pd.DataFrame(x, columns=["a", "b"]).assign(y=y)


@pytest.mark.parametrize(
    ("model", "options"), [(None, QUICK), ("bayes-committee", {"members": 5, "neurons": 9})]
)
def test_the_coverage_is_poor_where_the_noise_leaps_beyond_all_that_was_known(model, options):
    table = table_of(200).assign(day=pd.date_range("2020-01-01", periods=200))
    table.loc[180:, "y"] += np.tile([-30, 30], 10)
    assert fitted(table[["day", "a", "b", "y"]], model, **options).scores["coverage"] < 0.9


def test_intervals_keep_up_with_noise_that_grows():
    draws = pd.DataFrame([trial("growing", seed) for seed in range(4)]).mean()
    assert draws["true"] > 0.85 and abs(draws["stated"] - draws["true"]) < 0.1


def test_the_card_prints_the_width_of_the_95_percent_interval():
    model = fitted(table := table_of(150), **QUICK)
    found = model.predict(table.assign(a=table["a"] + 0.01))
    printed = float(re.search(r"usually ([\d.]+) wide", str(model))[1])
    assert printed == pytest.approx((found["high"] - found["low"]).median(), rel=0.25)


def test_an_interval_holds_the_level_that_was_asked_for():
    table = table_of(1300)
    found, truth = fitted(table[:300], **QUICK).predict(table[300:], level=0.7), table["y"][300:]
    assert truth.between(found["low"], found["high"]).mean() == pytest.approx(0.7, abs=0.08)


def test_a_fitted_model_can_be_handed_to_another_process():
    model = fitted(table := table_of(40), **QUICK)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(table), model.predict(table))


def test_the_commonest_mistake_names_the_true_class_first():
    x = np.repeat([0.0, 1.0], 60)
    labels = np.r_[["cat"] * 48, ["fox"] * 12, ["dog"] * 60]
    assert "to take 'fox' for 'cat', on 12 rows" in str(
        fitted(pd.DataFrame({"x": x, "y": labels}), "logistic")
    )


def test_the_card_says_when_it_judged_on_a_part():
    assert "1,200 rows that it had not seen (a part of all 2,000)" in str(fitted(table_of(2000), "rvfl"))
    assert "a part" not in str(fitted(table_of(200), "rvfl"))


def test_with_select_it_fits_each_candidate_once_and_the_winner_again(monkeypatch):
    StackedCommittee().warm_up()
    sizes, fit = [], StackedCommittee.fit
    monkeypatch.setattr(
        StackedCommittee, "fit", lambda self, rows: sizes.append(len(rows.y)) or fit(self, rows)
    )
    model = fitted(table_of(60), neurons=[10, 20], iterations=2, select="validation")
    assert sizes == [42, 42, 60] and model.scores["r2"] > 0.5 and min(model.importance.values()) > 0


def test_importance_is_that_of_the_saved_blend():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(1300, 3))
    table = pd.DataFrame(x, columns=list("abc")).assign(y=3 * x[:, 0] + (x[:, 1] > 0.5))
    model, new = fitted(table[:300], **QUICK), table[300:]
    shuffled = (model.predict(new.assign(**{name: rng.permutation(new[name])})) for name in "abc")
    rises = np.array([np.mean((one["prediction"].to_numpy() - new["y"]) ** 2) for one in shuffled])
    np.testing.assert_allclose(list(model.importance.values()), rises / rises.sum(), atol=0.07)


@pytest.mark.parametrize("with_lags", [False, True])
def test_a_record_has_importance_with_select_and_with_lags(tmp_path, with_lags):
    data = pd.read_csv(path := write_data(tmp_path / "data.csv"))
    data.assign(t=range(len(data))).to_csv(path, index=False)
    entry = {"path": path, "target": "y"} | ({"time": "t", "lags": 2} if with_lags else {})
    grid = {"neurons": 10} if with_lags else {"neurons": [10, 20], "select": "validation"}
    models = [{"model": "stacked-committee", "iterations": 2, **grid}]
    run = run_here({"datasets": [entry], "models": models, "repetitions": 1}, tmp_path / "out")
    shares = Records.read(tmp_path / "out").entry(run.manifest.cells[0].key, 1)["importance"]
    assert sum(shares) == pytest.approx(1, abs=0.01) and np.argmax(shares) in (0, 2)
