"""The general pieces that a fitted member is made of. A model's file holds these, and knows no member's kind.

A kernel expansion (`gp/expansion.py`) and a network of ramps (`joint/network.py`) are pieces too.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.numerics.hidden import HiddenLayer, spans


class Piece(Protocol):
    def mean(self, x: Matrix) -> Matrix:
        """Return each row's mean, or for classes its score for each."""

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        """Return the mean and the variance of a new observation at each row."""


@dataclass(frozen=True)
class Readout:
    """A weighted sum of the inputs, or of a hidden layer on their warp. Without weights it is a constant."""

    weights: Matrix | None
    bias: Any
    variance: float = 1.0
    warp: AsinhWarp | None = None
    layer: HiddenLayer | None = None

    def mean(self, x: Matrix) -> Matrix:
        if self.weights is None:
            return np.full(len(x), self.bias)
        if self.layer and self.warp:
            x = soft_clip(self.warp.apply(x))
            parts = [self.weights @ self.layer.tanh_outputs(x[rows]) for rows in spans(len(x) or 1)]
            return np.concatenate(parts, axis=-1).T + self.bias
        return x @ self.weights + self.bias

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.mean(x), np.full(len(x), self.variance)


@dataclass(frozen=True)
class Blend:
    """The mean of several pieces."""

    pieces: list[Piece]
    by_precision: bool = False
    """At each row, those that are surest there count for most."""
    first_variance: bool = False
    """The first piece's variance stands for all, since it costs far more than a mean does."""

    def mean(self, x: Matrix) -> Matrix:
        if self.by_precision:
            return self.moments(x)[0]
        return np.mean([piece.mean(x) for piece in self.pieces], axis=0)

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        if self.first_variance:
            mean, variance = self.pieces[0].moments(x)
            return np.mean([mean, *(piece.mean(x) for piece in self.pieces[1:])], axis=0), variance
        return self.blended(*np.swapaxes([piece.moments(x) for piece in self.pieces], 0, 1))

    def blended(self, means: Matrix, variances: Matrix) -> tuple[Vector, Vector]:
        if not self.by_precision:
            return means.mean(axis=0), variances.mean(axis=0)
        precisions = 1 / (variances + 1e-300)
        return np.average(means, axis=0, weights=precisions), 1 / precisions.mean(axis=0)


@dataclass(frozen=True)
class Sum:
    """Scores for classes that are the sum of several pieces'."""

    pieces: list[Piece]

    def mean(self, x: Matrix) -> Matrix:
        return np.sum([piece.mean(x) for piece in self.pieces], axis=0)

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        raise NotImplementedError("scores for classes have no variance")


@dataclass(frozen=True)
class Transform:
    """A piece of the warped target. Its errors are added before unwarping, or it would give a median."""

    piece: Piece
    warp: AsinhWarp
    errors: Vector
    """Evenly spaced quantiles of its left-out errors."""
    usual_variance: float
    limits: tuple[float, float]

    def unwarp(self, mean: Vector, variance: Vector) -> tuple[Vector, Vector]:
        outcomes = self.warp.undo(np.clip(mean[:, None] + self.errors, *self.limits))
        return outcomes.mean(axis=1), outcomes.var(axis=1) * variance / self.usual_variance

    def mean(self, x: Matrix) -> Vector:
        return self.unwarp(self.piece.mean(x), np.zeros(len(x)))[0]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.unwarp(*self.piece.moments(x))
