from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import pinv
from scipy.special import expit
from sklearn.linear_model import BayesianRidge, Ridge

from elmbench.models.evolved.e_elm import EvolutionaryElm
from elmbench.models.networks.bayes_elm import BayesElm
from elmbench.models.networks.bip import ElmBip
from elmbench.models.networks.elm import Elm
from elmbench.numerics import hidden
from elmbench.numerics.least_squares import in_blocks, solve_nested
from elmbench.numerics.left_out import least_squares_left_out
from tests.helpers import curved_trial, evaluate


def features(layer, x):
    stimuli = x @ layer.weights[:, :-1].T + layer.weights[:, -1]
    outputs = np.tanh(stimuli) if layer.activation == "tanh" else expit(stimuli)
    return np.hstack([x, outputs]) if layer.direct_links else outputs


@pytest.mark.parametrize("rows", [30, 200, 1500])
@pytest.mark.parametrize(
    "model",
    [
        Elm(neurons=40),
        Elm(neurons=40, activation="sigmoid", weights="uniform"),
        Elm(neurons=100, weights="uniform", bias=1),
        Elm(neurons=20, direct_links=True),
        ElmBip(neurons=25),
        EvolutionaryElm(population=6, generations=2, direct_links=True),
    ],
    ids=repr,
)
def test_output_weights_are_those_of_pinv(model, rows):
    trial = curved_trial(rows)
    network = model.fit(trial.training)
    weights = np.linalg.pinv(features(network.layer, trial.training.x)) @ trial.training.y
    expected = features(network.layer, trial.x_test) @ weights
    np.testing.assert_allclose(network.predict(trial.x_test).mean, expected, rtol=1e-6, atol=1e-6)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(rows=st.integers(2, 60), width=st.integers(3, 25), decades=st.integers(0, 8), repeat=st.booleans())
def test_nested_solutions_match_pinv_however_badly_conditioned(rows, width, decades, repeat):
    rng = np.random.default_rng([rows, width, decades])
    mixing = np.triu(np.ones((width, width))) * np.logspace(0, -decades, width)[:, None]
    design, target = rng.standard_normal((rows, width)) @ mixing, rng.standard_normal(rows)
    if repeat:
        design[:, 2] = design[:, 1]
    sizes = [1, width // 2 + 1, width]
    weights = solve_nested(in_blocks(design.T.copy(), 16), target, sizes)
    for size, found in zip(sizes, weights, strict=True):
        expected = pinv(design[:, :size]) @ target
        assert np.linalg.norm(found[:size] - expected) <= 1e-5 * np.linalg.norm(expected)
        assert not found[size:].any()


def test_a_layer_too_large_to_keep_gives_the_same_answer(monkeypatch):
    trial = curved_trial(1500)
    kept = evaluate(Elm(), trial).test.mean
    monkeypatch.setattr(hidden, "KEPT_VALUES", 0)
    np.testing.assert_allclose(
        evaluate(Elm(), trial).test.mean, kept, atol=1e-10
    )  # BLAS meets another layout


def test_weights_follow_the_named_distribution():
    training = curved_trial(inputs=30).training
    normal, uniform = Elm().draw_weights(training), Elm(weights="uniform", bias=1).draw_weights(training)
    assert normal.std() == pytest.approx(1, abs=0.05)
    assert uniform[:, :-1].std() == pytest.approx(3**-0.5, abs=0.03)
    assert (uniform[:, -1] == 1).all()


def test_bip_maps_sorted_stimuli_to_sorted_exponential_draws_by_ridge():
    training, model = curved_trial(200).training, ElmBip(neurons=3)
    rng = training.streams.rng("plasticity")
    for drawn, tuned in zip(model.draw_weights(training), model.fit(training).layer.weights, strict=True):
        stimuli = np.column_stack([np.sort(training.x @ drawn[:-1]), np.ones(200)])
        wanted = np.arctanh(np.sort(rng.exponential(0.2, 200)).clip(0.001, 0.999))
        slope, bias = Ridge(0.001, fit_intercept=False).fit(stimuli, wanted).coef_
        np.testing.assert_allclose(tuned, [*(slope * drawn[:-1]), bias])


def test_bayes_elm_is_bayesian_ridge_on_the_hidden_layer():
    trial = curved_trial(700)
    network = BayesElm(neurons=30).fit(trial.training)
    peer = BayesianRidge(fit_intercept=False, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0, tol=1e-13)
    peer.fit(features(network.layer, trial.training.x), trial.training.y)
    mean, std = peer.predict(features(network.layer, trial.x_test), return_std=True)
    ours = network.predict(trial.x_test)
    np.testing.assert_allclose([ours.mean, ours.std], [mean, std], atol=1e-8)


def test_direct_links_extrapolate_a_line_exactly():
    trial = curved_trial()
    training = replace(trial.training, y=trial.training.x @ [1.0, 2, 3, 4])
    far = 50 * trial.x_test
    prediction = Elm(neurons=10, direct_links=True).fit(training).predict(far).mean
    np.testing.assert_allclose(prediction, far @ [1.0, 2, 3, 4], atol=1e-6)


def test_e_elm_beats_a_random_network_of_its_size():
    models = EvolutionaryElm(neurons=8, population=40, generations=15), Elm(neurons=8, weights="uniform")
    for seed in range(5):
        trial = curved_trial(300, seed=seed, test_rows=1000)
        evolved, plain = (np.mean((evaluate(model, trial).test.mean - trial.y_test) ** 2) for model in models)
        assert evolved < plain


@pytest.mark.parametrize("rows", [12, 40], ids=["interpolating", "overdetermined"])
def test_leave_one_out_matches_refitting(rows):
    rng = np.random.default_rng(1)
    design, target = rng.standard_normal((rows, 20)), rng.standard_normal(rows)
    found = least_squares_left_out(in_blocks(design.T, 16), target, [5, 20])
    for size, predictions in zip([5, 20], found, strict=True):
        refits = [pinv(np.delete(design[:, :size], i, 0)) @ np.delete(target, i) for i in range(rows)]
        np.testing.assert_allclose(predictions, np.sum(design[:, :size] * refits, axis=1), atol=1e-9)
