"""Fuzzy row weights, nf-rvfl and scn, each against its equations in plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from elmbench.models.networks import closed_form
from elmbench.models.networks.closed_form import ClosedForm
from elmbench.models.networks.sweep import Sweep
from elmbench.models.registry import MODELS, model_class
from elmbench.models.training import Training
from elmbench.numerics import fuzzy
from elmbench.protocol.evaluation.selection import Selected, Selection
from elmbench.seeds import Streams
from tests.helpers import curved_trial


def class_rows(rows=90, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, classes, rows)
    x = rng.uniform(0, 1, (rows, 3)) + 0.4 * labels[:, None]
    x[-5:] = x[:5]  # copies, some of them in another class
    return Training(x, labels.astype(float), Streams((seed,)), classes=classes, strata=labels)


def plain_scores(x, labels, sigma):
    kernel = np.exp(-cdist(x, x, "sqeuclidean") / sigma**2)
    radii, memberships = np.empty((2, len(x)))
    for own in (labels == label for label in np.unique(labels)):
        within = kernel[np.ix_(own, own)]
        radii[own] = np.sqrt(1 - 2 * within.mean(axis=1) + within.mean())
        memberships[own] = 1 - radii[own] / (radii[own].max() + 1e-4)
    scores = []
    for row, mu in enumerate(memberships):
        nu = (1 - mu) * np.mean(labels[np.sqrt(2 - 2 * kernel[row]) < radii.max()] != labels[row])
        scores.append(mu if nu == 0 else 0 if mu <= nu else (1 - nu) / (2 - mu - nu))
    return np.array(scores)


def ridge(features, targets, cost, weights=1.0, free=0):
    """The last `free` features have no penalty."""
    penalty = np.diag([1 / cost] * (features.shape[1] - free) + [0] * free)
    return np.linalg.solve((features.T * weights) @ features + penalty, (features.T * weights) @ targets)


@pytest.mark.parametrize("sigma", [1e-6, 0.1, 1, 100])
@pytest.mark.parametrize("classes", [2, 4])
def test_fuzzy_scores_follow_their_equations_across_blocks(monkeypatch, sigma, classes):
    monkeypatch.setattr(fuzzy, "_BLOCK_VALUES", 1)
    rows = class_rows(200, classes, seed=classes)
    expected = plain_scores(rows.x, rows.labels, sigma)
    np.testing.assert_allclose(fuzzy.fuzzy_scores(rows.x, rows.labels, sigma), expected, atol=1e-8)


def test_a_row_of_weight_two_is_scored_as_two_copies():
    rows, counts = class_rows(), np.random.default_rng(0).integers(1, 4, 90)
    copies = np.repeat(np.arange(90), counts)
    weighted = fuzzy.fuzzy_scores(rows.x, rows.labels, 1.0, counts.astype(float))
    np.testing.assert_allclose(weighted[copies], plain_scores(rows.x[copies], rows.labels[copies], 1.0))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_if_rvfl_is_a_ridge_weighted_by_the_squared_scores(class_weight):
    rows = class_rows(classes=3)
    model = model_class("if-rvfl")(neurons=12, C=10, sigma=0.7, class_weight=class_weight)
    fitted = model.for_classes().fit(rows)
    drawn, weights = model.draw_weights(rows), plain_scores(rows.x, rows.labels, 0.7) ** 2
    assert (weights == 0).any()
    if class_weight:
        weights *= 90 / 3 / np.bincount(rows.labels)[rows.labels]
    features = np.c_[rows.x, np.tanh(rows.x @ drawn[:, :-1].T + drawn[:, -1]), np.ones(90)]
    expected = features @ ridge(features, 2 * np.eye(3)[rows.labels] - 1, 10, weights, free=1)
    np.testing.assert_allclose(fitted.outputs(rows.x), expected, atol=1e-8)
    assert np.isfinite(fitted.predict(rows.x).probabilities).all()


@pytest.mark.parametrize("name", [name for name in MODELS if issubclass(model_class(name), ClosedForm)])
def test_every_closed_form_takes_fuzzy_weights_for_classes_alone(name):
    rows, kind = class_rows(), model_class(name)
    size = {"neurons": 8} if "neurons" in kind.model_fields else {}
    model = kind(row_weights="fuzzy", sigma=0.7, **size)
    weighted = replace(rows, weights=plain_scores(rows.x, rows.labels, 0.7) ** 2 + 1e-20)
    expected = model.model_copy(update={"row_weights": None}).for_classes().fit(weighted).outputs(rows.x)
    np.testing.assert_allclose(model.for_classes().fit(rows).outputs(rows.x), expected, atol=1e-6)
    with pytest.raises(ValueError, match="for classes"):
        model.for_numbers()


def test_select_scores_each_folds_own_rows_once_for_each_sigma(monkeypatch):
    calls = []

    def counted(x, labels, sigma, counts):
        calls.append((len(x), sigma))
        return fuzzy.fuzzy_scores(x, labels, sigma, counts)

    monkeypatch.setattr(closed_form, "fuzzy_scores", counted)
    models = [
        model_class("if-rvfl")(sigma=s, activation=a) for s in (0.5, 2) for a in ("tanh", "relu", "sine")
    ]
    selection, sweep = Selection(select="cv", select_folds=3), Sweep(neurons=(3, 9), C=(1.0, 100.0))
    chosen = Selected(selection=selection, candidates=models, sweep=sweep).for_classes().fit(class_rows())
    assert sorted(calls) == [(60, 0.5)] * 3 + [(60, 2)] * 3 + [(90, chosen.options["sigma"])]


@pytest.mark.parametrize("centres", ["kmeans", "random"])
def test_nf_rvfl_follows_its_equations(centres):
    trial = curved_trial()
    x, y = trial.training.x, trial.training.y
    model = model_class("nf-rvfl")(neurons=15, rules=6, centres=centres, C=30)
    fitted = model.fit(trial.training)
    layer, drawn = fitted.layer, model.draw_weights(trial.training, inputs=6)

    def features(rows):
        closeness = np.exp(-cdist(rows, layer.centres, "sqeuclidean"))
        rules = closeness / closeness.sum(axis=1, keepdims=True) * (rows @ layer.consequents.T)
        return np.c_[rules, np.tanh(rules @ drawn[:, :-1].T + 0.1 * drawn[:, -1]), rows]

    expected = features(trial.x_test) @ ridge(features(x), y, 30)
    np.testing.assert_allclose(fitted.predict_mean(trial.x_test), expected, atol=1e-8)
    assert 0 <= layer.consequents.min() < layer.consequents.max() <= 1
    distances = cdist(x, layer.centres)
    if centres == "random":
        assert (distances.min(axis=0) == 0).all()
    else:
        means = [x[distances.argmin(axis=1) == rule].mean(axis=0) for rule in range(6)]
        np.testing.assert_allclose(layer.centres, means, atol=0.05)


def test_nf_rvfl_has_no_more_rules_than_different_rows():
    rows = Training(np.tile(np.eye(3), (5, 1)), np.tile([1.0, 2, 4], 5), Streams((0,)))
    fitted = model_class("nf-rvfl")(C=1e6).fit(rows)
    assert len(fitted.layer.centres) == 3
    np.testing.assert_allclose(fitted.predict_mean(rows.x), rows.y, atol=1e-4)


def plain_scn(x, targets, neurons, rng):
    """Returns the fitted values. All output weights are solved again after each neuron."""
    x = np.c_[(x - x.min(axis=0)) / np.ptp(x, axis=0), np.ones(len(x))]
    hidden, errors = np.empty((len(x), 0)), targets

    def next_neuron():
        for scale in (0.5, 1, 3, 5, 7, 9, 15, 25, 50, 100, 150, 200):
            candidates = expit(rng.uniform(-scale, scale, (100, x.shape[1])) @ x.T)
            for r in (0.9, 0.99, 0.999, 0.9999, 0.99999):
                xi = [(errors.T @ h) ** 2 / (h @ h) - (1 - r) * np.sum(errors**2, axis=0) for h in candidates]
                if kept := [at for at in range(100) if xi[at].min() > 0]:
                    return candidates[max(kept, key=lambda at: xi[at].sum())]
        raise AssertionError("no neuron helps")

    for _ in range(neurons):
        hidden = np.c_[hidden, next_neuron()]
        errors = targets - hidden @ np.linalg.pinv(hidden) @ targets
    return targets - errors


def test_scn_follows_its_algorithm_for_numbers_and_classes():
    model, rows = model_class("scn")(neurons=12), curved_trial().training
    expected = plain_scn(rows.x, rows.y[:, None], 12, rows.streams.rng("member", 0))
    np.testing.assert_allclose(model.fit(rows).predict_mean(rows.x), expected[:, 0], atol=1e-7)
    rows = class_rows(classes=3)
    expected = plain_scn(rows.x, 2 * np.eye(3)[rows.labels] - 1, 12, rows.streams.rng("member", 0))
    np.testing.assert_allclose(model.for_classes().fit(rows).outputs(rows.x), expected, atol=1e-7)


def test_a_grid_of_scn_shares_the_largest_network():
    rows, models = curved_trial().training, [model_class("scn")(neurons=size) for size in (4, 9)]
    sharing = rows.with_context(shared=models[0].share(models, rows))
    for model in models:
        np.testing.assert_array_equal(
            model.fit(sharing).predict_mean(rows.x), model.fit(rows).predict_mean(rows.x)
        )


@pytest.mark.parametrize("factor", [0, 1])
def test_scn_stops_once_the_rows_are_fitted(factor):
    rows = curved_trial(rows=8).training
    rows = replace(rows, y=factor * rows.y)
    fitted = model_class("scn")().fit(rows)
    assert fitted.details()["active_neurons"] <= 8
    np.testing.assert_allclose(fitted.predict_mean(rows.x), rows.y, atol=1e-3)
