"""The kernel members against finite differences, scikit-learn, and real refits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern, WhiteKernel

from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp import regression
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.kernels import loops
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.kernels.joined import with_city_block, with_second_metric
from elmbench.models.gp.partition import partition_points
from elmbench.models.gp.regression import solve_kernel
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.trend import fit_trend, trend_inputs
from elmbench.models.gp.tuning import LocalEvidence, covariance_at
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.bayesian_network import fit_weighted
from elmbench.models.stacked.tanh_network import solve_network, tune_network
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.seeds import Streams
from tests.helpers import curved_data

each_kernel = pytest.mark.parametrize("kind", [EuclideanKernel, CityBlockKernel])
with_and_without_groups = pytest.mark.parametrize("grouped", [False, True])


def sample_of(rows, grouped=False, inputs=5):
    (x, y), rng = curved_data(rows, inputs), np.random.default_rng(1)
    x[:, 1] = x[:, 1].round()  # ties, where the city-block distance has a corner
    return Sample(x, y, rng.integers(1, 4, rows) * 1.0, rng.integers(0, 7, rows) if grouped else None)


def shaken(kernel):
    shifts = 0.2 * np.random.default_rng(2).standard_normal(len(kernel.parameters))
    return replace(kernel, parameters=kernel.parameters + shifts)


def covariance_of(kind, sample):
    return Covariance(shaken(kind.coarse(sample.x).refined(sample.x)), group_effect=0.3, noise=0.05)


def written_out(covariance, sample):
    kernel = covariance.kernel
    points = kernel.points(kernel.features(sample.x))
    if isinstance(kernel, CityBlockKernel):
        values = np.exp(-cdist(points, points, "cityblock"))
    else:
        (odds, rate), distances = np.exp(kernel.parameters[-2:]), cdist(points, points)
        values = (odds * np.exp(-rate * distances) + np.exp(-(distances**2) / 2)) / (1 + odds)
    if sample.groups is not None:
        values += covariance.group_effect * np.equal.outer(sample.groups, sample.groups)
    return values + np.diag(covariance.noise / sample.weights)


def test_the_compiled_exponential_is_numpys():
    distances = np.linspace(0, 50, 2001)
    np.testing.assert_allclose([loops.decay(d) for d in distances], np.exp(-distances), rtol=1e-13)
    assert loops.decay(np.inf) == loops.decay(50.0)


def test_a_triangle_is_inverted_by_halves():
    x = np.random.default_rng(0).standard_normal((301, 400))
    lower = np.linalg.cholesky(x @ x.T)
    np.testing.assert_allclose(inverse_of_triangle(lower.copy("F")) @ lower, np.eye(301), atol=1e-12)


@each_kernel
@with_and_without_groups
@pytest.mark.parametrize("refined", [False, True])
def test_the_gradient_matches_finite_differences(kind, grouped, refined):
    sample = sample_of(50, grouped)
    kernel = shaken(kind.coarse(sample.x))
    kernel = shaken(kernel.refined(sample.x)) if refined else kernel
    evidence = LocalEvidence.of(kernel, sample, [np.arange(30), np.arange(30, 50)])
    at = np.r_[kernel.parameters, -1.0, -2.0]
    differences = [
        (evidence.loss_and_gradient(at + step)[0] - evidence.loss_and_gradient(at - step)[0]) / 2e-5
        for step in 1e-5 * np.eye(len(at))
    ]
    np.testing.assert_allclose(evidence.loss_and_gradient(at)[1], differences, atol=1e-5)


@each_kernel
def test_the_loss_is_the_gaussian_density_at_its_best_amplitude(kind):
    sample = sample_of(40, grouped=True)
    kernel = covariance_of(kind, sample).kernel
    at = np.r_[kernel.parameters, -1.0, -2.0]
    matrix = written_out(covariance_at(kernel, at), sample)
    amplitude = sample.y @ np.linalg.solve(matrix, sample.y) / 40
    expected = -multivariate_normal(cov=amplitude * matrix).logpdf(sample.y) - 20 * np.log(2 * np.pi * np.e)
    assert LocalEvidence.of(kernel, sample, [np.arange(40)]).loss_and_gradient(at)[0] == pytest.approx(
        expected
    )


def test_a_kernel_member_is_scikit_learns_gaussian_process():
    x, y = curved_data(400)
    sample = Sample(x[:100], y[:100], np.ones(100))
    covariance = covariance_of(EuclideanKernel, sample)
    member, kernel = solve_kernel(covariance, sample)[0], covariance.kernel
    (odds, rate), points = np.exp(kernel.parameters[-2:]), kernel.points(kernel.features(x))
    signal = odds / (1 + odds) * Matern(1 / rate, nu=0.5) + 1 / (1 + odds) * RBF(1.0)
    peer = GaussianProcessRegressor(
        member.variance.amplitude * (signal + WhiteKernel(0.05)), alpha=0, optimizer=None
    )
    mean, std = peer.fit(points[:100], sample.y).predict(points[100:], return_std=True)
    np.testing.assert_allclose(member.moments(x[100:]), [mean, std**2], atol=1e-9)


@each_kernel
@with_and_without_groups
@pytest.mark.parametrize("regions", [(100, 100), (25, 40)], ids=["whole", "regions"])
def test_left_out_predictions_are_those_of_real_refits(kind, grouped, regions, monkeypatch):
    monkeypatch.setattr(regression, "SOLVED_WHOLE", 0)
    monkeypatch.setattr(regression, "MEAN_REGIONS", regions)
    monkeypatch.setattr(regression, "VARIANCE_REGIONS", regions)
    sample = sample_of(70, grouped)
    covariance = covariance_of(kind, sample)
    (member, means, variances), matrix = solve_kernel(covariance, sample), written_out(covariance, sample)
    units = sample.groups if grouped else np.arange(70)
    for region in member.partition.regions:
        for row in region.rows[-region.own :]:
            others = region.rows[units[region.rows] != units[row]]
            gains = np.linalg.solve(matrix[np.ix_(others, others)], matrix[others, row])
            variance = 1 + 0.05 + (0.3 if grouped else 0) - gains @ matrix[others, row]
            assert means[row] == pytest.approx(gains @ sample.y[others])
            assert variances[row] == pytest.approx(member.variance.amplitude * variance)


def test_a_networks_groups_are_left_out_as_by_real_refits():
    sample = sample_of(70, grouped=True)
    committee, warp = TunedCommittee(neurons=8, members=1), AsinhWarp.towards_normal(sample.x)
    member, means = solve_network(tune_network(committee, sample, warp, Streams((0,))), sample, warp)
    columns = with_ones(soft_clip(warp.apply(sample.x)))
    network = fit_weighted(
        HiddenLayer(member.layer.weights.astype(float)), columns, sample.y, sample.weights
    ).network
    outputs, posterior = network.layer.outputs(columns).T, network.posterior
    np.testing.assert_allclose(member.mean(sample.x), outputs @ posterior.mean)
    for group in range(7):
        inside = sample.groups == group
        weighted = outputs[~inside].T * sample.weights[~inside] / posterior.noise_variance
        covariance = np.linalg.inv(weighted @ outputs[~inside] + posterior.alpha * np.eye(8))
        np.testing.assert_allclose(means[inside], outputs[inside] @ covariance @ weighted @ sample.y[~inside])


def test_regions_share_out_the_points_and_are_padded_with_neighbours():
    points = np.random.default_rng(0).standard_normal((1000, 2))
    regions = partition_points(points, 150, 300)
    owned = [region.rows[-region.own :] for region in regions.regions]
    assert sorted(np.concatenate(owned)) == list(range(1000))
    assert all(len(set(region.rows)) == 300 and region.own <= 150 for region in regions.regions)
    assert [sorted(rows) for rows in owned] == [list(rows) for rows in regions.route(points)]
    nearest = np.argsort(cdist(points, points), axis=1)[:, 1]
    assert (
        np.mean(
            [row in region.rows for region in regions.regions for row in nearest[region.rows[-region.own :]]]
        )
        > 0.99
    )


@each_kernel
def test_regions_predict_nearly_as_the_whole_does(kind, monkeypatch):
    x, y = curved_data(900, 2)
    sample = Sample(x[:600], y[:600], np.ones(600))
    whole = solve_kernel(covariance_of(kind, sample), sample)[0].mean(x[600:])
    monkeypatch.setattr(regression, "SOLVED_WHOLE", 0)
    monkeypatch.setattr(regression, "MEAN_REGIONS", (150, 300))
    member = solve_kernel(covariance_of(kind, sample), sample)[0]
    assert len(member.partition.regions) == 4
    assert np.std(member.mean(x[600:]) - whole) < 0.05  # half of the noise


@pytest.mark.parametrize("second", ["city-block", "metric"])
def test_a_joined_kernel_is_its_formula_and_has_its_gradient(second):
    sample = sample_of(40)
    euclidean, city_block = (
        covariance_of(kind, sample).kernel for kind in (EuclideanKernel, CityBlockKernel)
    )
    kernel = (
        with_city_block(euclidean, city_block) if second == "city-block" else with_second_metric(euclidean)
    )
    a, b = (written_out(Covariance(one, 0, 0), sample) for one in (kernel.first, kernel.second))
    weights, points = np.exp(kernel.parameters[-3:]), kernel.place(sample.x)
    expected = np.average([a, b, a * b], axis=0, weights=weights)
    np.testing.assert_allclose(kernel.between(points, points), expected, atol=1e-6)
    evidence, at = LocalEvidence.of(kernel, sample, [np.arange(40)]), np.r_[kernel.parameters, -1.0, -2.0]
    differences = [
        (evidence.loss_and_gradient(at + step)[0] - evidence.loss_and_gradient(at - step)[0]) / 2e-5
        for step in 1e-5 * np.eye(len(at))
    ]
    np.testing.assert_allclose(evidence.loss_and_gradient(at)[1], differences, atol=1e-4)


@with_and_without_groups
def test_a_trend_is_a_linear_kernel_added_to_the_other(grouped):
    sample = sample_of(50, grouped)
    covariance, inputs = covariance_of(CityBlockKernel, sample), trend_inputs(sample.x)
    plain, columns = written_out(covariance, sample), np.c_[sample.y, inputs]
    trend = fit_trend(columns.T @ np.linalg.solve(plain, columns), 50)
    strength = (
        1 / (np.linalg.inv(trend.root @ trend.root.T) - inputs.T @ np.linalg.solve(plain, inputs))[0, 0]
    )
    matrix = plain + strength * inputs @ inputs.T
    _, means, _ = solve_kernel(covariance, sample, with_trend=True)
    units = sample.groups if grouped else np.arange(50)
    assert strength > 1e-3
    for row in range(50):
        others = units != units[row]
        expected = matrix[row, others] @ np.linalg.solve(matrix[np.ix_(others, others)], sample.y[others])
        assert means[row] == pytest.approx(expected)
