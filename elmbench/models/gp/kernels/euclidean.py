"""The kernel a · exp(−ρr) + (1 − a) · exp(−r²/2), of a Euclidean distance r under a learnt metric."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.kernels.base import GramGradient, Prior, StagedKernel, loops, plain_decay
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.stored import NOT_STORED

MOST_MIXED = 24  # the mixing matrix has the square of this many entries, however many inputs there are


@dataclass(frozen=True)
class EuclideanKernel(StagedKernel):
    """The parameters are [ln scales | share of each input's warp | mixing matrix | logit a | ln ρ]."""

    warp: AsinhWarp
    mixed: Indices
    """The inputs that the mixing matrix covers: those with the largest scales."""
    is_fine: bool = field(default=False, metadata=NOT_STORED)
    """Its prior expects it to vary over shorter distances. That matters only while it is tuned."""
    profile_size = 2

    @classmethod
    def coarse(cls, x: Matrix) -> Self:
        kernel = cls(np.zeros(0), AsinhWarp.towards_normal(x), np.arange(0))
        return replace(kernel, parameters=kernel.prior().mean)

    def refined(self, x: Matrix, restart: bool = True) -> Self:
        mixed = np.argsort(-self._parts()[0], kind="stable")[:MOST_MIXED]
        parameters = np.r_[self.parameters[:-2], np.zeros(len(mixed) ** 2), self.parameters[-2:]]
        return replace(self, parameters=parameters, mixed=mixed)

    def smooth(self) -> Self:
        """Return this kernel with next to nothing of its rough term."""
        return replace(self, parameters=np.r_[self.parameters[:-2], -12.0, -5.0])

    def prior(self) -> Prior:
        inputs, mixed = len(self.warp.anchor), len(self.mixed)
        mixing, shift = 0.35 / np.sqrt(max(mixed, 1)), 0.5 if self.is_fine else -0.5
        return Prior.of(
            (inputs, shift - 0.5 * np.log(inputs), 1.5 if mixed or self.is_fine else 1.0, 1.0),
            (inputs, 0.5, 0.3, 0.42),
            (mixed**2, 0.0, mixing, 2 * mixing),
            (1, -1.5, 3.0, 1.5),
            (1, -0.5, 1.5, 1.0),
        )

    def _parts(self) -> tuple[Vector, Vector, Matrix]:
        inputs, mixed = len(self.warp.anchor), len(self.mixed)
        log_scales, shares, mixing = np.split(self.parameters[:-2], [inputs, 2 * inputs])
        return np.exp(log_scales), shares, mixing.reshape(mixed, mixed)

    def _profile(self) -> tuple[float, float, float]:
        odds, rate = np.exp(self.parameters[-2:])
        return odds / (1 + odds), rate, 1 / (1 + odds)

    def features(self, x: Matrix) -> Matrix:
        plain = soft_clip(x)
        return np.stack([plain, soft_clip(self.warp.apply(x)) - plain], axis=1)

    def _unmixed(self, features: Matrix) -> Matrix:
        scales, shares, _ = self._parts()
        return (features[:, 0] + shares * features[:, 1]) * scales

    def points(self, features: Matrix) -> Matrix:
        points = self._unmixed(features)
        points[:, self.mixed] += points[:, self.mixed] @ self._parts()[2]
        return points

    def points_gradient(self, features: Matrix, by_point: Matrix) -> Vector:
        (scales, _, mixing), unmixed = self._parts(), self._unmixed(features)
        by_mixed, by_unmixed = by_point[:, self.mixed], by_point.copy()
        by_unmixed[:, self.mixed] += by_mixed @ mixing.T
        return np.r_[
            np.sum(by_unmixed * unmixed, axis=0),
            np.sum(by_unmixed * features[:, 1], axis=0) * scales,
            (unmixed[:, self.mixed].T @ by_mixed).ravel(),
        ]

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        centre = right.mean(axis=0)  # small norms lose less to cancellation
        left, right = left - centre, right - centre
        values = left @ right.T
        loops().euclidean_values(values, np.sum(left**2, 1), np.sum(right**2, 1), *self._profile(), False)
        return values

    def plain_between(self, left: Matrix, right: Matrix) -> Matrix:
        centre, (rough, rate, smooth) = right.mean(axis=0), self._profile()
        left, right = left - centre, right - centre
        squares = np.maximum(np.sum(left**2, 1)[:, None] + np.sum(right**2, 1) - 2 * (left @ right.T), 0)
        return rough * plain_decay(rate * np.sqrt(squares)) + smooth * plain_decay(squares / 2)

    def gram(self, points: Matrix) -> tuple[Matrix, GramGradient]:
        points, (rough, rate, smooth) = points - points.mean(axis=0), self._profile()
        products = blas.dsyrk(1.0, points.T, trans=1, lower=1).T
        values, norms = products.copy(), products.diagonal().copy()
        loops().euclidean_values(values, norms, norms, rough, rate, smooth, True)

        def gradient(by_value: Matrix) -> tuple[Matrix, Vector]:
            by_rough, by_rate, by_smooth = loops().euclidean_pulls(by_value, values, products, rough, rate)
            pulled = blas.dsymm(1.0, by_value.T, np.c_[points, np.ones(len(points))], lower=1)
            by_point = pulled[:, :-1] - pulled[:, -1:] * points
            return by_point, np.array([by_rough * smooth - by_smooth * rough, by_rate])

        return values, gradient

    def spreads(self, features: Matrix) -> Vector:
        spreads = self._unmixed(features).std(axis=0)
        spreads[self.mixed] *= np.linalg.norm(np.eye(len(self.mixed)) + self._parts()[2], axis=1)
        return spreads
