"""The kernel exp(−Σ |zⱼ − z′ⱼ|), which behaves like a forest. Each zⱼ is a learnt, rising function of xⱼ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.kernels.base import GramGradient, Prior, StagedKernel, loops, plain_decay
from elmbench.models.gp.warps import mid_ranks, order_statistics, soft_clip

PIECES = 8
_RANKED_VALUES = 500


def _standardised_ranks(column: Vector) -> Vector:
    _, ranks, which = mid_ranks(column)
    return (ranks[which] - 0.5) / (ranks[which].std() or 1.0)


@dataclass(frozen=True)
class CityBlockKernel(StagedKernel):
    """The parameters are [ln scales | ln slopes, piece by piece]. Steep pieces are where a tree would cut."""

    values: Matrix
    ranks: Matrix
    knots: Matrix
    """Where the pieces meet: a row for each joint, and none while the kernel is coarse."""
    noise_restart = -2.0
    profile_size = 0

    @classmethod
    def coarse(cls, x: Matrix) -> Self:
        values = order_statistics(x, _RANKED_VALUES)
        kernel = cls(np.zeros(0), values, np.apply_along_axis(_standardised_ranks, 0, values), x[:0].copy())
        return replace(kernel, parameters=kernel.prior().mean)

    def refined(self, x: Matrix, restart: bool = True) -> Self:
        knots = np.quantile(self.features(x), np.arange(1, PIECES) / PIECES, axis=0, method="nearest")
        # The coarse search takes fine detail for noise, and a scale near 0 has no gradient to come back by.
        log_scales = np.maximum(self.parameters, -np.log(x.shape[1]) if restart else -np.inf)
        return replace(self, parameters=np.r_[log_scales, np.zeros(PIECES * x.shape[1])], knots=knots)

    def prior(self) -> Prior:
        inputs, centre = self.values.shape[1], -np.log(self.values.shape[1]) - 1
        if not len(self.knots):
            return Prior.of((inputs, centre, 0.8, 1.0))  # narrow, so that no input is written off early
        return Prior.of((inputs, centre, 1.5, 1.0), (PIECES * inputs, 0.0, 0.7, 1.05))

    def features(self, x: Matrix) -> Matrix:
        ranks = [np.interp(*columns) for columns in zip(x.T, self.values.T, self.ranks.T, strict=True)]
        return (soft_clip(x) + np.column_stack(ranks)) / 2

    def _pieces(self, features: Matrix) -> Iterator[tuple[Vector, Matrix]]:
        """Yield each straight piece's slopes, and the features clipped to that piece."""
        logs = self.parameters.reshape(-1, features.shape[1])
        slopes = np.exp(logs[0] + logs[1:] if len(self.knots) else logs)
        for slope, (low, high) in zip(slopes, pairwise([-np.inf, *self.knots, np.inf]), strict=True):
            yield slope, np.minimum(np.maximum(features, low), high)

    def points(self, features: Matrix) -> Matrix:
        return sum((slope * piece for slope, piece in self._pieces(features)), np.zeros_like(features))

    def points_gradient(self, features: Matrix, by_point: Matrix) -> Vector:
        by_slope = [slope * np.einsum("ij,ij->j", piece, by_point) for slope, piece in self._pieces(features)]
        return np.concatenate([np.sum(by_slope, axis=0), *by_slope]) if len(self.knots) else by_slope[0]

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        return loops().city_block_values(left.T.copy(), right.T.copy(), False)

    def plain_between(self, left: Matrix, right: Matrix) -> Matrix:
        distances = np.zeros((len(left), len(right)))
        for own, others in zip(left.T, right.T.copy(), strict=True):
            distances += np.abs(own[:, None] - others)
        return plain_decay(distances)

    def gram(self, points: Matrix) -> tuple[Matrix, GramGradient]:
        columns = points.T.copy()
        values = loops().city_block_values(columns, columns, True)
        return values, lambda by_value: (
            loops().city_block_gradient(by_value, values, columns).T,
            np.zeros(0),
        )

    def spreads(self, features: Matrix) -> Vector:
        return self.points(features).std(axis=0)
