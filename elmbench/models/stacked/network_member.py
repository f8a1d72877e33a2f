"""A tanh network of the tuned committee, as a member."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Training
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.networks.bayesian_network import BayesianNetwork, fit_weighted
from elmbench.models.stacked.member import Candidate, Member, shares
from elmbench.models.stacked.sample import Sample
from elmbench.models.stacked.warps import AsinhWarp, soft_clip
from elmbench.numerics.hidden import with_ones
from elmbench.numerics.partitions import rows_by_group
from elmbench.numerics.prediction import Prediction
from elmbench.seeds import Streams
from elmbench.stored import RenamedFields


def _moments(prediction: Prediction) -> tuple[Vector, Vector]:
    return prediction.mean, np.asarray(prediction.std) ** 2


@dataclass(frozen=True)
class NetworkMember(Member, RenamedFields):
    warp: AsinhWarp
    network: BayesianNetwork

    def damped(self, mean: Vector, variance: Vector) -> tuple[Vector, Vector]:
        """Where the network doubts itself by more than the target's variance, trust it less in proportion."""
        return mean / np.maximum(variance - self.network.posterior.noise_variance, 1.0), variance

    def mean(self, x: Matrix) -> Vector:
        return self.moments(x)[0]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.damped(*_moments(self.network.predict(soft_clip(self.warp.apply(x)))))


def groups_left_out(network: BayesianNetwork, sample: Sample, groups: Indices) -> tuple[Vector, Vector]:
    """Each row's mean and variance under the posterior from the other groups, at the same α and σ²."""
    posterior, (means, variances) = network.posterior, np.empty((2, len(sample.y)))
    noise, deviations = posterior.noise_variance, np.sqrt(posterior.variances)[:, None]
    for rows in rows_by_group(groups):
        outputs = network.layer.outputs(with_ones(sample.x[rows]))
        fitted, roots = posterior.mean @ outputs, np.sqrt(sample.weights[rows] / noise)
        whitened = deviations * (posterior.directions @ outputs)
        # Taking the group away leaves 1 − value² of the posterior's precision along each singular vector.
        _, values, right = np.linalg.svd(whitened * roots, full_matrices=False)
        gains = values**2 / np.maximum(1 - values**2, 1e-12)
        means[rows] = fitted - (gains * (right @ (roots * (sample.y[rows] - fitted)))) @ right / roots
        variances[rows] = noise + gains @ right**2 / roots**2
    return means, variances


def fit_network(committee: TunedCommittee, sample: Sample, tuning: Indices, streams: Streams) -> Candidate:
    """The first member of `committee`, with its scales tuned on some rows and its weights fitted to all."""
    warp = AsinhWarp.towards_normal(sample.x)
    sample = Sample(soft_clip(warp.apply(sample.x)), sample.y, sample.weights, sample.groups)
    layer = committee.tuned_layers(Training(sample.x[tuning], sample.y[tuning], streams))[0]
    fit = fit_weighted(layer, with_ones(sample.x), sample.y, sample.weights)
    if sample.groups is None:
        left_out = _moments(fit.left_out)
    else:
        left_out = groups_left_out(fit.network, sample, sample.groups)
    member = NetworkMember(warp, fit.network)
    return Candidate(member, *member.damped(*left_out), shares(np.abs(layer.weights[:, :-1]).mean(axis=0)))
