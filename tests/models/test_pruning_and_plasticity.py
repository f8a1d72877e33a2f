from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.special import expit

from elmbench.models.networks.elm_ip import ElmIp
from elmbench.models.networks.op_elm import OptimallyPrunedElm
from elmbench.numerics.least_angle import press_of_prefixes, rank_features, reordered
from elmbench.numerics.least_squares import Triangle, in_blocks
from elmbench.numerics.plasticity import adapt
from tests.helpers import curved_trial


def candidates(training, neurons=100):
    outputs = OptimallyPrunedElm(neurons=neurons).candidates(training).outputs(training.x)
    triangle = Triangle.of(in_blocks(outputs, 50), training.y)
    return outputs, triangle, rank_features(triangle)


def standardised(outputs):
    return (outputs[1:].T - outputs[1:].mean(axis=1)) / outputs[1:].std(axis=1)


def textbook_order(design, target, steps):
    """Efron et al. (2004), equations 2.8 to 2.13."""
    fit, active = np.zeros(len(target)), [np.abs(target @ design).argmax()]
    while len(active) < steps:
        correlations = (target - fit) @ design
        signed = design[:, active] * np.sign(correlations[active])
        direction = np.linalg.pinv(signed.T) @ np.ones(len(active))
        largest, along = np.abs(correlations[active]).max(), direction @ design
        others = np.setdiff1d(np.arange(design.shape[1]), active)
        lengths = np.array([(largest + s * correlations[others]) / (1 + s * along[others]) for s in (1, -1)])
        lengths = np.where(lengths > 0, lengths, np.inf).min(axis=0)
        fit += lengths.min() * direction
        active.append(others[lengths.argmin()])
    return active


@pytest.mark.parametrize("seed", range(3))
def test_the_order_is_that_of_least_angle_regression(seed):
    training = curved_trial(300, inputs=8, seed=seed).training
    outputs, _, order = candidates(training)
    assert list(order[1:71] - 1) == textbook_order(standardised(outputs), training.y - training.y.mean(), 70)


def test_press_is_that_of_refitting_and_its_least_is_kept():
    trial = curved_trial(60)
    training = trial.training
    outputs, triangle, order = candidates(training, 16)
    expected = []
    for size in range(1, len(order) + 1):
        design = outputs[order[:size]].T
        refits = [np.linalg.lstsq(np.delete(design, i, 0), np.delete(training.y, i))[0] for i in range(60)]
        expected.append(np.mean((np.sum(design * refits, axis=1) - training.y) ** 2))
    press = press_of_prefixes(in_blocks(outputs, 25), training.y, order, reordered(triangle, order))
    np.testing.assert_allclose(press, expected, rtol=1e-6)

    model, kept = OptimallyPrunedElm(neurons=16), order[: np.argmin(expected) + 1]
    weights = np.linalg.lstsq(outputs[kept].T, training.y)[0]
    wanted = weights @ model.candidates(training).outputs(trial.x_test)[kept]
    assert 1 < len(kept) < 21
    np.testing.assert_allclose(model.fit(training).predict_mean(trial.x_test), wanted, atol=1e-8)


def test_the_candidates_are_capped_and_their_widths_are_usual_distances():
    training = curved_trial(90).training
    layer = OptimallyPrunedElm().candidates(training)
    assert (layer.additive.neurons, layer.radial.neurons) == (42, 42)
    widths, (low, high) = np.sqrt(layer.radial.spreads / 4), np.percentile(pdist(training.x), [20, 60])
    assert (widths.min(), widths.max()) == pytest.approx((low, high), rel=0.05)


@pytest.mark.parametrize("rows", [1, 2, 5, 80])
def test_pruning_survives_repeated_and_constant_columns(rows):
    training = curved_trial(rows).training
    x = np.column_stack([training.x, training.x[:, 0], np.full(rows, 3.0)])
    for y in (training.y, np.zeros(rows), np.full(rows, 7.0), 2 * x[:, 0]):
        predicted = OptimallyPrunedElm().fit(replace(training, x=x, y=y)).predict_mean(x)
        assert np.mean((predicted - y) ** 2) <= y.var() + 1e-12


def test_a_plasticity_step_descends_the_divergence():
    def divergence(slope, bias):
        output = expit(slope * 0.7 * -1.5 + bias)
        return output / 0.2 - np.log(slope * output * (1 - output))

    slopes, biases, small = np.array([1.3]), np.array([0.4]), 1e-6
    adapt(np.array([[0.7]]), np.arange(1), np.array([[-1.5]]), slopes, biases, 0.2, 0.001)
    by_slope = divergence(1.3 + small, 0.4) - divergence(1.3 - small, 0.4)
    by_bias = divergence(1.3, 0.4 + small) - divergence(1.3, 0.4 - small)
    assert (slopes[0] - 1.3, biases[0] - 0.4) == pytest.approx(-0.001 * np.array([by_slope, by_bias]) / 2e-6)


def test_plasticity_brings_each_neuron_near_the_wanted_activity():
    training = curved_trial(400).training
    weights = ElmIp(neurons=20).fit(training).layer.weights
    activity = expit(training.x @ weights[:, :-1].T + weights[:, -1]).mean(axis=0)
    np.testing.assert_allclose(activity, 0.2, atol=0.03)


def test_plasticity_refuses_other_activations():
    with pytest.raises(ValueError, match="should be sigmoid"):
        ElmIp(activation=np.tanh)
