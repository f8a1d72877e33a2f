"""A tanh network of the tuned committee, as a member."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.bayesian_network import BayesianNetwork, fit_weighted
from elmbench.models.training import Training
from elmbench.numerics.evidence import Posterior, maximise_evidence
from elmbench.numerics.hidden import Blocks, HiddenLayer, with_ones
from elmbench.numerics.least_squares import Spectrum, normal_equations
from elmbench.numerics.partitions import rows_by_group
from elmbench.seeds import Streams


def _damped(network: BayesianNetwork, mean: Vector, variance: Vector) -> tuple[Vector, Vector]:
    """Where the network doubts itself by more than the target's variance, trust it less in proportion."""
    return mean / np.maximum(variance - network.posterior.noise_variance, 1.0), variance


@dataclass(frozen=True)
class BayesianReadout:
    """A network with a posterior over its output weights. That is too large to store, so it is rebuilt."""

    warp: AsinhWarp
    input_weights: np.ndarray
    """Single precision is exact here, since they were rounded before the output weights were fitted."""
    output_weights: Vector
    alpha: float
    noise_variance: float
    sample: Sample | None
    posterior: Posterior | None = None
    """The files of version 0.2.0 hold this in place of the sample."""

    @cached_property
    def network(self) -> BayesianNetwork:
        layer = HiddenLayer(self.input_weights.astype(np.float64))
        if self.posterior:
            return BayesianNetwork(layer, self.posterior)
        assert self.sample
        y, weights = self.sample.y, self.sample.weights
        blocks = Blocks(layer, with_ones(soft_clip(self.warp.apply(self.sample.x))))
        spectrum = Spectrum.of_gram(
            *normal_equations(blocks, y, layer.width(), weights), float(weights @ y**2), len(y)
        )
        posterior = maximise_evidence(spectrum, self.alpha, self.noise_variance)
        return BayesianNetwork(layer, replace(posterior, mean=self.output_weights))

    def mean(self, x: Matrix) -> Vector:
        return self.moments(x)[0]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        found = self.network.predict(soft_clip(self.warp.apply(x)))
        return _damped(self.network, found.mean, np.asarray(found.std) ** 2)


def groups_left_out(network: BayesianNetwork, sample: Sample, groups: Indices) -> tuple[Vector, Vector]:
    """Return each row's mean and variance under the posterior from the other groups, at the same α and σ²."""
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


def tune_network(committee: TunedCommittee, sample: Sample, warp: AsinhWarp, streams: Streams) -> np.ndarray:
    """Draw the input weights of the first member of `committee`, and tune their scales on `sample`."""
    layer = committee.tuned_layers(Training(soft_clip(warp.apply(sample.x)), sample.y, streams))[0]
    return layer.weights.astype(np.float32)


def solve_network(
    weights: np.ndarray, sample: Sample, warp: AsinhWarp
) -> tuple[BayesianReadout, Vector, Vector]:
    """Fit the output weights for these input weights. Also return each row's left-out mean and variance."""
    warped = replace(sample, x=soft_clip(warp.apply(sample.x)))
    fit = fit_weighted(HiddenLayer(weights.astype(np.float64)), with_ones(warped.x), sample.y, sample.weights)
    if sample.groups is None:
        left_out = fit.left_out.mean, np.asarray(fit.left_out.std) ** 2
    else:
        left_out = groups_left_out(fit.network, warped, sample.groups)
    posterior = fit.network.posterior
    member = BayesianReadout(warp, weights, posterior.mean, posterior.alpha, posterior.noise_variance, sample)
    vars(member)["network"] = fit.network  # it is at hand, so it need not be rebuilt
    return member, *_damped(fit.network, *left_out)
