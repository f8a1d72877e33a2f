"""A fitted Gaussian process: a weighted sum of kernel values. On many rows, each region has its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.kernels.base import Kernel
from elmbench.models.gp.partition import Partition
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.trend import trend_inputs
from elmbench.numerics.hidden import FEW_ROWS

_BATCH = 256  # new rows at a time, so that their kernel values stay in the cache
_KEPT_FACTORS = 20  # for each kernel, at 2 MB each


def _batches(rows: Indices) -> Iterator[Indices]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


def _between(kernel: Kernel, left: Matrix, right: Matrix, is_few: bool) -> Matrix:
    return kernel.plain_between(left, right) if is_few else kernel.between(left, right)


@dataclass(frozen=True)
class Variance:
    """What a variance is worked out from. A factor is too large for a file, so it is made on first use."""

    sample: Sample
    partition: Partition
    amplitude: float
    noise: float
    group_effect: float
    """This and the noise are in units of the amplitude."""

    @cached_property
    def _kept(self) -> dict[tuple[int, bool], Matrix]:
        return {}

    def _inverse_factor(self, kernel: Kernel, known: Matrix, at: int, is_few: bool) -> Matrix:
        """The two ways to work out a kernel round differently, so each has its own factor."""
        if (found := self._kept.get((at, is_few))) is None:
            rows = self.partition.regions[at].rows
            values = kernel.plain_between(known[rows], known[rows]) if is_few else kernel.gram(known[rows])[0]
            covariance = Covariance(kernel, self.group_effect, self.noise)
            found = inverse_of_triangle(covariance.sure_factor(values, self.sample.subset(rows)))
            if len(self._kept) < _KEPT_FACTORS:
                self._kept[at, is_few] = found
        return found

    def at(self, kernel: Kernel, known: Matrix, points: Matrix) -> Vector:
        """Return the variance of a new observation at each point. `known` are the sample's points."""
        explained, is_few = np.empty(len(points)), len(points) <= FEW_ROWS
        for at, rows in enumerate(self.partition.route(points)):
            if not len(rows):
                continue
            own = known[self.partition.regions[at].rows]
            inverse = self._inverse_factor(kernel, known, at, is_few)
            for batch in _batches(rows):
                values = _between(kernel, points[batch], own, is_few)
                whitened = blas.dtrmm(1.0, inverse, values.T, lower=1, overwrite_b=True)
                explained[batch] = np.einsum("ij,ij->j", whitened, whitened)
        unshared = self.noise + (0 if self.sample.groups is None else self.group_effect)
        return self.amplitude * (np.maximum(1 - explained, 0) + unshared)


@dataclass(frozen=True)
class Expansion:
    kernel: Kernel
    x: Matrix
    partition: Partition
    coefficients: list[Matrix]
    """For each region, the weight of each of its rows. With classes, there is a column for each."""
    biases: list[Vector] | None = None
    slopes: Vector | None = None
    """The linear trend, if there is one."""
    variance: Variance | None = None
    is_placed: bool = False
    """Whether `x` holds the kernel's points in place of the inputs, as in the files of version 0.2.0."""

    @cached_property
    def known_points(self) -> Matrix:
        return self.x if self.is_placed else self.kernel.place(self.x)

    def _mean(self, x: Matrix, points: Matrix) -> Matrix:
        mean = np.zeros((len(x), *self.coefficients[0].shape[1:]))
        for at, rows in enumerate(self.partition.route(points)):
            for batch in _batches(rows):
                own = self.known_points[self.partition.regions[at].rows]
                values = _between(self.kernel, points[batch], own, len(x) <= FEW_ROWS)
                mean[batch] = values @ self.coefficients[at] + (self.biases[at] if self.biases else 0.0)
        return mean if self.slopes is None else mean + trend_inputs(x) @ self.slopes

    def mean(self, x: Matrix) -> Matrix:
        return self._mean(x, self.kernel.place(x))

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        assert self.variance, "an expansion for classes has no variance"
        points = self.kernel.place(x)
        return self._mean(x, points), self.variance.at(self.kernel, self.known_points, points)
