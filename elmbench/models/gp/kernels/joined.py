"""Two kernels A and B joined into one: w₁A + w₂B + w₃A∘B, where ∘ multiplies value by value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import softmax

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.kernels.base import Features, GramGradient, Kernel, Prior, loops
from elmbench.models.gp.kernels.euclidean import EuclideanKernel


def _interleaved(first: Kernel, second: Kernel, of_first: Vector, of_second: Vector) -> Vector:
    """Order two kernels' values as a joined kernel has them: both sets of points, then both profiles."""
    cuts = len(of_first) - first.profile_size, len(of_second) - second.profile_size
    return np.r_[of_first[: cuts[0]], of_second[: cuts[1]], of_first[cuts[0] :], of_second[cuts[1] :]]


@dataclass(frozen=True)
class JoinedKernel(Kernel):
    """The parameters are [A's points | B's points | A's profile | B's profile | logits of w].

    A row's point is its point under A, followed by its point under B.
    """

    first: Kernel
    second: Kernel
    """These two give the form of A and B. Their own parameters are only where the search started."""

    @classmethod
    def of(cls, first: Kernel, second: Kernel, logits: tuple[float, float, float]) -> Self:
        return cls(
            np.r_[_interleaved(first, second, first.parameters, second.parameters), logits], first, second
        )

    @cached_property
    def _kernels(self) -> tuple[Kernel, Kernel]:
        sizes = [len(kernel.parameters) - kernel.profile_size for kernel in (self.first, self.second)]
        runs = np.split(self.parameters[:-3], np.cumsum([*sizes, self.first.profile_size]))
        return (
            replace(self.first, parameters=np.r_[runs[0], runs[2]]),
            replace(self.second, parameters=np.r_[runs[1], runs[3]]),
        )

    def prior(self) -> Prior:
        first = self.first.prior()
        second = self.second.prior()
        logits = Prior.of((3, 0.0, 3.0, 1.0))
        return Prior(
            *(
                np.r_[_interleaved(self.first, self.second, of_first, of_second), of_logits]
                for of_first, of_second, of_logits in zip(first, second, logits, strict=True)
            )
        )

    def features(self, x: Matrix) -> Features:
        return self.first.features(x), self.second.features(x)

    def points(self, features: Features) -> Matrix:
        return np.hstack([kernel.points(own) for kernel, own in zip(self._kernels, features, strict=True)])

    def points_gradient(self, features: Features, by_point: Matrix) -> Vector:
        halves = zip(self._kernels, features, np.hsplit(by_point, 2), strict=True)
        return np.concatenate([kernel.points_gradient(own, by_own) for kernel, own, by_own in halves])

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        halves = zip(self._kernels, np.hsplit(left, 2), np.hsplit(right, 2), strict=True)
        first, second = (kernel.between(*sides) for kernel, *sides in halves)
        return loops().joined_values(first, second, softmax(self.parameters[-3:]), False)

    def plain_between(self, left: Matrix, right: Matrix) -> Matrix:
        halves = zip(self._kernels, np.hsplit(left, 2), np.hsplit(right, 2), strict=True)
        first, second = (kernel.plain_between(*sides) for kernel, *sides in halves)
        weights = softmax(self.parameters[-3:])
        return first * (weights[0] + weights[2] * second) + weights[1] * second

    def gram(self, points: Matrix) -> tuple[Matrix, GramGradient]:
        (first, first_gradient), (second, second_gradient) = (
            kernel.gram(own) for kernel, own in zip(self._kernels, np.hsplit(points, 2), strict=True)
        )
        weights = softmax(self.parameters[-3:])

        def gradient(by_value: Matrix) -> tuple[Matrix, Vector]:
            by_second_value, by_weight = loops().joined_gradient(by_value, first, second, weights)
            by_first, by_first_profile = first_gradient(by_value)
            by_second, by_second_profile = second_gradient(by_second_value)
            by_logit = weights * (by_weight - weights @ by_weight)
            return np.c_[by_first, by_second], np.r_[by_first_profile, by_second_profile, by_logit]

        return loops().joined_values(first, second, weights, True), gradient

    def spreads(self, features: Features) -> Vector:
        first, second = (kernel.spreads(own) for kernel, own in zip(self._kernels, features, strict=True))
        weights = softmax(self.parameters[-3:])
        return (1 - weights[1]) * first + (1 - weights[0]) * second


def _rescaled(kernel: Kernel, inputs: int, log_factor: float) -> Kernel:
    return replace(
        kernel, parameters=kernel.parameters + log_factor * (np.arange(len(kernel.parameters)) < inputs)
    )


def with_city_block(euclidean: EuclideanKernel, city_block: Kernel) -> JoinedKernel:
    """Join two tuned kernels. Each starts a little smoother, since their product is rougher than either."""
    inputs = len(euclidean.warp.anchor)
    return JoinedKernel.of(_rescaled(euclidean, inputs, -0.2), _rescaled(city_block, inputs, -0.3), (0, 0, 0))


def with_second_metric(euclidean: EuclideanKernel) -> JoinedKernel:
    """Join a tuned kernel with a faint, finer copy, which can learn other scales for the small detail."""
    inputs = len(euclidean.warp.anchor)
    unmixed = np.r_[euclidean.parameters[: 2 * inputs], euclidean.parameters[-2:]]
    fine = EuclideanKernel(unmixed, euclidean.warp, np.arange(0), is_fine=True)
    return JoinedKernel.of(euclidean, _rescaled(fine, inputs, 1.2), (0, -3, -2.5))
