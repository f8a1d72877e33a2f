"""A tuned kernel ELM, which is a Gaussian process, solved region by region."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.stacked.covariance import Covariance, inverse_of_triangle
from elmbench.models.stacked.member import Candidate, Member, shares
from elmbench.models.stacked.partition import Partition, Region, partition_points
from elmbench.models.stacked.sample import Sample
from elmbench.numerics.partitions import rows_by_group
from elmbench.stored import RenamedFields

# The rows that a region owns, and is padded to. A variance needs a factor, which is too large to keep,
# so it is worked out again from small regions. It only guides the noise model, which is fitted to the same.
MEAN_REGIONS, VARIANCE_REGIONS = (1500, 3000), (300, 500)
_BATCH = 256  # new rows at a time, so that their kernel values stay in the cache


def _batches(rows: Indices) -> Iterator[Indices]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


@dataclass(frozen=True)
class KernelMember(Member, RenamedFields):
    covariance: Covariance
    amplitude: float
    sample: Sample
    """With the kernel's points for inputs."""
    mean_partition: Partition
    coefficients: list[Vector]
    variance_partition: Partition

    def _points(self, x: Matrix) -> Matrix:
        return self.covariance.kernel.points(self.covariance.kernel.features(x))

    def mean(self, x: Matrix) -> Vector:
        points, mean, regions = self._points(x), np.empty(len(x)), self.mean_partition
        for region, coefficients, rows in zip(
            regions.regions, self.coefficients, regions.route(points), strict=True
        ):
            known = self.sample.x[region.rows]
            for batch in _batches(rows):
                mean[batch] = self.covariance.kernel.between(points[batch], known) @ coefficients
        return mean

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        points, explained, kernel = self._points(x), np.empty(len(x)), self.covariance.kernel
        for region, rows in zip(
            self.variance_partition.regions, self.variance_partition.route(points), strict=True
        ):
            if not len(rows):
                continue
            known = self.sample.subset(region.rows)
            inverse = inverse_of_triangle(self.covariance.factor(kernel.gram(known.x)[0], known))
            for batch in _batches(rows):
                values = kernel.between(points[batch], known.x)
                whitened = blas.dtrmm(1.0, inverse, values.T, lower=1, overwrite_b=True)
                explained[batch] = np.einsum("ij,ij->j", whitened, whitened)
        unshared = self.covariance.noise + (0 if self.sample.groups is None else self.covariance.group_effect)
        return self.mean(x), self.amplitude * (np.maximum(1 - explained, 0) + unshared)


def _solve(covariance: Covariance, sample: Sample, region: Region) -> tuple[Vector, Vector, Vector]:
    """A region's coefficients α, and the left-out errors and variances of its own rows.

    With P the precision, leaving out the rows G gives the errors P[G, G]⁻¹ α[G], of covariance P[G, G]⁻¹.
    """
    known, own = sample.subset(region.rows), slice(-region.own, None)
    factor = covariance.factor(covariance.kernel.gram(known.x)[0], known)
    coefficients = lapack.dpotrs(factor, known.y, lower=1)[0]
    if known.groups is None:
        inverse = inverse_of_triangle(factor[own, own])  # the last rows of P need only the factor's last
        variances = 1 / np.einsum("ij,ij->j", inverse, inverse)
        return coefficients, coefficients[own] * variances, variances
    inverse, (errors, variances) = inverse_of_triangle(factor), np.empty((2, len(known.y)))
    for rows in rows_by_group(known.groups):
        left_out = np.linalg.inv(inverse[:, rows].T @ inverse[:, rows])
        errors[rows], variances[rows] = left_out @ coefficients[rows], left_out.diagonal()
    return coefficients, errors[own], variances[own]


def solve_kernel(covariance: Covariance, sample: Sample) -> Candidate:
    kernel = covariance.kernel
    features = kernel.features(sample.x)
    sample = Sample(kernel.points(features), sample.y, sample.weights, sample.groups)
    mean_partition, variance_partition = (
        partition_points(sample.x, *rows) for rows in (MEAN_REGIONS, VARIANCE_REGIONS)
    )
    coefficients, (errors, variances) = [], np.empty((2, len(sample.y)))
    for region in mean_partition.regions:
        own = region.rows[-region.own :]
        solution, errors[own], variances[own] = _solve(covariance, sample, region)
        coefficients.append(solution)
    if len(variance_partition.regions) > 1:
        for region in variance_partition.regions:
            variances[region.rows[-region.own :]] = _solve(covariance, sample, region)[2]
    amplitude = max(float(np.mean(errors**2 / variances)), 1e-100)
    variances += covariance.noise * (1 - 1 / sample.weights)  # of one observation, not of a merged row
    member = KernelMember(covariance, amplitude, sample, mean_partition, coefficients, variance_partition)
    return Candidate(member, sample.y - errors, amplitude * variances, shares(kernel.spreads(features)))
