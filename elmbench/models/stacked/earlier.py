"""Reading the stacks that versions 0.2.0 and 0.3.0 stored into today's pieces.

Each function takes the fields that a file holds under one name. Their parts have been read already.
"""

from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from elmbench.models.gp.expansion import Expansion, Variance
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.stacked.answers import Pieces
from elmbench.models.stacked.class_combiner import ClassCombiner
from elmbench.models.stacked.earlier_pieces import BayesianReadout, WarpedIntervals
from elmbench.models.stacked.extrapolation import Bound
from elmbench.models.stacked.intervals import Intervals
from elmbench.models.stacked.noise import NoiseNetwork
from elmbench.models.stacked.number_combiner import NumberCombiner
from elmbench.models.stacked.pieces import Blend, Readout, Transform
from elmbench.models.stacked.recall import Recall
from elmbench.models.stacked.second_stage import SecondStage
from elmbench.models.stacked.stack import ClassStack, Stack

_NO_BOUND = Bound()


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
    intervals = noise, widening * scale_to_deviation, shape
    combiner = NumberCombiner(
        np.array([weights[name] for name in members]),
        WarpedIntervals(*intervals, **vars(skew)) if skew else Intervals(*intervals),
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
