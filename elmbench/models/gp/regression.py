"""A tuned kernel ELM, which is a Gaussian process. On many rows, each region of a partition has its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.kernels.base import Kernel
from elmbench.models.gp.partition import Partition, Region, partition_points
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.trend import Trend, fit_trend, trend_inputs
from elmbench.models.stacked.member import Candidate, Member, shares
from elmbench.numerics.partitions import rows_by_group

SOLVED_WHOLE = 3000  # rows
# The rows that a region owns, and is padded to. A variance needs a factor, which is too large to keep, so it
# is worked out again from small regions. It only guides the noise model, which is fitted to the same.
MEAN_REGIONS, VARIANCE_REGIONS = (500, 1200), (300, 500)
_BATCH = 256  # new rows at a time, so that their kernel values stay in the cache


def _batches(rows: Indices) -> Iterator[Indices]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


@dataclass(frozen=True)
class GaussianProcess(Member):
    covariance: Covariance
    amplitude: float
    sample: Sample
    mean_partition: Partition
    coefficients: list[Vector]
    """For each region of `mean_partition`, the weight of each of its rows."""
    variance_partition: Partition
    slopes: Vector | None = None
    """The linear trend, if there is one."""

    @cached_property
    def known_points(self) -> Matrix:
        return self.covariance.kernel.place(self.sample.x)

    def _mean(self, x: Matrix, points: Matrix) -> Vector:
        mean = np.zeros(len(x)) if self.slopes is None else trend_inputs(x) @ self.slopes
        regions, routes = self.mean_partition.regions, self.mean_partition.route(points)
        for region, coefficients, rows in zip(regions, self.coefficients, routes, strict=True):
            for batch in _batches(rows):
                known = self.known_points[region.rows]
                mean[batch] += self.covariance.kernel.between(points[batch], known) @ coefficients
        return mean

    def mean(self, x: Matrix) -> Vector:
        return self._mean(x, self.covariance.kernel.place(x))

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        kernel, partition = self.covariance.kernel, self.variance_partition
        points, explained = kernel.place(x), np.empty(len(x))
        for region, rows in zip(partition.regions, partition.route(points), strict=True):
            if not len(rows):
                continue
            known = self.known_points[region.rows]
            inverse = inverse_of_triangle(self.covariance.sure_factor(known, self.sample.subset(region.rows)))
            for batch in _batches(rows):
                values = kernel.between(points[batch], known)
                whitened = blas.dtrmm(1.0, inverse, values.T, lower=1, overwrite_b=True)
                explained[batch] = np.einsum("ij,ij->j", whitened, whitened)
        unshared = self.covariance.noise + (0 if self.sample.groups is None else self.covariance.group_effect)
        return self._mean(x, points), self.amplitude * (np.maximum(1 - explained, 0) + unshared)


@dataclass(frozen=True)
class KernelScores:
    """A kernel member for classes. It gives a score for each, and needs no variance."""

    kernel: Kernel
    x: Matrix
    partition: Partition
    coefficients: list[Matrix]
    """For each region, a row for each of its rows and a column for each class."""
    biases: list[Vector]

    @cached_property
    def known_points(self) -> Matrix:
        return self.kernel.place(self.x)

    def scores(self, x: Matrix) -> Matrix:
        points, found = self.kernel.place(x), np.empty((len(x), len(self.biases[0])))
        for at, rows in enumerate(self.partition.route(points)):
            for batch in _batches(rows):
                values = self.kernel.between(
                    points[batch], self.known_points[self.partition.regions[at].rows]
                )
                found[batch] = values @ self.coefficients[at] + self.biases[at]
        return found


def mean_regions(points: Matrix) -> Partition:
    return partition_points(points, *(MEAN_REGIONS if len(points) > SOLVED_WHOLE else (len(points),) * 2))


@dataclass(frozen=True)
class Solved:
    """What one region's precision P makes of the columns Z, which are the target and the trend's inputs."""

    coefficients: Matrix
    """PZ, for all of the region's rows."""
    products: Matrix
    """The share of ZᵀPZ that the region's own rows add, given its neighbours."""
    errors: Matrix
    """For the region's own rows, each column's error when the row, or its group, is left out."""
    variances: Vector


def solve_region(
    covariance: Covariance,
    points: Matrix,
    sample: Sample,
    columns: Matrix,
    region: Region,
    by_group: bool = True,
) -> Solved:
    """Leaving out the rows G gives the errors P[G, G]⁻¹ (PZ)[G], whose covariance is P[G, G]⁻¹."""
    known, own = sample.subset(region.rows), slice(-region.own, None)
    factor = covariance.sure_factor(points[region.rows], known)
    whitened = blas.dtrsm(1.0, factor, columns[region.rows], lower=1)
    coefficients = blas.dtrsm(1.0, factor, whitened, lower=1, trans_a=1)
    products = whitened[own].T @ whitened[own]
    if known.groups is None or not by_group:
        inverse = inverse_of_triangle(factor[own, own])  # the last rows of P need only the factor's last
        variances = 1 / np.einsum("ij,ij->j", inverse, inverse)
        return Solved(coefficients, products, coefficients[own] * variances[:, None], variances)
    inverse = inverse_of_triangle(factor)
    errors = np.empty_like(coefficients)
    variances = np.empty(len(factor))
    for rows in rows_by_group(known.groups):
        left_out = np.linalg.inv(inverse[:, rows].T @ inverse[:, rows])
        errors[rows], variances[rows] = left_out @ coefficients[rows], left_out.diagonal()
    return Solved(coefficients, products, errors[own], variances[own])


def _without_own_part(errors: Vector, whole: Solved, trend: Trend, groups: Indices | None) -> Vector:
    """Correct the left-out errors for the part that each row, or its group, had in setting the slopes."""
    left, right = whole.errors[:, 1:] @ trend.root, whole.coefficients[:, 1:] @ trend.root
    if groups is None:
        return errors / np.maximum(1 - np.einsum("ij,ij->i", left, right), 1e-9)
    errors = errors.copy()
    for rows in rows_by_group(groups):
        errors[rows] = np.linalg.solve(np.eye(len(rows)) - left[rows] @ right[rows].T, errors[rows])
    return errors


def solve_kernel(covariance: Covariance, sample: Sample, with_trend: bool = False) -> Candidate:
    """Solve a tuned kernel on all rows of `sample`, with or without a linear trend beside it."""
    kernel, rows = covariance.kernel, len(sample.y)
    features = kernel.features(sample.x)
    points = kernel.points(features)
    mean_partition = mean_regions(points)
    variance_partition = partition_points(points, *VARIANCE_REGIONS)
    columns = np.c_[sample.y, trend_inputs(sample.x)] if with_trend else sample.y[:, None]
    solved = [solve_region(covariance, points, sample, columns, region) for region in mean_partition.regions]
    trend = fit_trend(np.sum([one.products for one in solved], axis=0), rows) if with_trend else None
    detrending = np.ones(1) if trend is None else np.r_[1, -trend.slopes]

    errors, variances = np.empty((2, rows))
    for region, one in zip(mean_partition.regions, solved, strict=True):
        errors[region.own_rows], variances[region.own_rows] = one.errors @ detrending, one.variances
    if trend is not None and len(solved) == 1:  # among more rows, none has a part worth counting
        errors = _without_own_part(errors, solved[0], trend, sample.groups)
    if len(variance_partition.regions) > 1:
        for region in variance_partition.regions:
            variances[region.own_rows] = solve_region(
                covariance, points, sample, columns[:, :1], region
            ).variances
    amplitude = max(float(np.mean(errors**2 / variances)), 1e-100)
    variances += covariance.noise * (1 - 1 / sample.weights)  # of one observation, not of a merged row
    coefficients = [one.coefficients @ detrending for one in solved]
    slopes = None if trend is None else trend.slopes
    member = GaussianProcess(
        covariance, amplitude, sample, mean_partition, coefficients, variance_partition, slopes
    )
    return Candidate(member, sample.y - errors, amplitude * variances, shares(kernel.spreads(features)))
