"""The card names a column by which the model recognises rows, or which gives the target away."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error

import elmbench
from elmbench.fitting.fit import Fit
from tests.helpers import cli
from tests.saved.tables import fitted, plain, visits


def with_text_ids(table):
    return table.assign(id="P" + table["id"].astype(str))


def as_classes(table):
    return table.assign(y=np.where(table["y"] > table["y"].median(), "high", "low"))


def card_of(folder, *options):
    return cli("fit", "t.csv", "--model", "ridge", "--out", "m.elm", "--jobs", 1, *options, cwd=folder).stdout


def advice_in(line):
    return shlex.split(re.search(r"\((--.*)\)", line)[1])


@pytest.mark.parametrize("seed", range(2))
def test_the_score_on_unseen_values_is_that_on_new_patients(seed):
    model = fitted(with_text_ids(visits(seed, 90, 4)))
    new = with_text_ids(visits(9, 1000, 1, first=100))
    real = root_mean_squared_error(new["y"], model.predict(new)["prediction"])
    assert list(model.unseen) == ["id"] and model.gives_away == []
    assert model.unseen["id"]["rmse"] == pytest.approx(real, rel=0.2) and model.scores["rmse"] < 0.6 * real


def test_a_number_that_fixes_the_class_is_recognised_and_is_no_leak():
    table = as_classes(visits(0, effect=30))
    model = fitted(table, "random-forest", {"n_estimators": 10})
    assert model.scores["accuracy"] > 0.9 > 0.7 > model.unseen["id"]["accuracy"] and model.gives_away == []
    linear = fitted(table, "logistic")
    assert (linear.unseen, linear.gives_away) == ({}, [])


@pytest.mark.parametrize("dated", [False, True])
def test_the_first_lines_give_both_figures_and_advice_that_works(tmp_path, dated):
    table = with_text_ids(visits(0)).sample(frac=1, random_state=0)
    if dated:
        table.insert(0, "day", pd.date_range("2020-01-01", periods=len(table)))
    table.to_csv(tmp_path / "t.csv", index=False)
    first, second = card_of(tmp_path).splitlines()[:2]
    model = elmbench.load_model(tmp_path / "m.elm", trust=True)
    assert f"RMSE {model.scores['rmse']:.3g}" in first and f"RMSE {model.unseen['id']['rmse']:.3g}" in second
    grouped = json.loads(card_of(tmp_path, "--json", *advice_in(second)))
    assert grouped["unseen"] == {} and grouped["scores"]["rmse"] > 1.3 * model.scores["rmse"]


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_tables_get_no_doubt_and_cost_no_refit(seed, monkeypatch):
    fits, fit = [], Fit.of.__func__
    monkeypatch.setattr(Fit, "of", classmethod(lambda *given, **keys: fits.append(1) or fit(*given, **keys)))
    for table in (plain(seed), as_classes(plain(seed)), with_text_ids(visits(seed, effect=0))):
        model = fitted(table, "kernel-elm")
        assert (model.unseen, model.gives_away) == ({}, [])
    assert len(fits) == 3


LEAKS = {
    "text": lambda left, rng: np.where(left, rng.choice(["price", "moved"], len(left)), None),
    "gaps": lambda left, rng: np.where(left, rng.standard_normal(len(left)), np.nan),
    "zeros": lambda left, rng: np.where(left, rng.integers(1, 60, len(left)), 0),
    "dates": lambda left, rng: pd.Series(pd.date_range("2020-01-01", periods=len(left))).where(left),
}


@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_that_is_filled_after_the_event_is_named(kind):
    table = plain(0)
    left = (table.pop("y") > 1.2).to_numpy()
    model = fitted(table.assign(after=LEAKS[kind](left, np.random.default_rng(0)), left=left), "logistic")
    assert model.gives_away == ["after"] and model.unseen == {}


@pytest.mark.parametrize("shape", [np.positive, np.square])
@pytest.mark.parametrize(("share", "named"), [(0.96, ["x"]), (0.85, [])])
def test_a_number_gives_the_target_away_from_nine_tenths_on(shape, share, named):
    rng = np.random.default_rng(0)
    signal = shape(x := rng.uniform(-1, 1, 500))
    y = signal + signal.std() * np.sqrt(1 / share - 1) * rng.standard_normal(500)
    assert fitted(pd.DataFrame({"x": x, "other": rng.permutation(x), "y": y})).gives_away == named


def test_the_score_without_a_leak_is_what_the_advice_gives(tmp_path):
    table = plain(0)
    table.insert(1, "the bill", 3 * table["y"].round(1))
    table.to_csv(tmp_path / "t.csv", index=False)
    second = card_of(tmp_path).splitlines()[1]
    dropped = json.loads(card_of(tmp_path, "--json", *advice_in(second)))
    assert second.startswith("'the bill' alone") and "not known beforehand, that is a leak" in second
    assert f"RMSE {dropped['scores']['rmse']:.3g}" in second and dropped["gives_away"] == []


def test_the_json_and_the_model_say_the_same(tmp_path):
    table = plain(0, 80)
    table.insert(0, "name", [f"Person {row}" for row in range(80)])
    table.to_csv(tmp_path / "t.csv", index=False)
    printed, model = json.loads(card_of(tmp_path, "--json")), elmbench.load_model(tmp_path / "m.elm", True)
    for key in ("useful", "left_out", "gives_away", "unseen", "scores"):
        assert printed[key] == getattr(model, key)
    assert list(model.left_out) == ["name"] and "'name' is left out" in str(model)


def test_a_weak_model_that_owes_all_to_the_patient_is_doubted_too():
    table = with_text_ids(visits(0, 80, 8, effect=0.4)).assign(lab=np.random.default_rng(1).random(640))
    model = fitted(table)
    assert model.scores["r2"] < 1 / 3 and model.unseen["id"]["r2"] < 0.05
    assert model.importance["id"] > 0.9 > 0.1 > model.importance["age"]
