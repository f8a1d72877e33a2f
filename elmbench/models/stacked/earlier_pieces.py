"""Pieces that no fit makes any more, but that the files of versions 0.2.0 and 0.3.0 hold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.bayesian_network import BayesianNetwork
from elmbench.models.stacked.intervals import Intervals
from elmbench.models.stacked.noise import Opinion
from elmbench.numerics.calibrator import StudentShape
from elmbench.numerics.evidence import Posterior, maximise_evidence
from elmbench.numerics.hidden import Blocks, HiddenLayer, with_ones
from elmbench.numerics.least_squares import Spectrum, normal_equations
from elmbench.numerics.prediction import Prediction

_NORMAL_SCORES = ndtri((np.arange(16) + 0.5) / 16)


@dataclass(frozen=True)
class BayesianReadout:
    """A tanh member. Its posterior was too large to store, so it is rebuilt."""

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
        variance = np.asarray(found.std) ** 2
        return found.mean / np.maximum(variance - self.network.posterior.noise_variance, 1.0), variance


@dataclass(frozen=True)
class WarpedShape:
    """The shape of each row's error, where that is symmetric once the target is warped."""

    warp: AsinhWarp
    base: StudentShape
    centre: Vector
    scale: Vector
    """These two are on the warped scale."""
    mean: Vector
    std: Vector

    def interval(self, level: float) -> tuple[Vector, Vector]:
        low, high = (self.warp.undo(self.centre + end * self.scale) for end in self.base.interval(level))
        return np.minimum(low - self.mean, 0) / self.std, np.maximum(high - self.mean, 0) / self.std

    def log_density(self, z: Vector) -> Vector:
        y = self.mean + z * self.std
        warped = (self.warp.apply(y) - self.centre) / self.scale
        return self.base.log_density(warped) + np.log(self.warp.slope(y) * self.std / self.scale)


@dataclass(frozen=True, kw_only=True)
class WarpedIntervals(Intervals):
    """Intervals that are formed on the scale of a warped target, and mapped back."""

    warp: AsinhWarp
    offset: float
    """Where the median lies from the warped mean, in deviations of the error."""

    def around(self, x: Matrix, opinion: Opinion) -> Prediction:
        (mean, variance, disagreement), warp = opinion, self.warp
        warped = super().around(x, (warp.apply(mean), variance * warp.slope(mean) ** 2, disagreement))
        deviations = np.asarray(warped.std)
        centre = warped.mean + self.offset * deviations
        outcomes = warp.undo(centre[:, None] + deviations[:, None] * _NORMAL_SCORES)
        std = np.maximum(outcomes.std(axis=1) / _NORMAL_SCORES.std(), self.least)
        return Prediction(mean, std, WarpedShape(warp, self.shape, centre, deviations, mean, std))
