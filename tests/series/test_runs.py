"""Forecasting in runs and in `forecast`: nothing sees the future, and the scores are right."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import elmbench
from elmbench.errors import ConfigError
from elmbench.report.compare.statistics import diebold_mariano
from elmbench.results.frames import export_frame, prediction_frames, split_frames
from tests.helpers import cli, compared, read_csv, run_here

DAYS = pd.date_range("2022-01-03", periods=160)
FAMILIES = [
    "naive",
    "seasonal-naive",
    "ridge",
    {"model": "rvfl", "C": [0.1, 10], "select": "cv", "lag_form": ["changes", "levels"]},
    {"model": "kernel-elm", "C": [1, 10], "select": "validation"},
    {"model": ["bayes-committee", "lasso-committee"], "neurons": 8, "members": 4},
    {"model": "e-elm", "population": 4, "generations": 2},
    {"model": "tuned-committee", "neurons": 20, "members": 1, "iterations": 2},
    {"model": "stacked-committee", "neurons": 20, "iterations": 2},
    {"model": "kalman-committee", "filters": 8},
    {"model": "sklearn.tree:DecisionTreeRegressor"},
]


def sales(seed=0, days=160):
    steps = np.arange(days)
    return (
        50
        + 0.2 * steps
        + 6 * np.sin(2 * np.pi * steps / 7)
        + np.random.default_rng(seed).standard_normal(days)
    )


def written(tmp_path, values, name="sales.csv"):
    days = pd.date_range(DAYS[0], periods=len(values))
    pd.DataFrame({"day": days, "sales": values}).to_csv(tmp_path / name, index=False)
    return str(tmp_path / name)


def config_of(path, models, protocol=None, **keys):
    data = {"path": path, "time": "day", "lags": 7} | keys
    return {
        "datasets": [data],
        "models": models,
        "protocol": {"train": 0.75} | (protocol or {}),
        "repetitions": 1,
    }


@pytest.mark.parametrize("seed", range(3))
def test_changing_every_value_after_an_origin_changes_no_forecast_made_there(tmp_path, seed):
    rng, values = np.random.default_rng(seed), sales(seed)
    origin, horizon = int(rng.integers(80, 140)), int(rng.integers(1, 6))
    changed = np.where(np.arange(1, 161) > origin, rng.uniform(-500, 500, 160), values)
    found = []
    for at, own in enumerate((values, changed)):
        config = config_of(written(tmp_path, own), FAMILIES, {"train": origin + horizon - 1}, horizon=horizon)
        rows = pd.concat(prediction_frames(run_here(config, tmp_path / f"run{at}")))
        found.append(rows.loc[rows["row"] == origin + horizon, ["prediction", "std"]].to_numpy())
    assert len(found[0]) == 13
    np.testing.assert_array_equal(*found)


def test_the_naive_forecasts_and_mase_are_those_of_their_definitions(tmp_path):
    values = sales()
    config = config_of(written(tmp_path, values), ["naive", "seasonal-naive"], horizon=[1, 9])
    run_here(config, tmp_path / "run")
    scores = export_frame(run_here(config | {"metrics": ["mase"]}, tmp_path / "run")).set_index(
        ["dataset", "model"]
    )
    series = pd.Series(values)
    for name, back, seasonal in (("sales:h1", 1, 7), ("sales:h9", 9, 14)):
        error, scale = series.diff(back).abs()[120:].mean(), series.diff(7).abs()[:120].mean()
        assert scores.loc[(name, "naive"), "test_mae_original"] == pytest.approx(error)
        assert scores.loc[(name, "naive"), "test_mase"] == pytest.approx(error / scale)
        assert scores.loc[(name, "seasonal-naive"), "test_mae_original"] == pytest.approx(
            series.diff(seasonal).abs()[120:].mean()
        )


def test_origins_follow_one_another_and_are_compared_by_diebold_and_mariano(tmp_path):
    run = run_here(
        config_of(written(tmp_path, sales()), ["naive", "ridge"], {"origins": 5}, horizon=3), tmp_path / "run"
    )
    for number, rows in enumerate(split_frames(run)):
        test, train = (rows.loc[rows["split"] == side, "row"] for side in ("test", "train"))
        assert list(test) == list(range(121 + 8 * number, 129 + 8 * number)) and train.max() == test.min() - 3
    naive, ridge = (cell.scores("test_mae") for cell in run.cells)
    assert compared(run).pairs["p"].iloc[0] == pytest.approx(diebold_mariano(ridge - naive, 2).p)
    assert (
        "Diebold"
        in cli("compare", tmp_path / "run", *["--all"] * ("--all" in cli("compare", "--help").stdout)).stdout
    )


def test_diebold_and_mariano_is_the_t_test_one_step_ahead_and_keeps_its_level_further():
    rng = np.random.default_rng(0)
    plain = rng.standard_normal(30)
    assert diebold_mariano(plain, 1).p == pytest.approx(stats.ttest_1samp(plain, 0).pvalue)
    overlapping = [np.convolve(rng.standard_normal(100), np.ones(3), "valid") for _ in range(400)]
    assert np.mean([diebold_mariano(one, 3).p < 0.05 for one in overlapping]) < 0.09
    assert np.mean([diebold_mariano(one, 1).p < 0.05 for one in overlapping]) > 0.15


def test_on_a_random_walk_the_stacked_committee_is_near_the_naive_forecast(tmp_path):
    walk = np.random.default_rng(0).standard_normal(400).cumsum()
    scores = export_frame(
        run_here(config_of(written(tmp_path, walk), ["naive", "stacked-committee"]), tmp_path / "run")
    )
    assert scores["test_rmse"][1] < 1.1 * scores["test_rmse"][0]
    assert scores["coverage"][1] > 0.9


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"models": [{"model": "rvfl", "C": [1, 2], "select": "loo"}]}, "later ones. Use select: cv"),
        ({"protocol": {"outliers": 0.1}}, "has lags, and outliers"),
        ({"protocol": {"scale_on": "all"}}, "later ones"),
        ({"datasets": ["diabetes"]}, "diabetes has no lags"),
    ],
)
def test_what_would_see_the_future_or_needs_lags_is_refused(tmp_path, keys, message):
    with pytest.raises(ConfigError, match=message):
        run_here(config_of(written(tmp_path, sales()), ["naive"]) | keys, tmp_path / "run")


def test_a_study_of_a_series_is_drawn_bundled_and_rerun(tmp_path):
    values = (
        pd.Series(sales(), DAYS.strftime("%d/%m/%Y"))
        .drop(DAYS[30].strftime("%d/%m/%Y"))
        .sample(frac=1, random_state=0)
    )
    values.rename("sales").rename_axis("day").to_csv(tmp_path / "sales.csv")
    (tmp_path / "s.yaml").write_text(
        "datasets: [{path: sales.csv, time: day, lags: 3, horizon: [1, 2]}]\n"
        "models: [naive, ridge]\nprotocol: {origins: 2}\n"
    )
    cli("run", "s.yaml", "--out", "run", "--jobs", 1, cwd=tmp_path)
    cli("report", "run", "--out", "page", cwd=tmp_path)
    assert (tmp_path / "page" / "forecasts-sales_h2.png").exists()
    cli("bundle", "run", "--out", "run.zip", cwd=tmp_path)
    assert "agree" in cli("rerun", "run.zip", "--jobs", 1, cwd=tmp_path).stdout


def test_forecast_continues_a_trend_and_a_season_and_says_how_it_did(tmp_path):
    values = sales(days=167)
    pd.DataFrame({"shop": "north", "day": DAYS, "sales": values[:160]}).to_csv(
        tmp_path / "sales.csv", index=False
    )
    done = cli("forecast", "sales.csv", "--steps", 7, "--plot", "f.png", cwd=tmp_path)
    found = read_csv(done.stdout)
    assert list(found) == ["time", "prediction", "low", "high"]
    assert list(found["time"]) == list(pd.date_range("2022-06-12", periods=7).astype(str))
    assert np.abs(found["prediction"] - values[160:]).mean() < 2  # two deviations of the noise
    assert ((found["low"] < values[160:]) & (values[160:] < found["high"])).sum() >= 6
    assert "'shop'" in done.stderr and "closer" in done.stderr and (tmp_path / "f.png").exists()


def test_forecast_finds_no_skill_in_noise(tmp_path):
    written(tmp_path, np.random.default_rng(0).normal(10, 3, 150))
    done = cli("forecast", "sales.csv", "--steps", 2, "--model", "ridge", cwd=tmp_path)
    assert "no better than a naive forecast" in done.stderr


@pytest.mark.parametrize(
    ("rows", "left", "words"),
    [([100], 159, "line 102: 9000 .* gap"), ([159], 160, "line 161: 9000 .* doubtful")],
)
def test_a_wild_value_is_named_and_left_out_unless_it_ends_the_series(tmp_path, rows, left, words):
    values = sales()
    values[rows] = 9000
    written(tmp_path, values)
    done = cli("forecast", "sales.csv", "--steps", 1, "--model", "naive", cwd=tmp_path)
    assert re.search(words, done.stderr) and f"from {left} values" in done.stderr


def test_forecast_names_a_gap_and_follows_a_new_level(tmp_path):
    table = pd.DataFrame({"day": DAYS, "sales": sales() + 300 * (np.arange(160) >= 157)})
    table.drop([40, 41]).to_csv(tmp_path / "sales.csv", index=False)
    done = cli("forecast", "sales.csv", "--steps", 4, "--set", "iterations=2", cwd=tmp_path)
    assert "line 42: the series skips 2 steps" in done.stderr
    assert (read_csv(done.stdout)["high"] > 350).all()


def test_new_rows_in_another_zone_are_warned_of(tmp_path, caplog):
    times = pd.date_range("2024-01-01", periods=60, freq="h", tz="Europe/Berlin")
    table = pd.DataFrame({"when": times, "y": np.sin(times.hour)})
    model = elmbench.fit(table, model="ridge", progress=False)
    model.predict(table)
    assert "UTC" not in caplog.text
    model.predict(table.assign(when=times.tz_convert("UTC")))
    assert "is in UTC+0, and was in UTC+1" in caplog.text


def test_a_wild_target_does_not_make_dated_noise_look_useful():
    table = pd.DataFrame({"day": DAYS, "y": np.random.default_rng(0).normal(50, 1, 160)})
    table.loc[20, "y"] *= 100
    assert "of no use" in str(elmbench.fit(table, options={"iterations": 2}, jobs=1, progress=False))


def test_forecast_of_a_constant_series_and_by_a_model_without_intervals(tmp_path):
    written(tmp_path, np.full(40, 3.5), "flat.csv")
    found = read_csv(cli("forecast", "flat.csv", "--steps", 2, cwd=tmp_path).stdout)
    np.testing.assert_allclose(found[["prediction", "low", "high"]], 3.5)
    written(tmp_path, sales())
    command = ["forecast", "sales.csv", "--steps", 2, "--model", "ridge", "--out", "f.csv"]
    cli(*command, cwd=tmp_path)
    assert (np.diff(pd.read_csv(tmp_path / "f.csv")[["low", "prediction", "high"]]) > 1).all()
    assert "--force" in cli(*command, cwd=tmp_path, status=2).stderr


def test_fit_learns_the_hour_and_the_weekday_from_a_column_of_dates(tmp_path):
    times = pd.date_range("2024-03-04", periods=500, freq="h")
    cars = (
        300
        + 200 * np.sin(np.pi * times.hour / 24) * (times.day_of_week < 5)
        + np.random.default_rng(0).normal(0, 8, 500)
    )
    table = pd.DataFrame({"time": times.strftime("%d/%m/%Y %H:%M"), "cars": cars})
    table[:400].to_csv(tmp_path / "old.csv", index=False)
    table[400:].to_csv(tmp_path / "new.csv", index=False)
    cli("fit", "old.csv", "--out", "m.elm", cwd=tmp_path)
    found = read_csv(cli("predict", "m.elm", "new.csv", cwd=tmp_path).stdout)
    assert np.var(found["prediction"] - cars[400:]) < 0.05 * np.var(cars[400:].to_numpy())


def test_intervals_hold_on_later_rows_whose_inputs_have_drifted(shared_datasets, tmp_path):
    protocol = {"train": 0.7, "shuffle": False}
    config = {"datasets": ["stock"], "models": ["stacked-committee"], "protocol": protocol, "repetitions": 1}
    assert export_frame(run_here(config, tmp_path))["coverage"].item() >= 0.85
