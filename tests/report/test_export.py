import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import BayesianRidge
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import elmbench
from elmbench.results.frames import export_frame, split_frames
from tests.helpers import run_here, write_data
from tests.report.made_up import made_up_run


def test_every_measure_can_be_worked_out_again_from_the_file_and_the_splits(tmp_path):
    data = pd.read_csv(write_data(tmp_path / "data.csv"))
    data["y"] = 100 + 30 * data["y"]
    data.loc[[3, 10], "a"] = np.nan
    data.to_csv(tmp_path / "data.csv", index=False)
    config = {"datasets": [{"path": tmp_path / "data.csv"}], "models": ["sklearn.linear_model:BayesianRidge"]}
    run = run_here(config | {"repetitions": 1, "save_predictions": True}, tmp_path / "out")

    (split,), row = split_frames(run), export_frame(run).iloc[0]
    assert set(range(1, 81)) - set(split["row"]) == {4, 11}
    train, test = (data.iloc[split["row"][split["split"] == side] - 1] for side in ("train", "test"))
    centre, unit = train.mean(), train.std(ddof=0)
    fit, new = (((part - centre) / unit).to_numpy() for part in (train, test))
    mean, std = BayesianRidge().fit(fit[:, :3], fit[:, 3]).predict(new[:, :3], return_std=True)
    original = mean * unit["y"] + centre["y"]
    expected = {
        "test_mae": mean_absolute_error(new[:, 3], mean),
        "test_rmse_original": root_mean_squared_error(test["y"], original),
        "test_r2": r2_score(test["y"], original),
        "coverage": np.mean(np.abs(mean - new[:, 3]) <= 1.96 * std),
        "interval_width": 3.92 * std.mean(),
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected, rel=1e-4)
    saved = elmbench.load_predictions(tmp_path / "out")
    assert saved["row"].tolist() == (test.index + 1).tolist()
    np.testing.assert_allclose(
        saved[["target", "prediction", "std"]].T, [test["y"], original, std * unit["y"]]
    )


def test_best_member_keeps_one_position_where_the_oracle_may_change(tmp_path):
    models = [{"model": ["best-member", "oracle-member"], "neurons": 8, "members": [1, 2, 12]}]
    models += [{"model": "elm", "neurons": 8}]
    rows = export_frame(run_here({"datasets": ["diabetes"], "models": models, "repetitions": 7}, tmp_path))
    errors = rows.fillna({"members": 1}).pivot(
        index="repetition", columns=["model", "members"], values="test_mae"
    )
    np.testing.assert_allclose(errors["best-member", 1], errors["elm", 1])
    assert errors["best-member"].median().is_monotonic_decreasing
    assert (errors["oracle-member", 12] <= errors["best-member", 12]).all()
    assert (errors["oracle-member", 12] < errors["best-member", 12]).any()


def test_folds_are_numbered_and_predictions_can_be_added_later(tmp_path):
    config = {"datasets": ["diabetes"], "models": ["ridge"], "repetitions": 2, "protocol": {"folds": 3}}
    rows = export_frame(run_here(config, tmp_path))
    assert (rows["repetition"].tolist(), rows["fold"].tolist()) == ([1, 2, 3, 4, 5, 6], [1, 2, 3] * 2)
    with pytest.raises(elmbench.ElmbenchError, match="save_predictions"):
        elmbench.load_predictions(tmp_path)
    run_here(config | {"save_predictions": True}, tmp_path)
    assert (elmbench.load_predictions(tmp_path)["row"].value_counts() == 2).sum() == 442


def test_a_parameter_cannot_take_the_place_of_a_column(tmp_path):
    class Clash:
        def __init__(self, model, test_mae):
            self.value = test_mae

        def fit(self, X, y):
            pass

        def predict(self, X):
            return np.full(len(X), self.value)

    models = [{"model": Clash, "params": {"model": "x", "test_mae": 0}}]
    row = export_frame(
        run_here({"datasets": ["diabetes"], "models": models, "repetitions": 1}, tmp_path)
    ).iloc[0]
    assert (row["model"], row["param_model"], row["param_test_mae"]) == ("Clash", "x", 0)
    assert row["test_mae"] > 0.5


def test_a_run_with_no_finished_task_says_that_it_has_no_splits():
    with pytest.raises(elmbench.ElmbenchError, match="holds no splits"):
        list(split_frames(made_up_run({"d": {"a": [None]}})))
