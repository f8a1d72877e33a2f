"""Large grids under `select`: what is shared chooses as separate fits would."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, mean_absolute_percentage_error

import elmbench
from elmbench.errors import ConfigError
from elmbench.experiment.keys import identity
from elmbench.experiment.load import load_experiment
from elmbench.models.folds import training_folds
from elmbench.models.one_vs_rest import signs
from elmbench.models.training import FoldRule, TargetUnits, Training
from elmbench.numerics import nested_ridge
from elmbench.numerics.nested_ridge import NestedRidge
from elmbench.numerics.ridge import Features
from elmbench.seeds import Streams
from tests.helpers import cli, curved_data, run_here

X, Y = curved_data(60, 3)
LABELS = np.digitize(Y, np.quantile(Y, [0.5, 0.8]))
NUMBERS = Training(X, Y, Streams((1,)), units=TargetUnits(unit=30.0, original=100 + 30 * Y))
CLASSES = Training(X, LABELS * 1.0, Streams((1,)), classes=3, strata=LABELS)
COSTS = [0.01, 1, 100, 1e4]


def tuned(**entry):
    return load_experiment({"datasets": ["diabetes"], "models": [entry]}).variants[0].model


def ridge_by_lstsq(features, y, weights, penalty, intercept):
    design = np.c_[np.ones((len(y), int(intercept))), features] * np.sqrt(weights)[:, None]
    shrinkage = np.sqrt(penalty) * np.eye(design.shape[1])[int(intercept) :]
    target = np.concatenate([(y.T * np.sqrt(weights)).T, np.zeros((len(shrinkage), *y.shape[1:]))])
    solved = np.linalg.lstsq(np.vstack([design, shrinkage]), target)[0]
    return lambda new: (np.c_[np.ones((len(new), int(intercept))), new] @ solved).T


@pytest.mark.parametrize("y", [Y, signs(LABELS, 3)], ids=["number", "classes"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_nested_outputs_are_those_of_a_separate_fit_for_each_size_and_penalty(y, weighted, intercept):
    features = np.tanh(X @ np.random.default_rng(0).standard_normal((3, 70)) + 0.5)
    widths, weights = np.array([2, 5, 7, 9, 12, 70]), np.linspace(0.5, 2, 60) if weighted else np.ones(60)
    penalties = np.array([1e-10, 0.01, 10] if intercept else [0, 1e-10, 0.01, 10])
    ridge, rows = NestedRidge(Features.of(features.T), y, widths, penalties, intercept), np.arange(60)

    def expected(fit, held, size, penalty):
        own = features[:, : widths[size]]
        return ridge_by_lstsq(own[fit], y[fit], weights[fit], penalties[penalty], intercept)(own[held])

    def table(parts, count):
        found = np.full((len(widths), len(penalties), *y.shape[1:], count), np.nan)
        for places, outputs in parts:
            found[places] = outputs
        return found

    held_out = table(ridge.held_out((rows[:48], rows[48:]), weights[:48] if weighted else None), 12)
    left_out = table(ridge.left_out(weights if weighted else None, None), 60)
    for at in np.ndindex(len(widths), len(penalties)):
        np.testing.assert_allclose(held_out[at], expected(rows[:48], rows[48:], *at), rtol=1e-4, atol=1e-6)
        np.testing.assert_allclose(
            left_out[at][..., 7:8], expected(rows[rows != 7], [7], *at), rtol=1e-4, atol=1e-6
        )


@pytest.mark.parametrize(
    "training",
    [
        NUMBERS,
        replace(NUMBERS, folds=FoldRule(ordered=True, gap=2)),
        replace(NUMBERS, folds=FoldRule(np.arange(60) % 7)),
        CLASSES,
    ],
    ids=["numbers", "in order", "groups", "classes"],
)
@pytest.mark.parametrize(
    "entry",
    [
        {"model": "rvfl", "C": COSTS, "activation": ["relu", "sine"]},
        {"model": "ridge-elm", "C": COSTS},
        {"model": "elm-bip", "C": [None, 1, 100]},
        {"model": "elm"},
        {"model": "os-elm", "activation": "rbf"},
        {"model": "bls", "C": COSTS, "groups": 2},
        {"model": "deep-rvfl", "C": COSTS, "layers": 2},
        {"model": "ed-rvfl", "C": COSTS, "layers": 3},
    ],
    ids=lambda entry: entry["model"],
)
def test_a_sweep_chooses_the_point_that_separate_fits_choose(entry, training):
    model = tuned(**entry, neurons=[3, 8, 20, 70], select="cv")
    model = model.for_classes() if training.classes else model
    quick, folds = training.for_refits(), training_folds(training, 5)

    def loss(point):
        if not training.classes:
            return sum(point.fit(quick.subset(fit)).loss(quick.subset(held)) for fit, held in folds)
        outputs = [(point.fit(quick.subset(fit)).outputs(X[held]), LABELS[held]) for fit, held in folds]
        return sum(np.sum(own.argmax(axis=1) != labels) for own, labels in outputs)

    assert loss(model.choose(training)) == pytest.approx(min(map(loss, model.points())), rel=1e-9)


def test_one_factor_for_each_fold_and_penalty_serves_all_sizes_and_classes(monkeypatch):
    sides, real = [], nested_ridge.lapack.dpotrf
    monkeypatch.setattr(
        nested_ridge.lapack, "dpotrf", lambda a, **keys: sides.append(len(a)) or real(a, **keys)
    )
    tuned(model="rvfl", neurons={"from": 1, "to": 20}, C=COSTS, select="cv").for_classes().choose(CLASSES)
    assert sides == [1 + 3 + 20] * 5 * len(COSTS)


@pytest.mark.parametrize("model", ["rvfl", "bayes-elm"], ids=["swept", "fitted one by one"])
@pytest.mark.parametrize("metric", ["mape", "f1"])
def test_select_by_goes_by_the_metric_in_the_targets_own_units(model, metric):
    chooser = tuned(model=model, neurons={"from": 1, "to": 30}, select="cv", select_by=metric)
    chooser, training = (chooser.for_classes(), CLASSES) if metric == "f1" else (chooser, NUMBERS)

    def loss(point):
        found = [
            (point.fit(training.subset(fit)).predict_mean(X[held]), held)
            for fit, held in training_folds(training, 5)
        ]
        if metric == "f1":
            return -sum(len(held) * f1_score(LABELS[held], own, average="macro") for own, held in found)
        return sum(mean_absolute_percentage_error(100 + 30 * Y[held], 100 + 30 * own) for own, held in found)

    assert loss(chooser.choose(training)) == pytest.approx(min(map(loss, chooser.points())))


def test_select_by_takes_a_metric_of_your_own(tmp_path):
    (tmp_path / "mine.py").write_text("def flatness(y_true, y_pred):\n    return y_pred.std()\n")
    config = {
        "datasets": ["diabetes"],
        "metrics": [f"{tmp_path}/mine.py:flatness"],
        "models": [{"model": "rvfl", "C": [1e-9, 0.01, 1], "select": "loo", "select_by": "flatness"}],
    }
    assert set(elmbench.run(config, tmp_path / "run", repetitions=2, jobs=1, progress=False)["C"]) == {1e-9}


@pytest.mark.parametrize(
    ("name", "says"),
    [("acuracy", "Did you mean 'accuracy'"), ("f1", "is for classes"), ("log_likelihood", "intervals")],
)
def test_select_by_refuses_a_metric_that_cannot_serve(tmp_path, name, says):
    entry = {"model": "rvfl", "C": COSTS, "select": "cv", "select_by": name}
    with pytest.raises(ConfigError, match=says):
        run_here({"datasets": ["diabetes"], "models": [entry]}, tmp_path)


def test_a_million_points_are_held_without_a_model_for_each_and_more_are_refused():
    grid = {"model": "rvfl", "neurons": {"from": 1, "to": 1000}, "select": "cv"}
    model = tuned(**grid, C={"from": 1, "to": 1000})
    assert (model.size, len(model.candidates)) == (1_000_000, 1)
    assert identity(model) != identity(tuned(**grid, C={"from": 2, "to": 1001}))
    with pytest.raises(ConfigError, match=r"1,001,000 points passes the limit of 1,000,000"):
        tuned(**grid, C={"from": 1, "to": 1001})


def test_select_points_draws_by_the_seed_whatever_the_order_of_the_config():
    def drawn(seed, **grid):
        entry = {"model": "svr", **grid, "select": "cv", "select_points": 7}
        model = load_experiment({"datasets": ["diabetes"], "models": [entry]}, seed=seed).variants[0].model
        return {(point.C, point.gamma) for point in model.points()}

    values = list(range(1, 1001))
    assert len(points := drawn(0, C=values, gamma=values)) == 7
    assert points == drawn(0, gamma=values[::-1], C=values) != drawn(1, C=values, gamma=values)
    assert drawn(0, C=[1, 2], gamma=[3, 4]) == set(itertools.product([1, 2], [3, 4]))


@pytest.mark.parametrize(
    ("option", "bounds", "values"),
    [
        ("C", (1e-5, 1e5, 10), [float(f"1e{power}") for power in range(-5, 6)]),
        ("C", (1, 0.1, 0.5), [0.125, 0.25, 0.5, 1]),
        ("C", (2**-24, 2**25, 2), [math.ldexp(1, power) for power in range(-24, 26)]),
        ("neurons", (10, 159, 2), [10, 20, 40, 80]),
    ],
)
def test_a_geometric_range(option, bounds, values):
    grid = {option: dict(zip(("from", "to", "times"), bounds, strict=True))}
    assert tuned(model="rvfl", **grid, select="cv").grid[option] == pytest.approx(values, rel=1e-15)


@pytest.mark.parametrize(
    ("bounds", "says"),
    [
        ({"times": 1}, "never gets"),
        ({"times": 0.5}, "never gets"),
        ({"times": 2, "from": 0}, "above 0"),
        ({"times": 2, "step": 2}, "not both"),
    ],
)
def test_a_geometric_range_that_cannot_be_followed(bounds, says):
    with pytest.raises(ConfigError, match=says):
        tuned(model="rvfl", C={"from": 1, "to": 100} | bounds)


def test_a_pattern_gives_a_data_set_for_each_file_and_the_study_can_be_bundled(tmp_path):
    (tmp_path / "data").mkdir()
    for at, name in enumerate(["b.dat", "a.dat", "c.txt", "~$a.dat"]):
        pd.DataFrame({"y": Y + at, "x": X[:, 0]}).to_csv(tmp_path / "data" / name, index=False)
    config = "repetitions: 1\ndatasets: [{path: 'data/*.%s', target: y}]\n"
    config += "models: [elm, {model: ridge, datasets: [a]}]\n"
    (tmp_path / "study.yaml").write_text(config % "dat")
    rows = elmbench.run(tmp_path / "study.yaml", tmp_path / "run", jobs=1, progress=False)
    assert list(rows["dataset"] + " " + rows["model"]) == ["a elm", "a ridge", "b elm"]
    cli("bundle", "run", "--out", "run.zip", cwd=tmp_path)
    assert "agree" in cli("rerun", "run.zip", "--jobs", 1, cwd=tmp_path).stdout
    (tmp_path / "study.yaml").write_text(config % "csv")
    with pytest.raises(ConfigError, match=r"study.yaml:2:\d+: no file matches 'data/\*.csv'"):
        load_experiment(tmp_path / "study.yaml")
