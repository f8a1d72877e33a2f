"""What `forecast` states of itself is measured on values that set neither its weights nor its widths."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.models.kalman.blend import Trials
from elmbench.models.kalman.cases import past_cases
from elmbench.models.kalman.correction import Learnt


def forecast(values, steps, **options):
    table = pd.DataFrame({"t": np.arange(len(values)), "y": values})
    return elmbench.forecast(table, steps, time="t", jobs=1, progress=False, **options)


def noisy(seed, growth=np.inf, count=220):
    return np.random.default_rng(seed).standard_normal(count) * np.exp(np.arange(count) / growth)


def held(found, later):
    return np.mean((found.table["low"] <= later) & (later <= found.table["high"]))


def test_the_stated_coverage_is_near_that_of_the_next_values_when_the_noise_grows():
    stated, true = [], []
    for values in (noisy(seed, 60) for seed in range(5)):
        found = forecast(values[:200], 20)
        stated.append(found.scores["coverage"])
        true.append(held(found, values[200:]))
    assert np.mean(stated) == pytest.approx(np.mean(true), abs=0.1) and np.mean(true) > 0.85


@pytest.mark.parametrize("model", ["auto", "naive"])
def test_the_stated_coverage_can_come_out_badly(model):
    values = noisy(0, count=200) * np.where(np.arange(200) < 176, 1, 10 ** ((np.arange(200) - 175) / 4))
    assert forecast(values, 5, model=model).scores["coverage"] < 0.85


@pytest.mark.parametrize("level", [0.7, 0.95])
@pytest.mark.parametrize("model", ["auto", "naive", "bayes-elm"])
def test_an_interval_has_the_gaussian_width_of_its_level(model, level):
    options = {"neurons": 3} if model == "bayes-elm" else {}
    found = forecast(noisy(1, count=450), 2, model=model, level=level, options=options)
    deviation = (found.backtest["prediction"] - found.backtest["actual"]).std()
    half_width = {0.7: 1.036, 0.95: 1.96}[level] * deviation
    np.testing.assert_allclose(found.table["high"] - found.table["low"], 2 * half_width, rtol=0.2)
    assert found.scores["coverage"] == pytest.approx(level, abs=0.07)


@pytest.mark.parametrize("model", ["auto", "ridge"])
def test_the_rivals_and_the_scores_are_those_of_their_definitions(model):
    values = pd.Series(noisy(2, count=90).cumsum() + 3 * (np.arange(90) % 4 == 0))
    found = forecast(values, 6, season=4, model=model)
    rows = found.backtest
    assert (rows["time"] - rows["cutoff"] == rows["step"]).all() and set(rows["step"]) == set(range(1, 7))
    expected = {
        "actual": values[rows["time"]],
        "naive": values[rows["cutoff"]],
        "seasonal_naive": values[rows["time"] - np.where(rows["step"] > 4, 8, 4)],
        "mean": values.expanding().mean()[rows["cutoff"]],
    }
    np.testing.assert_allclose(rows[list(expected)].T, list(expected.values()))
    errors = rows[["prediction", "naive", "seasonal_naive", "mean"]].sub(rows["actual"], axis=0).abs().mean()
    assert (found.scores["mae"], found.scores["naive_mae"]) == pytest.approx(
        (errors.iloc[0], errors[1:].min())
    )
    assert f"the last value missed by {errors['naive']:.4g}" in str(found)
    tested = rows.dropna()
    assert found.scores["coverage"] == tested["actual"].between(tested["low"], tested["high"]).mean()


@pytest.mark.parametrize(("model", "count"), [("kalman-committee", 300), ("ridge", 120)])
def test_later_values_change_nothing_of_an_earlier_forecast_in_the_backtest(model, count):
    values, cut = noisy(3, count=count) + 2 * np.sin(np.arange(count) / 2), count * 9 // 10
    changed = np.r_[values[:cut], 5 * values[cut:][::-1]]
    one, other = (forecast(own, 4, model=model).backtest.query(f"time < {cut}") for own in (values, changed))
    assert len(one) > 100
    columns = ["prediction", "low", "high"]
    np.testing.assert_allclose(one[columns], other[columns], atol=1e-3)


def test_a_corrector_that_is_right_only_in_the_last_stretch_is_not_credited_in_the_backtest():
    rng = np.random.default_rng(0)
    cases = past_cases([np.zeros(600)], 1, np.arange(1, 3), rng)
    cases, errors = cases.subset(cases.in_time_order()), rng.standard_normal(len(cases))
    last = cases.forward_divisions(600)[-1][1]
    guesses = np.zeros((2, len(cases)))
    guesses[1, last] = errors[last]
    rows, found = Learnt(None, [], Trials(cases, errors, guesses, 2), np.arange(len(cases)), 600).backtest()[
        -1
    ]
    assert list(rows) == list(last) and not found.mean.any()


def test_few_random_walks_are_said_to_beat_the_naive_forecast_and_a_season_is():
    walks = [forecast(100 + noisy(seed, count=60).cumsum(), 12, season=12) for seed in range(12)]
    assert sum(found.scores["useful"] for found in walks) <= 1
    assert all(("closer" in str(found)) == found.scores["useful"] for found in walks)
    steps = np.arange(60)
    assert forecast(steps + 9 * np.sin(steps * np.pi / 6) + noisy(0, count=60), 12, season=12).scores[
        "useful"
    ]


def test_the_stacked_committee_joins_where_a_known_input_acts_along_a_curve():
    rng = np.random.default_rng(0)
    heat = rng.uniform(-2, 2, 255)
    table = pd.DataFrame({"t": range(255), "heat": heat, "y": 20 + 3 * heat**2 + rng.normal(0, 0.5, 255)})
    options = {"time": "t", "future": table[250:].drop(columns="y"), "jobs": 1, "progress": False}
    auto = elmbench.forecast(table[:250], 2, options={"neurons": 20, "iterations": 4}, **options)
    alone = elmbench.forecast(table[:250], 2, model="kalman-committee", **options)
    assert "stacked-committee" in str(auto) and auto.scores["mae"] < 0.6 * alone.scores["mae"]
    np.testing.assert_allclose(auto.table["prediction"], table["y"][250:252], atol=2.5)
