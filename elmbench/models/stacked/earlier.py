"""Reading the stacks that versions 0.2.0 and 0.3.0 stored into today's pieces.

Each function takes the fields that a file holds under one name. Their parts have been read already.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.expansion import Expansion, Variance
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.bayesian_network import BayesianNetwork
from elmbench.models.stacked.answers import Pieces
from elmbench.models.stacked.class_combiner import ClassCombiner
from elmbench.models.stacked.extrapolation import Bound
from elmbench.models.stacked.intervals import Intervals
from elmbench.models.stacked.noise import NoiseNetwork
from elmbench.models.stacked.number_combiner import NumberCombiner
from elmbench.models.stacked.pieces import Blend, Readout, Transform
from elmbench.models.stacked.recall import Recall
from elmbench.models.stacked.second_stage import SecondStage
from elmbench.models.stacked.stack import ClassStack, Stack
from elmbench.numerics.evidence import Posterior, maximise_evidence
from elmbench.numerics.hidden import Blocks, HiddenLayer, with_ones
from elmbench.numerics.least_squares import Spectrum, normal_equations

_NO_BOUND = Bound()


@dataclass(frozen=True)
class BayesianReadout:
    """The tanh member of versions 0.2.0 and 0.3.0. Its posterior was too large to store, so it is rebuilt."""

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


def _process(
    covariance: Any,
    amplitude: float,
    sample: Any,
    mean_partition: Any,
    coefficients: Any,
    variance_partition: Any,
    slopes: Any = None,
) -> Expansion:
    variance = Variance(sample, variance_partition, amplitude, covariance.noise, covariance.group_effect)
    return Expansion(covariance.kernel, sample.x, mean_partition, coefficients, None, slopes, variance)


def _whole_network(warp: Any, network: Any) -> BayesianReadout:
    own = network.posterior
    return BayesianReadout(warp, network.layer.weights, own.mean, own.alpha, own.noise_variance, None, own)


def _number_stack(
    columns: Any,
    members: dict[str, Any],
    weights: dict[str, float],
    relevance: Any,
    noise: NoiseNetwork,
    scale_to_deviation: float,
    repeats: Any,
    shape: Any,
    widening: float,
    skew: Any = None,
    second_stage: Any = None,
    extrapolation: Any = None,
    floor: Bound = _NO_BOUND,
    ceiling: Bound = _NO_BOUND,
    wild_rows: tuple[int, ...] = (),
    edge: Any = None,
    even_share: float = 0.0,
) -> Stack:
    space, stage = second_stage or (None, None)
    combiner = NumberCombiner(
        np.array([weights[name] for name in members]),
        Intervals(noise, widening * scale_to_deviation, shape, **(vars(skew) if skew else {})),
        floor,
        ceiling,
        even_share,
        stage,
        repeats and Recall(repeats.x, repeats.means, widening * repeats.deviations),
        extrapolation,
        stops_at_bounds=extrapolation is not None,
    )
    own = Pieces(list(members.values()), edge)
    return Stack(columns, own, combiner, weights, relevance, space, wild_rows=wild_rows)


def _class_stack(columns: Any, tunings: list[Any], factors: Any, offsets: Any, weights: Any) -> ClassStack:
    if not tunings:  # no member had any weight
        tunings, factors = [Readout(np.zeros((len(columns), len(offsets))), 0.0)], np.ones(1)
    return ClassStack(
        columns, Pieces(tunings), ClassCombiner(factors, np.ones(len(factors)), offsets), weights
    )


EARLIER: dict[str, Callable[..., Any]] = {
    "Stack": _number_stack,
    "ForwardStack": _number_stack,
    "ClassStack": _class_stack,
    "GaussianProcess": _process,
    "KernelMember": lambda **fields: replace(_process(**fields), is_placed=True),
    "KernelScores": Expansion,
    "FineKernel": EuclideanKernel,
    "TanhNetwork": BayesianReadout,
    "NetworkMember": _whole_network,
    "NetworkScores": lambda warp, layer, output_weights, shares: Readout(
        output_weights, shares, 1.0, warp, layer
    ),
    "Linear": Readout,
    "Constant": lambda value: Readout(None, value),
    "Average": lambda members: Blend(members),
    "PrecisionWeighted": lambda members: Blend(members, by_precision=True),
    "Unbent": lambda member, **fields: Transform(member, **fields),
    "NoiseModel": lambda features, **fields: NoiseNetwork(**vars(features), **fields),
    "SecondStage": lambda space, **fields: (space, SecondStage(**fields)),
    # These four are only parts of the ones above.
    **dict.fromkeys(("Covariance", "NoiseFeatures", "Repeats", "Skew"), SimpleNamespace),
}
