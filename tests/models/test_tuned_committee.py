from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from elmbench.models.committees.bayes import BayesCommittee
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.networks.bayesian_network import fit_weighted
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.scale_evidence import ScaleEvidence
from tests.helpers import curved_data, curved_trial, evaluate

SMALL = {"neurons": 120, "tuning_neurons": 60, "members": 3}


def evidence_of(rows, neurons=25):
    x, y = curved_data(rows)
    return ScaleEvidence(np.random.default_rng(1).standard_normal((neurons, 5)), with_ones(x), y)


@pytest.mark.parametrize("rows", [12, 90])
def test_the_gradient_matches_finite_differences(rows):
    evidence = evidence_of(rows)
    point = evidence.start() + np.random.default_rng(2).normal(0, 0.5, 6)
    ahead, behind = (
        np.array([evidence.loss_and_gradient(point + sign * step)[0] for step in 1e-5 * np.eye(6)])
        for sign in (1, -1)
    )
    np.testing.assert_allclose(
        evidence.loss_and_gradient(point)[1], (ahead - behind) / 2e-5, rtol=1e-6, atol=1e-6
    )


def test_the_loss_is_the_negative_log_of_evidence_times_prior():
    evidence, scales, alpha, beta = evidence_of(40), np.array([-1.0, 0, 0.5, -2]), 3.0, 7.0
    x, weights = evidence.columns[:-1].T, evidence.weights
    outputs = np.tanh((x * np.exp(scales)) @ weights[:, :-1].T + weights[:, -1])
    marginal = multivariate_normal(cov=outputs @ outputs.T / alpha + np.eye(40) / beta)
    expected = (
        -marginal.logpdf(evidence.y) - 20 * np.log(2 * np.pi) + np.sum((scales + np.log(4) / 2) ** 2) / 2
    )
    assert evidence.loss_and_gradient(np.r_[scales, np.log([alpha, beta])])[0] == pytest.approx(expected)


def test_tuning_shrinks_the_inputs_that_do_not_matter():
    scales = evidence_of(400, neurons=60).maximise(30)[:4]
    assert scales[1:3].max() < scales[0] - 2


@pytest.mark.parametrize("rows", [15, 60])
def test_rows_left_out_match_refitting_at_the_same_precisions(rows):
    evidence = evidence_of(rows)
    layer, weights = HiddenLayer(evidence.weights), np.linspace(0.2, 1, rows)
    y = evidence.y + np.random.default_rng(3).standard_normal(rows)
    fit = fit_weighted(layer, evidence.columns, y, weights)
    alpha, noise = fit.network.posterior.alpha, fit.network.posterior.noise_variance
    outputs = np.tanh(layer.weights @ evidence.columns)
    for row in range(rows):
        others = outputs * np.where(np.arange(rows) == row, 0, weights) / noise
        covariance = np.linalg.inv(alpha * np.eye(25) + others @ outputs.T)
        own = outputs[:, row]
        assert fit.left_out.mean[row] == pytest.approx(own @ covariance @ others @ y, abs=1e-6)
        assert fit.left_out.std[row] ** 2 == pytest.approx(noise + own @ covariance @ own, rel=1e-6)


def test_it_nears_the_noise_floor_with_intervals_that_cover():
    trial = curved_trial(500, inputs=8, test_rows=3000)
    tuned, blind = (
        evaluate(model, trial).test for model in (TunedCommittee(**SMALL), BayesCommittee(members=30))
    )
    errors, floor = np.abs(tuned.mean - trial.y_test), 0.1 * np.sqrt(2 / np.pi)
    assert errors.mean() < 1.25 * floor < np.abs(blind.mean - trial.y_test).mean()
    assert 0.92 < np.mean(errors <= 1.96 * tuned.std) < 0.98


def test_outliers_pull_less_on_the_robust_fit():
    trial = curved_trial(300, test_rows=500)
    trial.training.y[::20] += 8
    robust, plain = (evaluate(TunedCommittee(**SMALL, robust=r), trial).test.mean for r in (True, False))
    assert np.abs(robust - trial.y_test).mean() < 0.7 * np.abs(plain - trial.y_test).mean()


def test_new_groups_get_a_modest_guess_and_a_wide_interval():
    """The first input all but names the group, whose offset no other group can tell."""
    rng = np.random.default_rng(0)
    group, time = np.repeat(np.arange(40), 30), rng.standard_normal(1200)
    marker, offset, trend = rng.standard_normal((3, 40))[:, group]
    x, y = np.column_stack([marker, time]), offset + 0.2 * trend * time + 0.02 * rng.standard_normal(1200)
    training = replace(curved_trial().training, x=x[:600], y=y[:600])
    prediction = TunedCommittee(members=3).fit(training).predict(x[600:])
    assert np.abs(prediction.mean - y[600:]).mean() < 2 * np.abs(y[600:] - y[:600].mean()).mean()
    assert prediction.std.mean() > y.std()


@pytest.mark.parametrize(
    "case", ["constant target", "constant inputs", "no noise", "three rows", "raw units"]
)
def test_awkward_problems_get_finite_answers(case):
    trial = curved_trial(60)
    x, y = trial.training.x, trial.training.y
    x, y = {
        "constant target": (x, np.full(60, 7.0)),
        "constant inputs": (np.ones_like(x), y),
        "no noise": (x, x[:, 0]),
        "three rows": (x[:3], y[:3]),
        "raw units": (1e6 * x + 1e9, 1e-6 * y),
    }[case]
    prediction = TunedCommittee(**SMALL).fit(replace(trial.training, x=x, y=y)).predict(x)
    assert np.abs(prediction.mean - y).mean() <= np.abs(y - y.mean()).mean() * 1.05 + 1e-12
    assert np.isfinite(prediction.std).all() and (prediction.std > 0).all()
