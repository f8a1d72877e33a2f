"""Inputs on which a plain reading of the protocol would give wrong numbers, or give them in silence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import median_absolute_error, r2_score, root_mean_squared_error

import elmbench
from elmbench import CommitteeRegressor, ELMRegressor
from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.report.tables.layouts import run_tables
from elmbench.results.frames import export_frame, summary_frame
from elmbench.results.run import one_run
from elmbench.runner.coordinator import RunOptions, plan_experiment
from tests.helpers import compared, curved_data, run_here, write_data


def table(folder, name="d.csv", rows=60, **columns):
    x, y = curved_data(rows, 2)
    pd.DataFrame({"a": x[:, 0], "b": x[:, 1], **columns, "y": y}).to_csv(folder / name, index=False)
    return {"path": folder / name}


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
def test_a_column_that_differs_by_rounding_is_a_constant(tmp_path, scale, size):
    control = size * np.where(np.arange(60) < 55, 0.3, 0.3 if size > 1 else 0.5)
    rounded = np.where(np.arange(60) % 3, control, np.nextafter(control, np.inf))
    datasets = [table(tmp_path, dose=rounded), table(tmp_path, "control.csv", dose=control)]
    models = ["ridge"] if scale == "none" else ["ridge", {"model": "elm", "neurons": 5, "direct_links": True}]
    config = {"datasets": datasets, "models": models, "protocol": {"shuffle": False, "scale": scale}}
    run = run_here(config | {"repetitions": 1}, tmp_path / "out")
    ours, expected = run.rows["test_mae"].to_numpy().reshape(2, -1)
    np.testing.assert_allclose(ours, expected, rtol=1e-9)


def test_estimators_do_not_scale_up_rounding_either():
    x, y = curved_data()
    rounded, control = np.c_[x, np.where(y > 0, 0.3, 0.1 + 0.2)], np.c_[x, np.full(len(y), 0.3)]
    ours, expected = (ELMRegressor(9, random_state=0).fit(v, y).predict(control) for v in (rounded, control))
    np.testing.assert_allclose(ours, expected)


@pytest.mark.parametrize("folds", [24, 9])
def test_small_folds_are_pooled_over_their_round(tmp_path, folds):
    models = [{"model": "bayes-elm", "neurons": [4, 8]}]
    config = {"datasets": [table(tmp_path, rows=24)], "models": models, "protocol": {"folds": folds}}
    run = run_here(config | {"repetitions": 2, "metrics": ["medae"]}, tmp_path / "out")
    rounds = (
        elmbench.load_predictions(run.path)
        .query("neurons == 4")
        .assign(round=lambda f: f["repetition"] > folds)
    )
    found = summary_frame({".": run}).iloc[0]

    def expected(score):
        return pytest.approx(
            np.mean([score(part["target"], part["prediction"]) for _, part in rounds.groupby("round")])
        )

    assert found["test_rmse_original_mean"] == expected(root_mean_squared_error)
    assert found["test_r2_mean"] == expected(r2_score)
    assert found["test_medae_mean"] == expected(median_absolute_error)
    covered = (rounds["target"] - rounds["prediction"]).abs() <= 1.959964 * rounds["std"]
    assert found["coverage_median"] == pytest.approx(covered.mean())
    assert "scored together" in run_tables(run)[0].notes[-1]
    by_r2 = compared(run, "r2")
    assert by_r2.pairs["difference"].notna().all() and by_r2.pairs["p"].isna().all()
    assert "too small" in by_r2.cautions[0] and "failed" not in " ".join(by_r2.cautions)
    assert compared(run, "mae").pairs["p"].notna().all()


class Seer:
    """Fails if it is asked about a new row that precedes one that it was fitted to."""

    def __init__(self, unused=0):
        pass

    def fit(self, X, y):
        self.times = X[:, 2]

    def predict(self, X):
        assert (np.setdiff1d(X[:, 2], self.times) > self.times.max()).all()
        return np.zeros(len(X))


@pytest.mark.parametrize(
    "select", [{"select": "validation"}, {"select": "cv"}, {"select": "cv", "select_rows": 12}]
)
def test_unshuffled_rows_are_validated_on_later_ones(tmp_path, select):
    config = {
        "datasets": [table(tmp_path, time=range(60))],
        "models": [{"model": Seer, "unused": [0, 1]} | select],
    }
    assert list(
        run_here(config | {"protocol": {"shuffle": False}, "repetitions": 1}, tmp_path / "a").rows["error"]
    ) == [""]


def test_a_given_alpha_is_kept_on_noise():
    for seed in range(10):
        x, y = np.random.default_rng(seed).standard_normal((2, 40))
        fitted = CommitteeRegressor(3, 10, alpha=2.0, leave_one_out=True, random_state=seed).fit(
            x[:, None], y
        )
        assert fitted.alpha_ == 2.0


def test_a_far_test_value_is_named_by_line_and_column(tmp_path, caplog):
    config = {"datasets": [table(tmp_path, dose=[*range(57), 1e9, 58, 59])], "models": ["elm"]}
    plan_experiment(load_experiment(config | {"protocol": {"shuffle": False}}), tmp_path, RunOptions())
    assert len(caplog.messages) == 1 and "d.csv, line 59: 'dose' is 1e+09" in caplog.text


def test_set_says_which_of_two_keys_it_changed(caplog):
    experiment = load_experiment(
        {"datasets": ["diabetes"], "models": ["elm", "lasso-committee"]}, {"folds": 3}
    )
    assert (experiment.protocol.folds, experiment.variants[1].model.folds) == (3, 5)
    assert "changes protocol.folds, not models.1.folds" in caplog.text


def test_a_fraction_for_a_count_asks_for_an_integer():
    with pytest.raises(ConfigError, match="repetitions should be an integer"):
        load_experiment({"datasets": ["diabetes"], "models": ["elm"], "repetitions": 1.5})


def test_another_study_in_the_same_folder_keeps_the_earlier_one(tmp_path, caplog):
    def run(seed):
        data = {"path": write_data(tmp_path / "data.csv", seed=seed)}
        return run_here({"datasets": [data], "models": ["elm"], "repetitions": 1}, tmp_path / "out")

    first = export_frame(run(0))
    run(0)
    assert not caplog.text
    assert not export_frame(run(1)).equals(first)
    assert "shares no cell" in caplog.text and "run-1.json" in caplog.text
    assert export_frame(one_run(tmp_path / "out" / "run-1.json")).equals(first)
    assert elmbench.load_results(tmp_path / "out" / "run-1.json").equals(first)
