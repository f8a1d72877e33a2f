"""The ridge family against scikit-learn, and its leave-one-out errors against refitting."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import lapack
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.models.networks.bip import ElmBip
from elmbench.models.networks.ed_rvfl import EnsembleDeepRvfl
from elmbench.models.networks.elm import Elm
from elmbench.models.networks.kernel_elm import KernelElm
from elmbench.models.networks.os_elm import OnlineSequentialElm
from elmbench.models.networks.ridge_elm import RidgeElm
from elmbench.models.networks.rvfl import Rvfl
from elmbench.models.networks.sweep import Sweep
from elmbench.models.training import FoldRule
from elmbench.numerics import ridge, shifted
from elmbench.numerics.activations import activate
from elmbench.numerics.ridge import Features, RidgeProblem
from elmbench.protocol.evaluation.selection import Selected, Selection
from tests.helpers import curved_trial, evaluate


def hidden(layer, x):
    outputs = np.tanh(x @ layer.weights[:, :-1].T + layer.weights[:, -1])
    return np.hstack([x, outputs]) if layer.direct_links else outputs


def weighted(trial):
    weights = np.linspace(0.1, 3, len(trial.training.y))
    return replace(trial, training=replace(trial.training, weights=weights))


def tuned(select, candidates, **keys):
    """The candidates' values of C are swept, as they are in a config."""
    candidates = list(candidates)
    costs = tuple(sorted({model.C for model in candidates}))
    others = dict.fromkeys(model.model_copy(update={"C": costs[0]}) for model in candidates)
    return Selected(
        selection=Selection(select=select, **keys), candidates=tuple(others), sweep=Sweep(C=costs)
    )


@pytest.mark.parametrize("weigh", [False, True])
@pytest.mark.parametrize("rows", [2, 25, 300])
@pytest.mark.parametrize("C", [2.0**-24, 1, 2.0**25, 1e12])
@pytest.mark.parametrize("kind", [RidgeElm, Rvfl, ElmBip])
def test_the_readout_is_scikit_learns_ridge(kind, C, rows, weigh):
    trial = weighted(curved_trial(rows)) if weigh else curved_trial(rows)
    training, network = trial.training, kind(neurons=40, C=C).fit(trial.training)
    peer = Ridge(1 / C, fit_intercept=kind is Rvfl, solver="svd")
    peer.fit(hidden(network.layer, training.x), training.y, training.weights)
    expected = peer.predict(hidden(network.layer, trial.x_test))
    np.testing.assert_allclose(network.predict_mean(trial.x_test), expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("gamma", [None, 0.7])
def test_the_kernel_elm_is_kernel_ridge(gamma):
    trial = weighted(curved_trial(300))
    training, outcome = trial.training, evaluate(KernelElm(C=30, gamma=gamma), trial)
    peer = KernelRidge(alpha=1 / 30, kernel="rbf", gamma=gamma).fit(training.x, training.y, training.weights)
    np.testing.assert_allclose(outcome.test.mean, peer.predict(trial.x_test), atol=1e-9)
    np.testing.assert_allclose(outcome.train, peer.predict(training.x), atol=1e-9)


def test_a_cost_beyond_the_precision_is_refused():
    with pytest.raises(ValueError, match="lost in rounding"):
        KernelElm(C=1e20).fit(curved_trial().training)


def test_one_deep_layer_is_an_rvfl():
    trial = curved_trial()
    deep, plain = (evaluate(model, trial).test.mean for model in (EnsembleDeepRvfl(layers=1), Rvfl()))
    np.testing.assert_allclose(deep, plain, atol=1e-10)


@pytest.mark.parametrize("combine", ["median", "mean"])
def test_deep_layers_see_the_inputs_and_vote(combine):
    trial, costs = curved_trial(), (0.1, 1, 10)
    fitted = EnsembleDeepRvfl(neurons=30, layers=3, C=costs, combine=combine).fit(trial.training)
    x = seen = np.vstack([trial.training.x, trial.x_test])
    votes = []
    for layer, C in zip(fitted.layers, costs, strict=True):
        assert layer.weights[:, :-1].std() == pytest.approx(seen.shape[1] ** -0.5, rel=0.2)
        seen = np.hstack([x, hidden(layer, seen)])
        votes.append(Ridge(1 / C).fit(seen[:120], trial.training.y).predict(seen[120:]))
    np.testing.assert_allclose(fitted.predict_mean(trial.x_test), getattr(np, combine)(votes, 0), atol=1e-9)


@pytest.mark.parametrize("activation", ["relu", "selu", "sigmoid"])
def test_deep_layers_can_be_drawn_and_standardised_as_in_the_authors_code(activation):
    trial = curved_trial()
    options = {"weights": "uniform", "bias": "positive", "batch_norm": True, "activation": activation}
    fitted = EnsembleDeepRvfl(neurons=30, layers=3, **options).fit(trial.training)
    x = seen = np.vstack([trial.training.x, trial.x_test])
    votes = []
    for layer in fitted.layers:
        weights, biases = layer.weights[:, :-1], layer.weights[:, -1]
        assert 0.9 < np.abs(weights).max() <= 1 and 0 <= biases.min() < biases.max() <= 1
        outputs = activate(seen @ weights.T + biases, activation)
        seen = np.hstack([x, StandardScaler().fit(outputs[:120]).transform(outputs)])
        votes.append(Ridge(1).fit(seen[:120], trial.training.y).predict(seen[120:]))
    np.testing.assert_allclose(fitted.predict_mean(trial.x_test), np.median(votes, 0), atol=1e-7)


@pytest.mark.parametrize("chunk", [1, 7, 20, 1000])
@pytest.mark.parametrize("activation", ["sigmoid", "rbf"])
def test_any_chunking_is_batch_least_squares(activation, chunk):
    trial = curved_trial(300)
    fitted = OnlineSequentialElm(neurons=25, activation=activation, chunk=chunk).fit(trial.training)
    x, layer = np.vstack([trial.training.x, trial.x_test]), fitted.layer
    if activation == "rbf":
        assert 0.2 <= layer.spreads.min() < 1 and 3.4 < layer.spreads.max() <= 4.2
        outputs = np.exp(-np.sum((x[:, None] - layer.centres) ** 2, axis=2) / layer.spreads)
    else:
        outputs = expit(x @ layer.weights[:, :-1].T + layer.weights[:, -1])
    expected = outputs[300:] @ np.linalg.pinv(outputs[:300]) @ trial.training.y
    np.testing.assert_allclose(fitted.predict_mean(trial.x_test), expected, atol=1e-8)


def test_the_other_laws_of_the_weights():
    training = curved_trial(inputs=25).training
    scaled = RidgeElm().draw_weights(training)
    huang = Elm(weights="uniform", bias="positive").draw_weights(training)
    assert (scaled[:, :-1].std(), scaled[:, -1].std()) == pytest.approx((0.2, 1), rel=0.2)
    assert huang[:, :-1].min() < -0.99 and 0 <= huang[:, -1].min() < 0.1 and 0.9 < huang[:, -1].max() <= 1


def refitted_errors(model, training):
    groups = np.arange(len(training.y)) if training.folds.groups is None else training.folds.groups
    errors = np.empty(len(training.y))
    for group in np.unique(groups):
        own = groups == group
        fitted = model.fit(training.subset(np.flatnonzero(~own)))
        errors[own] = training.y[own] - fitted.predict_mean(training.x[own])
    return errors


@pytest.mark.parametrize("groups", [None, 2, 9])
@pytest.mark.parametrize(
    "models",
    [
        *(
            [kind(neurons=size, C=C) for C in costs]
            for kind in (RidgeElm, Rvfl)
            for size in (6, 60)
            for costs in ((0.1, 50), (1, 1e9))
        ),
        [KernelElm(C=0.1), KernelElm(C=1e4)],
        [Elm(neurons=6)],
        [Elm(neurons=60)],
        [OnlineSequentialElm(neurons=6, activation="rbf")],
    ],
    ids=lambda models: repr(models[-1].model_dump(exclude_defaults=True)) + type(models[0]).__name__,
)
def test_left_out_errors_are_those_of_refitting(models, groups):
    trial = curved_trial(30) if isinstance(models[0], OnlineSequentialElm) else weighted(curved_trial(30))
    training = replace(trial.training, folds=FoldRule(groups and np.arange(30) % groups))
    expected = [refitted_errors(model, training) for model in models]
    np.testing.assert_allclose(models[0].left_out_errors(models, training), expected, rtol=1e-5, atol=1e-6)


def test_a_layer_too_large_to_keep_gives_the_same_answer(monkeypatch):
    trial, model = curved_trial(5000), tuned("loo", (Rvfl(neurons=10, C=C) for C in (1e-3, 1e3)))
    kept = evaluate(model, trial).test.mean
    monkeypatch.setattr(ridge, "KEPT_VALUES", 0)
    np.testing.assert_allclose(evaluate(model, trial).test.mean, kept, atol=1e-10)


def test_loo_takes_the_point_with_the_least_refitted_error():
    trial = curved_trial(40)
    grid = [KernelElm(C=C, gamma=gamma) for C in (0.1, 10, 1000) for gamma in (0.01, 0.2, 3)]
    best = min(grid, key=lambda model: np.sum(refitted_errors(model, trial.training) ** 2))
    outcome = evaluate(tuned("loo", grid), trial)
    assert outcome.details["selected"] == {"C": best.C, "gamma": best.gamma}
    np.testing.assert_allclose(
        tuned("loo", grid).fit(trial.training).predict_mean(trial.x_test), outcome.test.mean
    )
    assert trial.training.context.stopwatch.seconds["select"] > 0


def test_loo_gives_each_deep_layer_its_own_cost():
    trial, costs = curved_trial(40), 2.0 ** np.arange(-3, 9)
    outcome = evaluate(tuned("loo", (EnsembleDeepRvfl(neurons=15, layers=4, C=C) for C in costs)), trial)
    chosen = outcome.details["selected"]["C"]
    assert len(chosen) == 4 and len(set(chosen)) > 1
    assert chosen[0] == tuned("loo", (Rvfl(neurons=15, C=C) for C in costs)).choose(trial.training).C
    again = evaluate(EnsembleDeepRvfl(neurons=15, layers=4, C=chosen), trial)
    np.testing.assert_array_equal(again.test.mean, outcome.test.mean)


@pytest.mark.parametrize("rows", [20, 150])
@pytest.mark.parametrize("kind", [RidgeElm, Rvfl, KernelElm, EnsembleDeepRvfl, ElmBip])
def test_a_shared_grid_gives_the_values_of_lone_fits(kind, rows):
    trial, models = curved_trial(rows), [kind(C=C) for C in (0.01, 1, 1000)]
    shared = kind.share(models, trial.training)
    for model in models:
        alone = model.fit(trial.training).predict_mean(trial.x_test)
        np.testing.assert_allclose(evaluate(model, trial, shared).test.mean, alone, atol=1e-7)


@pytest.mark.parametrize(("select", "expected"), [(None, 1), ("loo", 2), ("cv", 6)])
@pytest.mark.parametrize(
    ("kind", "rows", "side"), [(RidgeElm, 40, 40), (RidgeElm, 300, 100), (KernelElm, 40, 40)]
)
def test_a_grid_over_c_is_one_factorisation_of_the_smaller_side(
    monkeypatch, kind, rows, side, select, expected
):
    sides = []
    for owner, name in ((lapack, "dpotrf"), (lapack, "dsytrd"), (shifted, "eigh")):

        def counted(matrix, *more, real=getattr(owner, name), **keys):  # noqa: B008
            sides.append(len(matrix))
            return real(matrix, *more, **keys)

        monkeypatch.setattr(owner, name, counted)
    trial, models = curved_trial(rows), [kind(C=2.0**power) for power in range(-5, 10)]
    if select:
        evaluate(tuned(select, models), trial)
    else:
        shared = kind.share(models, trial.training)
        for model in models:
            evaluate(model, trial, shared)
    assert (len(sides), max(sides)) == (expected, side)  # under select, one a fold and then the refit


@pytest.mark.parametrize(
    ("model", "shuffle", "reason"), [("svr", True, "no closed form"), ("rvfl", False, "from later ones")]
)
def test_loo_is_refused_before_the_run_where_it_cannot_serve(model, shuffle, reason):
    entry = {"model": model, "C": [1, 2], "select": "loo"}
    with pytest.raises(ConfigError, match=f"{reason}.*Use select: cv"):
        load_experiment({"datasets": ["diabetes"], "protocol": {"shuffle": shuffle}, "models": [entry]})


def test_tuning_a_kernel_on_fewer_rows_needs_less_memory():
    grid = [KernelElm(C=1), KernelElm(C=2)]
    whole, part = tuned("loo", grid).memory(50_000, 5), tuned("loo", grid, select_rows=1000).memory(50_000, 5)
    assert "select_rows" in whole.advice and "subsample" in part.advice
    assert 8 * 50_000**2 <= part.bytes < whole.bytes


def test_groups_of_copies_are_left_out_rightly_without_a_penalty():
    rng = np.random.default_rng(0)
    groups = np.r_[np.arange(12), 0, 0, 5]
    features, y = rng.standard_normal((30, 12))[:, groups], rng.standard_normal(12)[groups]
    (found,) = RidgeProblem(Features.of(features), [0.0]).left_out_errors(y, groups)
    for group in range(12):
        own = groups == group
        weights = np.linalg.pinv(features[:, ~own].T) @ y[~own]
        np.testing.assert_allclose(found[own], y[own] - weights @ features[:, own], atol=1e-4)
