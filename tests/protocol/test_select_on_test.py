"""`select: test`, against the best cell of a plain grid."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.bundles.rerun import rerun
from elmbench.errors import ConfigError, ElmbenchError
from elmbench.experiment.load import load_experiment
from elmbench.report.tables.files import table_files
from elmbench.results.frames import export_frame
from elmbench.results.packing import unpack_floats
from elmbench.runner.coordinator import RunOptions
from tests.helpers import curved_data, run_here

NETWORK = {"model": "rvfl", "neurons": [2, 10, 25], "C": [0.01, 1, 1000], "activation": ["tanh", "sine"]}
NEIGHBOURS = {"model": "sklearn.neighbors:KNeighborsClassifier", "n_neighbors": [1, 3, 15]}


@pytest.fixture
def entries(tmp_path):
    x, y = curved_data(90, 3, noise=0.7)
    table = pd.DataFrame(x, columns=["a", "b", "c"])
    table.assign(y=y).to_csv(tmp_path / "numbers.csv", index=False)
    table.assign(y=np.where(y > 0.6, "rare", "usual")).to_csv(tmp_path / "classes.csv", index=False)
    table.assign(t=range(90), y=np.cumsum(y)).to_csv(tmp_path / "series.csv", index=False)
    found = {name: {"path": str(tmp_path / f"{name}.csv")} for name in ("numbers", "classes", "series")}
    return found | {"series": found["series"] | {"time": "t", "lags": 3, "horizon": 2}}


def config(entry, model, metric="accuracy", repetitions=3, **protocol):
    keys = {"repetitions": repetitions, "protocol": protocol, "metrics": [metric]}
    return keys | {"datasets": [entry], "models": [model]}


def assert_is_the_best_of(tuned, plain, metric):
    sign, measure = plain.metric(metric).sign, f"test_{metric}"
    means = sign * plain.statistics(measure, "mean")
    (cell,) = tuned.cells
    assert len(set(means)) > 1
    assert sign * cell.statistic(measure, "mean") == pytest.approx(means.min(), abs=1e-9)
    point = cell.recorded("selected")[0]
    assert cell.recorded("selected") == [point] * cell.repetitions
    (same,) = (one for one in plain.cells if point.items() <= one.options.items())
    for column in plain.score_columns:
        np.testing.assert_allclose(cell.scores(column), same.scores(column), atol=1e-8)


@pytest.mark.parametrize(
    ("data", "model", "metric", "protocol"),
    [
        ("classes", NETWORK, "accuracy", {"folds": 4, "contiguous": True, "repetitions": 1}),
        ("classes", NETWORK | {"class_weight": "balanced"}, "accuracy", {}),
        ("classes", NETWORK | {"model": "if-rvfl", "activation": "tanh", "sigma": [1, 9]}, "gmean", {}),
        ("classes", NETWORK | {"model": "nf-rvfl", "activation": "tanh", "rules": [2, 5]}, "f1_positive", {}),
        ("classes", {"model": "kernel-elm", "C": [0.1, 100], "gamma": [0.1, 3]}, "log_loss", {}),
        ("classes", {"model": "ed-rvfl", "layers": 2, "neurons": [3, 20], "C": [0.1, 100]}, "accuracy", {}),
        ("classes", NEIGHBOURS, "accuracy", {}),
        ("numbers", NETWORK, "rmse", {}),
        ("numbers", {"model": "elm", "neurons": [2, 8, 30]}, "rmse", {"folds": 20, "repetitions": 1}),
        ("numbers", {"model": "mean-committee", "members": [2, 5], "neurons": [3, 9]}, "mae", {}),
        ("series", NETWORK, "mase", {"origins": 3}),
        ("series", {"model": "esn", "neurons": [3, 20], "C": [0.01, 10]}, "rmse", {"origins": 3}),
    ],
)
def test_it_is_the_best_cell_of_the_plain_grid(entries, tmp_path, data, model, metric, protocol):
    by = {} if metric in ("accuracy", "rmse") else {"select_by": metric}
    plain = run_here(config(entries[data], model, metric, **protocol), tmp_path / "plain")
    tuned = config(entries[data], model | {"select": "test"} | by, metric, **protocol)
    assert_is_the_best_of(run_here(tuned, tmp_path / "tuned"), plain, metric)


def test_it_is_chosen_again_over_other_repetitions_and_no_grid_is_scored_twice(entries, tmp_path):
    def lines():
        return len((tmp_path / "tuned" / "records.jsonl").read_text().splitlines())

    tuned = NETWORK | {"select": "test"}
    for repetitions, written in ((2, 2 + 2), (2, 4), (5, 4 + 3 + 5), (1, 12 + 1)):
        plain = run_here(config(entries["classes"], NETWORK, repetitions=repetitions), tmp_path / "plain")
        run = run_here(config(entries["classes"], tuned, repetitions=repetitions), tmp_path / "tuned")
        assert_is_the_best_of(run, plain, "accuracy")
        assert lines() == written
    assert not list((tmp_path / "tuned").glob("run-*.json"))
    run_here(config(entries["classes"], tuned, repetitions=1), tmp_path / "tuned", recompute=["rvfl"])
    assert lines() == 13 + 3  # what is discarded, the grid, and the point


def test_a_list_gives_a_cell_for_each_tuning_and_only_one_is_marked(entries, tmp_path):
    run = run_here(config(entries["classes"], NETWORK | {"select": ["cv", "test"]}), tmp_path / "out")
    assert [(cell.name(), cell.looks_at_test) for cell in run.cells] == [
        ("rvfl (select=cv)", False),
        ("rvfl (select=test)", True),
    ]
    text = table_files(run)["tables.txt"]
    assert "(select=test) †" in text
    assert "(select=cv) †" not in text
    rows = export_frame(run).query("select == 'test'")
    assert len(rows.drop_duplicates(["neurons", "C", "activation"])) == 1
    assert (rows["select_seconds"] > 0).all()
    again = rerun(run.path, RunOptions(jobs=1, debug=True, progress=False), 1e-9, repetitions=1)
    assert again.agrees


def test_a_point_that_fails_is_named_and_fails_the_cell(entries, tmp_path):
    model = NEIGHBOURS | {"n_neighbors": [1, 500], "select": "test"}
    elmbench.run(config(entries["classes"], model), out=tmp_path / "out", jobs=1)
    errors = elmbench.load_results(tmp_path / "out")["error"]
    assert len(errors) == 3
    assert errors.str.contains("while select tried {'n_neighbors': 500}", regex=False).all()


def test_fit_refuses_it(entries):
    with pytest.raises(ElmbenchError, match="select=cv"):
        elmbench.fit(entries["numbers"]["path"], model="rvfl", options={"C": [1, 10], "select": "test"})


def test_its_limits_are_reported_before_anything_is_computed(entries, tmp_path):
    large = {"model": "rvfl", "neurons": list(range(1, 1002)), "C": list(range(1, 101)), "select": "test"}
    with pytest.raises(ConfigError, match=r"models\.0.*100,100 points passes the limit of 100,000"):
        load_experiment(config(entries["classes"], large))
    assert load_experiment(config(entries["classes"], large | {"select_points": 5}))
    small_folds = config(entries["classes"], NETWORK | {"select": "test", "select_by": "f1"}, folds=45)
    with pytest.raises(ConfigError, match="folds are too small"):
        run_here(small_folds, tmp_path / "out")


def test_a_fold_that_trains_on_one_class_scores_as_its_fit_does(tmp_path):
    x = np.random.default_rng(0).standard_normal((40, 2))
    pd.DataFrame(x, columns=["a", "b"]).assign(y=["no"] * 30 + ["yes"] * 10).to_csv(
        tmp_path / "d.csv", index=False
    )
    entry, model = {"path": str(tmp_path / "d.csv")}, NETWORK | {"model": "ridge-elm"}
    protocol = {"repetitions": 1, "folds": 4, "contiguous": True}
    plain = run_here(config(entry, model, **protocol), tmp_path / "plain")
    tuned = run_here(config(entry, model | {"select": "test"}, **protocol), tmp_path / "tuned")
    (grid_key,) = tuned.records.by_cell.keys() - {tuned.cells[0].key}
    losses = unpack_floats(tuned.records.entry(grid_key, 4)["grid_losses"])
    assert sorted(-losses) == sorted(cell.scores("test_accuracy")[3] for cell in plain.cells)


def test_a_metric_that_no_point_has_fails_the_cell_with_its_cause(entries, tmp_path):
    model = {"model": "sklearn.svm:SVC", "C": [1, 10], "select": "test", "select_by": "log_loss"}
    errors = export_frame(run_here(config(entries["classes"], model), tmp_path / "out"))["error"]
    assert errors.str.contains("by log_loss. It is not defined where the model gives no probabilities").all()
    assert len(errors) == 3
