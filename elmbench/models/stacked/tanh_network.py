"""A tanh network of the tuned committee, as a member."""

from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.bayesian_network import BayesianNetwork, fit_weighted
from elmbench.models.stacked.pieces import Readout
from elmbench.models.training import Training
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.partitions import rows_by_group
from elmbench.seeds import Streams


def groups_left_out(network: BayesianNetwork, sample: Sample, groups: Indices) -> Vector:
    """Return each row's mean under the posterior from the other groups, at the same α and σ²."""
    posterior, means = network.posterior, np.empty(len(sample.y))
    noise, deviations = posterior.noise_variance, np.sqrt(posterior.variances)[:, None]
    for rows in rows_by_group(groups):
        outputs = network.layer.outputs(with_ones(sample.x[rows]))
        fitted, roots = posterior.mean @ outputs, np.sqrt(sample.weights[rows] / noise)
        whitened = deviations * (posterior.directions @ outputs)
        # Taking the group away leaves 1 − value² of the posterior's precision along each singular vector.
        _, values, right = np.linalg.svd(whitened * roots, full_matrices=False)
        gains = values**2 / np.maximum(1 - values**2, 1e-12)
        means[rows] = fitted - (gains * (right @ (roots * (sample.y[rows] - fitted)))) @ right / roots
    return means


def tune_network(committee: TunedCommittee, sample: Sample, warp: AsinhWarp, streams: Streams) -> np.ndarray:
    """Draw the input weights of the first member of `committee`, and tune their scales on `sample`."""
    layer = committee.tuned_layers(Training(soft_clip(warp.apply(sample.x)), sample.y, streams))[0]
    return layer.weights.astype(np.float32)  # this halves their share of a model's file


def solve_network(weights: np.ndarray, sample: Sample, warp: AsinhWarp) -> tuple[Readout, Vector]:
    """Fit the output weights for these input weights. Also return each row's left-out mean."""
    warped = replace(sample, x=soft_clip(warp.apply(sample.x)))
    fit = fit_weighted(HiddenLayer(weights.astype(np.float64)), with_ones(warped.x), sample.y, sample.weights)
    means = (
        fit.left_out.mean if sample.groups is None else groups_left_out(fit.network, warped, sample.groups)
    )
    variance = float(np.mean((means - sample.y) ** 2)) + 1e-30
    return Readout(fit.network.posterior.mean, 0.0, variance, warp, HiddenLayer(weights)), means
