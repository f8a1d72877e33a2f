from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVR

from elmbench.errors import ConvergenceWarning
from elmbench.models.evolved.anhna_any import AnyOptimiserAnhna
from elmbench.models.evolved.robust_anhna import RobustAnhna, loss_and_k
from elmbench.models.networks.network import Network
from elmbench.models.networks.ridge_elm import RidgeElm
from elmbench.models.networks.robust_elm import RobustElm
from elmbench.models.networks.weighted_elm import WeightedElm
from elmbench.numerics import robust
from elmbench.numerics.hidden import with_ones
from tests.helpers import curved_trial, evaluate

WEIGHTS = {
    "huber": lambda u: np.minimum(1, 1.345 / u),
    "bisquare": lambda u: np.where(u < 4.685, (1 - (u / 4.685) ** 2) ** 2, 0),
    "cauchy": lambda u: 1 / (1 + (u / 2.385) ** 2),
    "welsch": lambda u: np.exp(-((u / 2.985) ** 2)),
}


def spoilt_trial(rows=150, size=1):
    trial = curved_trial(rows, inputs=2)
    shifts = np.where(np.arange(rows) % 6 == 0, np.random.default_rng(0).choice([-6, 5], rows), 0)
    return replace(trial, training=replace(trial.training, y=trial.training.y + size * shifts))


def hidden(network, x):
    return np.tanh(x @ network.layer.weights[:, :-1].T + network.layer.weights[:, -1])


def in_scales(errors):
    return np.abs(errors) / (np.median(np.abs(errors)) / 0.6745)


def test_the_weighted_elm_is_ridge_with_sample_weights():
    training = spoilt_trial().training
    network = WeightedElm().fit(training)
    outputs, peer = hidden(network, training.x), Ridge(10, fit_intercept=False)
    sizes = in_scales(training.y - peer.fit(outputs, training.y).predict(outputs))
    weights = np.select([sizes <= 2.5, sizes <= 3], [1, (3 - sizes) / 0.5], 1e-4)
    assert weights.min() == 1e-4
    np.testing.assert_allclose(
        network.output_weights, peer.fit(outputs, training.y, weights).coef_, atol=1e-10
    )


def test_l1_converges_to_a_linear_svr_and_is_near_it_after_twenty_steps():
    training = spoilt_trial().training
    quick, converged = (RobustElm(neurons=30, iterations=steps).fit(training) for steps in (None, 5000))
    outputs = hidden(quick, training.x)
    peer = LinearSVR(epsilon=0, C=0.05, fit_intercept=False, tol=1e-12, max_iter=10**6, random_state=0)
    best = peer.fit(outputs, training.y).coef_
    np.testing.assert_allclose(converged.output_weights, best, atol=1e-6)

    def objective(weights):
        return np.abs(training.y - outputs @ weights).sum() + weights @ weights / 0.1

    assert 1 < objective(quick.output_weights) / objective(best) < 1.002


@pytest.mark.parametrize("neurons", [30, 200])
@pytest.mark.parametrize("loss", WEIGHTS)
def test_an_m_estimator_ends_where_its_gradient_vanishes(monkeypatch, loss, neurons):
    monkeypatch.setattr(robust, "TOLERANCE", 1e-10)
    training = spoilt_trial().training
    network = RobustElm(neurons=neurons, loss=loss, iterations=500).fit(training)
    errors = training.y - network.predict_mean(training.x)
    pull = (WEIGHTS[loss](in_scales(errors)) * errors) @ hidden(network, training.x)
    np.testing.assert_allclose(pull, network.output_weights / 0.1, atol=1e-6)


@pytest.mark.parametrize("loss", WEIGHTS)
def test_a_huge_threshold_gives_the_ridge_elm(loss):
    trial = spoilt_trial()
    lax, plain = (
        evaluate(model, trial).test.mean for model in (RobustElm(loss=loss, k=1e9), RidgeElm(C=0.1))
    )
    np.testing.assert_allclose(lax, plain, atol=1e-10)


@pytest.mark.parametrize("options", [{}, {"loss": "huber"}, None])
def test_a_shared_grid_gives_the_values_of_lone_fits(options):
    trial = spoilt_trial()
    models = [WeightedElm(C=C) if options is None else RobustElm(C=C, **options) for C in (0.1, 1, 10)]
    shared = models[0].share(models, trial.training)
    for model in models:
        alone = model.fit(trial.training).predict_mean(trial.x_test)
        np.testing.assert_allclose(evaluate(model, trial, shared).test.mean, alone, atol=1e-8)


def test_stopping_short_warns_and_a_useless_threshold_fails():
    training = spoilt_trial().training
    with pytest.warns(ConvergenceWarning, match="had not settled after 2 refits"):
        RobustElm(loss="cauchy", iterations=2).fit(training)
    with pytest.raises(ValueError, match="no row keeps any weight"):
        RobustElm(loss="bisquare", k=1e-9).fit(training)
    with pytest.raises(ValueError, match="k belongs"):
        RobustElm(k=2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "model",
    [WeightedElm(), RobustElm(), RobustElm(loss="welsch"), RobustAnhna(population=4, generations=1)],
    ids=repr,
)
def test_a_target_of_zeros_is_predicted(model):
    training = replace(curved_trial().training, y=np.zeros(120))
    assert not model.fit(training).predict_mean(training.x).any()


@pytest.mark.parametrize("loss", WEIGHTS)
def test_with_a_huge_threshold_a_chromosome_predicts_as_in_plain_anhna(loss):
    trial = curved_trial(200, inputs=6)
    training, encoding = trial.training, RobustAnhna().encoding(trial.training)
    chromosome = encoding.repair(encoding.sample(1))[0]
    plain = Network.solve(AnyOptimiserAnhna().encoding(training).layer(chromosome[:-2]), training)
    layer = encoding.layer(chromosome)
    fit = robust.reweighted_least_squares(layer.outputs(with_ones(training.x)), training.y, loss, 1e9)
    np.testing.assert_allclose(
        Network(layer, fit.weights).predict_mean(trial.x_test), plain.predict_mean(trial.x_test), atol=1e-6
    )


def test_the_last_two_genes_pick_the_function_and_its_threshold():
    picked = [loss_and_k(np.array(genes)) for genes in [(0, 0), (0.25, 0.5), (0.74, 1), (1, 0.5)]]
    assert picked == [("huber", 1.345 / 2), ("bisquare", 4.685), ("cauchy", 2.385 * 2), ("welsch", 2.985)]


@pytest.mark.filterwarnings("ignore::elmbench.errors.ConvergenceWarning")
def test_robust_anhna_resists_what_plain_anhna_follows():
    trial, sizes = spoilt_trial(300, size=10), {"population": 8, "generations": 3, "max_neurons": 30}
    resistant, plain = (evaluate(kind(**sizes), trial) for kind in (RobustAnhna, AnyOptimiserAnhna))
    assert resistant.details["evaluations"] == 32 and resistant.details["loss"] in WEIGHTS
    assert (
        np.abs(resistant.test.mean - trial.y_test).mean() < np.abs(plain.test.mean - trial.y_test).mean() / 2
    )
