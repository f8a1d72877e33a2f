import re

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import mean_absolute_percentage_error, median_absolute_error

import elmbench
from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.report.tables.layouts import run_tables
from elmbench.report.tables.render import render
from elmbench.results.frames import export_frame
from tests.helpers import cli, compared, run_here

PARTS = """
import ctypes
import numpy as np

class Average:
    def fit(self, S, y):
        S[:] = 0
    def predict(self, S):
        return S.mean(axis=1)

class Short(Average):
    def predict(self, S):
        return S[1:, 0]

class Crash(Average):
    def fit(self, S, y):
        ctypes.string_at(0)

class Wander:
    def __init__(self, start, step=0.3):
        self.rows, self.step = start, step
    def ask(self):
        return self.rows
    def tell(self, fitness):
        self.rows += self.step * np.random.standard_normal(self.rows.shape)

class Flat(Wander):
    def ask(self):
        return self.rows[0]

def tanh(z):
    return np.tanh(z)

def total(z):
    return z.sum()

def absolute(y_true, y_pred):
    y_true -= y_pred
    return np.abs(y_true).mean()

def closeness(y_true, y_pred):
    return -absolute(y_true, y_pred)
closeness.greater_is_better = True

def each(y_true, y_pred):
    return y_true - y_pred

def crash(y_true, y_pred):
    ctypes.string_at(0)

def mae(y_true, y_pred):
    return 0
"""
SMALL = {"neurons": 6, "members": 4}
SEARCH = {"population": 5, "generations": 3}


@pytest.fixture(autouse=True)
def _parts(space):
    (space.folder / "parts.py").write_text(PARTS)


def errors_by_cell(run):
    return run.rows.pivot(index="repetition", columns="cell", values="test_mae").to_numpy().T


def fits(space):
    return sum(b'"cells"' in line for line in space.lines())


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ({"model": "committee", "rule": "parts.py:Average"} | SMALL, {"model": "mean-committee"} | SMALL),
        (
            {
                "model": "committee",
                "rule": "sklearn.linear_model:LinearRegression",
                "params": {"fit_intercept": False},
            }
            | SMALL,
            {"model": "ls-committee"} | SMALL,
        ),
        (
            {"model": "committee", "leave_one_out": True, "params": {"alpha": 3}} | SMALL,
            {"model": "bayes-committee", "leave_one_out": True, "alpha": 3} | SMALL,
        ),
        ({"model": "elm", "activation": "parts.py:tanh", "neurons": 6}, {"model": "elm", "neurons": 6}),
        ({"model": "ls-committee", "activation": "numpy:tanh"} | SMALL, {"model": "ls-committee"} | SMALL),
        (
            {"model": "anhna", "params": {"mutation": 0.8}} | SEARCH,
            {"model": "anhna-de", "mutation": 0.8} | SEARCH,
        ),
        (
            {"model": "anhna", "optimiser": "lpso", "generations": 2},
            {"model": "anhna-lpso", "generations": 2},
        ),
    ],
)
def test_a_part_equals_its_built_in_twin(space, own, built_in):
    first, second = errors_by_cell(run_here(space.config(own | {"label": "own"}, built_in), space.out))
    np.testing.assert_allclose(first, second, rtol=1e-8)


def test_metrics_match_independent_ones(space):
    metrics = ["mape", "medae", "log_likelihood", "parts.py:absolute", "rmse"]
    models = [{"model": ["elm", "bayes-elm"], "neurons": 5}, {"model": "best-member"} | SMALL]
    rows = export_frame(run_here(space.config(*models, metrics=metrics, save_predictions=True), space.out))
    np.testing.assert_allclose(rows["test_absolute"], rows["test_mae_original"])
    saved = elmbench.load_predictions(space.out).query("model == 'bayes-elm' and repetition == 2")
    row, y, mean = rows.iloc[3], saved["target"], saved["prediction"]
    assert row["test_mape"] == pytest.approx(mean_absolute_percentage_error(y, mean))
    assert row["test_medae"] == pytest.approx(median_absolute_error(y, mean))
    assert row["test_log_likelihood"] == pytest.approx(norm.logpdf(y, mean, saved["std"]).mean())
    assert list(rows["test_log_likelihood"].notna()) == [False, False, True, True, False, False]


def test_a_metric_where_more_is_better_leads_tables_ranks_and_tests(space):
    models = [
        {"model": "elm", "neurons": 1, "label": "poor"},
        {"model": "elm", "neurons": 15, "label": "good"},
    ]
    table = {"metric": "closeness", "bold_best": True}
    run = run_here(space.config(*models, metrics=["parts.py:closeness"], table=table), space.out)
    assert re.search(r"good +\*-0", render(run_tables(run), "text"))
    comparison = compared(run)
    assert list(comparison.standings[0].friedman.ranks) == ["good", "poor"]
    assert comparison.pairs[["model", "wins"]].to_numpy().tolist() == [["good", 2]]
    with pytest.raises(ConfigError, match=r"no metric 'mape'.*under `metrics`"):
        compared(run, "mape")


@pytest.mark.parametrize(("saved", "refits"), [(True, 0), (False, 2)])
def test_a_new_or_edited_metric_computes_only_what_is_missing(space, saved, refits):
    def run(*metrics):
        config = space.config("mine.py:Line", metrics=list(metrics), save_predictions=saved)
        return export_frame(run_here(config, space.out))

    run()
    run("log_likelihood")  # which a model without intervals cannot have
    assert len(space.lines()) == 2
    rows = run("parts.py:absolute")
    assert fits(space) == 2 + refits
    np.testing.assert_allclose(rows["test_absolute"], rows["test_mae_original"])
    lines = space.lines()
    run("parts.py:absolute")
    assert space.lines() == lines
    (space.folder / "parts.py").write_text(PARTS.replace("np.abs(y_true)", "2 * np.abs(y_true)"))
    np.testing.assert_allclose(run("parts.py:absolute")["test_absolute"], 2 * rows["test_absolute"])


def test_an_optimiser_is_seeded_has_a_grid_of_params_and_goes_stale_when_edited(space):
    entry = {
        "model": ["anhna", "e-elm"],
        "optimiser": "parts.py:Wander",
        "params": {"step": [0.1, 1]},
    } | SEARCH
    config = space.config(entry)
    first, again = (export_frame(run_here(config, out)) for out in (space.out, space.folder / "again"))
    assert list(first["step"]) == [0.1, 0.1, 1, 1] * 2
    assert first["test_mae"].equals(again["test_mae"])
    (space.folder / "parts.py").write_text(PARTS + "# edited")
    run_here(config, space.out)
    assert fits(space) == 16


def test_broken_parts_fail_alone_and_are_named(space, real_workers):
    models = [
        {"model": "mean-committee"} | SMALL,
        {"model": "committee", "rule": "parts.py:Short", "label": "short"} | SMALL,
        {"model": "committee", "rule": "parts.py:Crash", "label": "crash"} | SMALL,
        {"model": "anhna", "optimiser": "parts.py:Flat"} | SEARCH,
        {"model": "elm", "activation": "parts.py:total"},
    ]
    config = space.config(*models, metrics=["parts.py:each", "parts.py:crash", "mape"], repetitions=1)
    done = cli("run", config, "--out", space.out, "--jobs", 1, status=1)
    rows = elmbench.load_results(space.out).set_index("model")
    assert rows.loc["mean-committee", ["test_mae", "test_mape"]].notna().all()
    assert "parts.py:Short: predict returned predictions of shape (39,)" in rows.at["short", "error"]
    assert "died" in rows.at["crash", "error"] and "parts.py:Crash" in rows.at["crash", "error"]
    assert "parts.py:Flat: ask() must return candidates of 300 genes" in rows.at["anhna", "error"]
    assert "parts.py:total: an activation must return" in rows.at["elm", "error"]
    assert "parts.py:each: a metric must return one finite number" in done.stderr
    assert re.search("the metric crash failed .* died", done.stderr)


@pytest.mark.parametrize(
    ("model", "metrics", "message"),
    [
        ({"model": "anhna", "optimiser": "parts.py:Average"}, [], "parts.py:Average has no ask method"),
        ({"model": "anhna", "optimiser": "gpos"}, [], "Did you mean 'gpso'"),
        (
            {"model": "anhna", "optimiser": "parts.py:Wander", "params": {"stpe": 1}},
            [],
            "Did you mean 'step'",
        ),
        ({"model": "anhna", "params": {"mutation": -1}}, [], "mutation should be greater than 0"),
        ({"model": "e-elm", "optimiser": "gpso", "mutation": 1}, [], "mutation belongs to the optimiser de"),
        ({"model": "committee", "rule": "mean", "alpha": 1}, [], "unknown option 'alpha'"),
        ({"model": "committee", "rule": "parts.py:Wander"}, [], "has no fit method; a rule needs"),
        ({"model": "elm", "activation": "parts.py:each"}, [], "parts.py:each takes other arguments"),
        ({"model": "elm", "activation": "rleu"}, [], "Did you mean 'relu'"),
        ({"model": "elm-bip", "activation": "hardlim"}, [], "needs an inverse"),
        ({"model": "elm-bip", "activation": "parts.py:tanh"}, [], "needs an inverse"),
        ("elm", ["mapee"], "Did you mean 'mape'"),
        ("elm", ["parts.py:mae"], "cannot be 'mae'"),
        ("elm", ["parts.py:Average"], "is a class; a metric is"),
    ],
)
def test_a_wrong_part_is_a_config_error(space, model, metrics, message):
    with pytest.raises(ConfigError, match=r"study\.yaml:\d+:\d+") as error:
        load_experiment(space.config(model, metrics=metrics))
    assert message in str(error.value)


def test_parts_can_be_objects_of_a_script(space, real_workers):
    def worst(y_true, y_pred):
        return np.abs(y_true - y_pred).max()

    models = [{"model": "elm", "neurons": 5, "activation": ["sine", lambda z: np.sin(z)]}]
    config = {"datasets": [{"path": space.data}], "models": models, "metrics": [worst]}
    rows = elmbench.run(config, space.out, repetitions=1, jobs=1)
    assert rows["test_worst"][0] == pytest.approx(rows["test_worst"][1])


def test_a_solver_that_stops_short_is_recorded(space):
    model = {"model": "sklearn.svm:SVR", "params": {"max_iter": [1, -1]}}
    run = run_here(space.config(model), space.out)
    assert list(export_frame(run)["converged"]) == [False, False, True, True]
    assert "did not converge on small in 2 fits: Solver terminated early" in render(run_tables(run), "text")
