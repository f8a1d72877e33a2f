"""The committee of Kalman filters, against a textbook filter and against series whose future is known."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import ConfigError
from elmbench.models.kalman.cases import Cases, past_cases
from elmbench.models.kalman.design import design
from elmbench.models.kalman.filtering import FilterBank
from elmbench.models.kalman.filters import Filters, draw_filters, looking_ahead
from elmbench.models.kalman.history import NEVER, History
from elmbench.models.kalman.loops import run_filters
from elmbench.results.frames import export_frame
from elmbench.seeds import Streams
from tests.helpers import run_here


def forecast(values, steps, freq="MS", start="2019-01-01", **options):
    table = pd.DataFrame({"when": pd.date_range(start, periods=len(values), freq=freq), "y": values})
    return elmbench.forecast(table, steps, model="kalman-committee", jobs=1, progress=False, **options).table


def textbook(filters, places, loads, values, horizon):
    """Return the mean and variance so many steps after the values, and the mean standardised innovation."""
    size = len(filters.prior)
    move, noise, rows = np.eye(size), np.zeros((size, size)), np.zeros((len(places), size))
    move[0, 1], move[2, 2], move[3, 3] = 1, filters.damping[0], filters.memory[0]
    move[0 if filters.feeds_level[0] else 3, 2] = 1
    noise[: len(filters.noise), : len(filters.noise)] = filters.noise[..., 0]
    np.add.at(rows, (np.arange(len(places))[:, None], places), loads)
    state, covariance, sizes = np.zeros(size), filters.prior[..., 0], []
    for row, value in zip(rows, [*values, *[np.nan] * horizon], strict=False):
        mean, variance = row @ state, row @ covariance @ row + filters.observation[0]
        if not np.isnan(value):
            gain = covariance @ row / variance
            state, covariance = state + gain * (value - mean), covariance - np.outer(gain, row @ covariance)
            sizes.append(abs(value - mean) / np.sqrt(variance))
        state, covariance = move @ state, move @ covariance @ move.T + noise
    return mean, variance, np.mean(sizes[1:])


@pytest.mark.parametrize("season", [1, 12, 24])
def test_each_filter_is_the_textbooks_with_gaps_and_inputs(season):
    rng = np.random.default_rng(season)
    values = np.where(np.arange(60) % 7 == 5, np.nan, rng.normal(size=60).cumsum())
    effects, places, loads = design(History(values, None, rng.integers(0, 3, (65, 2)) * 1.0), season, 65)
    drawn = draw_filters(6, season, effects, False, Streams((0,)))
    for at in range(6):
        one = Filters(*(np.ascontiguousarray(array[..., at : at + 1]) for array in drawn[:-1]), 0)
        series = values[None].copy(), np.array([60]), np.zeros(1)
        how = (places, loads), looking_ahead(one, 5), np.array([np.inf]), NEVER, False
        answers = run_filters(*series, one, *how, np.array([[0, 59, 1], [0, 59, 5]]))[0]
        for horizon, (mean, spread) in zip((1, 5), answers[:, :2], strict=True):
            expected, variance, size = textbook(one, places, loads, values, horizon)
            assert mean == pytest.approx(expected, abs=1e-6)
            assert spread == pytest.approx(1.25 * size * np.sqrt(variance), rel=1e-5)


def test_a_series_is_filtered_alike_alone_and_among_others_with_other_gaps():
    rng = np.random.default_rng(0)
    values = [50 + rng.normal(size=length).cumsum() for length in (40, 30, 40, 25)]
    values[2][[3, 20]] = np.nan
    bank, ones = FilterBank(16, 4, 0, 3, False, Streams((0,))), np.ones(4, np.intp)
    histories = list(map(History, values))
    (together,) = bank.forecast(histories, [Cases(np.arange(4)[::-1], 22 * ones, 3 * ones, ones)])
    lone = Cases(ones[:1] - 1, 22 * ones[:1], 3 * ones[:1], ones[:1])
    alone = [bank.forecast([one], [lone])[0].values(0)[0] for one in histories]
    np.testing.assert_allclose(together.values(0), alone[::-1], rtol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_no_case_is_judged_by_a_fit_that_knew_a_value_after_its_origin(seed):
    rng = np.random.default_rng(seed)
    values = [rng.normal(size=rng.integers(4, 80)) for _ in range(5)]
    cases = past_cases(values, 4, np.arange(1, rng.integers(2, 20)), rng)
    lengths = np.array([len(one) for one in values])[cases.series]
    assert (cases.step + cases.age == lengths - 1).all() and (cases.age >= 0).all()
    divisions = cases.forward_divisions(50)
    assert len(divisions) == 4
    for known, judged in divisions:
        assert (cases.step - lengths)[known].max(initial=-99) <= (cases.origin - lengths)[judged].min()


def test_smooth_growth_goes_on_compounding():
    assert forecast(1.1 ** np.arange(30), 6, "YS")["prediction"].iloc[-1] == pytest.approx(1.1**35, rel=0.1)


def test_an_intermittent_series_gets_its_mean_and_an_interval_that_holds_zero():
    rng = np.random.default_rng(0)
    table = pd.DataFrame((rng.random((120, 100)) < 0.3) * rng.integers(1, 6, (120, 100))).add_prefix("part ")
    found = elmbench.forecast(
        table.rename_axis("t"), 3, time="t", target=list(table), season=12, jobs=1
    ).table
    assert found["prediction"].mean() == pytest.approx(0.3 * 3, abs=0.08)  # the median is 0
    assert found["prediction"].std() < 0.35
    assert (found["low"] == 0).all() and (found["high"] > 3).all()


def test_a_series_that_was_always_zero_is_forecast_as_zero():
    assert not forecast(np.zeros(30), 3)[["prediction", "low", "high"]].any(axis=None)


def test_a_series_that_has_stopped_being_zero_is_followed():
    values = np.r_[np.zeros(30), 100 + 10 * np.arange(24)]
    assert forecast(values, 1)["prediction"].item() == pytest.approx(340, rel=0.06)


def test_a_leap_that_comes_back_each_december_is_forecast():
    values = np.random.default_rng(0).normal(20, 1, 35) + 200 * (np.arange(35) % 12 == 11)
    np.testing.assert_allclose(forecast(values, 2)["prediction"], [220, 20], rtol=0.15)


@pytest.mark.parametrize(
    ("dates", "comes_back"), [(["2021-12-24", "2022-12-24"], True), (["2021-09-03", "2022-12-24"], False)]
)
def test_a_leap_of_a_daily_series_is_forecast_if_it_came_on_one_date_twice(dates, comes_back):
    is_peak = pd.date_range("2021-01-01", periods=730).isin(pd.to_datetime(dates))
    found = forecast(np.random.default_rng(0).normal(100, 5, 730) + 400 * is_peak, 358, "D", "2021-01-01")
    assert found["prediction"].iloc[-1] == pytest.approx(500 if comes_back else 100, rel=0.15)
    assert found["prediction"].iloc[:-1].max() < 120


@pytest.mark.parametrize("day", [1, 15])
def test_a_day_of_the_month_is_learnt(day):
    days = pd.date_range("2022-01-01", f"2023-06-{day:02}")
    values = np.random.default_rng(0).normal(100, 3, len(days)) + 30 * (days.day == day)
    np.testing.assert_allclose(forecast(values[:-2], 2, "D", days[0])["prediction"], [100, 130], atol=6)


def test_an_hourly_series_has_other_days_at_the_weekend():
    hours = pd.date_range("2024-01-01", periods=24 * 27, freq="h")  # the last is a Saturday
    means = 100 + 50 * np.sin(np.pi * hours.hour.to_numpy() / 24) ** 2 * (hours.day_of_week < 5)
    found = forecast((means + np.random.default_rng(0).normal(0, 2, len(hours)))[:-48], 48, "h", hours[0])
    assert np.abs(found["prediction"] - means[-48:]).mean() < 2.5


def test_a_change_of_level_after_a_constant_leaves_the_intervals_finite():
    found = forecast(np.r_[np.full(30, 5.0), np.full(6, 50.0)], 12)
    assert found["high"].max() < 10_000 and found["prediction"].between(25, 75).all()


def test_in_a_study_it_keeps_the_season_across_a_gap_and_needs_lags(tmp_path):
    steps = np.arange(200)
    values = 50 + 10 * (steps % 7 == 2) + np.random.default_rng(0).normal(0, 1, 200)
    table = pd.DataFrame({"day": pd.date_range("2022-01-03", periods=200), "y": values})
    table.drop([60, 140, 170]).to_csv(tmp_path / "t.csv", index=False)
    data = {"path": str(tmp_path / "t.csv"), "time": "day", "lags": 2, "horizon": 3}
    config = {
        "datasets": [data],
        "models": ["kalman-committee"],
        "protocol": {"train": 0.75},
        "repetitions": 1,
    }
    scores = export_frame(run_here(config, tmp_path / "run"))
    assert scores["test_rmse_original"].item() < 1.25 and scores["coverage"].item() > 0.85
    with pytest.raises(ConfigError, match="has no lags"):
        run_here(config | {"datasets": ["diabetes"]}, tmp_path / "other")
