"""Tuning and solving the joint readout. Its blocks come in three stages: single inputs, pairs and kernels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.kernels.base import Kernel
from elmbench.models.gp.partition import partition_points
from elmbench.models.gp.sample import Sample
from elmbench.models.joint.block_ridge import BlockRidge
from elmbench.models.joint.network import Products, RampNetwork, Ramps
from elmbench.models.joint.pairs import telling_pairs
from elmbench.models.joint.singles import Single, single_inputs

_LANDMARKS, _LANDMARK_NOISE = 400, 1e-6
_MOST_PAIRED_INPUTS = 200


@dataclass(frozen=True)
class Landmarks:
    """Nyström's features: a kernel's values at some training rows, whitened so that a ridge imitates it."""

    kernel: Kernel
    x: Matrix
    whitening: Matrix

    @classmethod
    def of(cls, kernel: Kernel, sample: Sample, rng: np.random.Generator) -> "Landmarks":
        rows = rng.permutation(len(sample.y))[: min(_LANDMARKS, len(sample.y) // 2)]
        own = replace(sample.subset(rows), groups=None)
        factor = Covariance(kernel, 0.0, _LANDMARK_NOISE).sure_factor(
            kernel.gram(kernel.place(own.x))[0], own
        )
        return cls(kernel, own.x, inverse_of_triangle(factor))

    def outputs(self, x: Matrix) -> Matrix:
        values = self.kernel.between(self.kernel.place(x), self.kernel.place(self.x))
        return blas.dtrmm(1.0, self.whitening, values.T, lower=1, overwrite_b=True).T

    def expansion(self, weights: Matrix) -> Expansion:
        return Expansion(
            self.kernel, self.x, partition_points(self.x, len(self.x)), [self.whitening.T @ weights]
        )


@dataclass(frozen=True)
class Design:
    """The readout's tuning: its blocks, and their variances."""

    singles: list[Single]
    pairs: list[Products]
    landmarks: list[Landmarks]
    log_variances: Vector
    noise: float


def _single_blocks(singles: list[Single], x: Matrix) -> Iterator[tuple[str, Matrix]]:
    for single in singles:
        outputs = single.ramps.outputs(x)
        yield from ((kind, outputs @ weights) for kind, weights in single.blocks.items())


def _layer_blocks(layers: Sequence[Products | Landmarks], x: Matrix) -> Iterator[tuple[str, Matrix]]:
    return (("pair" if isinstance(layer, Products) else "kernel", layer.outputs(x)) for layer in layers)


def tune_readout(
    x: Matrix, sample: Sample, kernels: Sequence[Kernel], rng: np.random.Generator
) -> tuple[Design, BlockRidge]:
    """Choose the blocks and their variances on `sample`. The inputs `x` of all the rows place the knots.

    Numbers get the single inputs alone, since the other members have their interactions already.
    """
    singles, ridge = single_inputs(x), BlockRidge(sample.y)
    pairs, landmarks = list[Products](), [Landmarks.of(kernel, sample, rng) for kernel in kernels]
    ridge.add(_single_blocks(singles, sample.x))
    ridge.fit([0, 2, 2] if ridge.has_classes else [7])
    if ridge.has_classes and len(singles) <= _MOST_PAIRED_INPUTS:
        pairs = telling_pairs(singles, sample.x, ridge.residuals, ridge.curvatures)
    for layers in (pairs, landmarks):
        if layers:
            ridge.add(_layer_blocks(layers, sample.x))
            ridge.fit([3])
    return Design(singles, pairs, landmarks, ridge.log_variances, ridge.noise), ridge


def solve_readout(
    design: Design, sample: Sample, ridge: BlockRidge | None = None
) -> tuple[list[RampNetwork | Expansion], Matrix]:
    """Return pieces whose sum is the fit, and the left-out scores. `ridge` may hold these rows already."""
    if ridge is None:
        ridge = BlockRidge(sample.y)
        ridge.add(_single_blocks(design.singles, sample.x))
        ridge.add(_layer_blocks([*design.pairs, *design.landmarks], sample.x))
        ridge.log_variances, ridge.noise = design.log_variances, design.noise
        if ridge.has_classes:  # numbers need one step alone
            ridge.fit([0, 0])
    ridge.fit([0])
    found, bias = ridge.block_weights()
    weights, left_out = iter(found), ridge.left_out(sample.groups)
    of_ramps = np.concatenate(
        [sum(own @ next(weights) for own in one.blocks.values()) for one in design.singles]
    )
    ramps = Ramps.joined([one.ramps for one in design.singles])
    if not ridge.has_classes:
        variance = float(np.mean((left_out[:, 0] - sample.y) ** 2)) + 1e-30
        return [RampNetwork(ramps, of_ramps[:, 0], float(bias[0]), variance)], left_out[:, 0]
    pairs = [RampNetwork(layer, next(weights)) for layer in design.pairs]
    kernels = [layer.expansion(next(weights)) for layer in design.landmarks]
    return [RampNetwork(ramps, of_ramps, bias), *pairs, *kernels], left_out
