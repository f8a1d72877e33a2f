"""Solving a Gaussian process for numbers, with each row's prediction had it been left out."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.expansion import Expansion, Variance
from elmbench.models.gp.partition import Partition, Region, partition_points
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.trend import Trend, fit_trend, trend_inputs
from elmbench.numerics.partitions import rows_by_group

SOLVED_WHOLE = 3000  # rows
# Each pair is the rows that a region owns, and those that it is padded to. A variance costs the square
# of its region's rows for each new row, so those regions are small.
MEAN_REGIONS, VARIANCE_REGIONS = (500, 1200), (300, 500)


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
    """Solve one region. Left out, the rows G have the errors P[G, G]⁻¹ (PZ)[G], of covariance P[G, G]⁻¹."""
    known, own = sample.subset(region.rows), slice(-region.own, None)
    factor = covariance.sure_factor(covariance.kernel.gram(points[region.rows])[0], known)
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


def solve_kernel(
    covariance: Covariance, sample: Sample, with_trend: bool = False
) -> tuple[Expansion, Vector, Vector]:
    """Solve a tuned kernel on all rows. Also return each row's left-out mean and variance."""
    kernel, rows = covariance.kernel, len(sample.y)
    points = kernel.place(sample.x)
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
    variances += covariance.noise * (1 - 1 / sample.weights)  # a new observation has a weight of 1
    coefficients = [one.coefficients @ detrending for one in solved]
    variance = Variance(sample, variance_partition, amplitude, covariance.noise, covariance.group_effect)
    slopes = None if trend is None else trend.slopes
    found = Expansion(kernel, sample.x, mean_partition, coefficients, None, slopes, variance)
    return found, sample.y - errors, amplitude * variances


def solve_columns(covariance: Covariance, sample: Sample, centre: Vector) -> tuple[Expansion, Matrix]:
    """Solve for a column of targets for each class, around `centre`. Also return the left-out means."""
    points, left_out, coefficients = covariance.kernel.place(sample.x), np.empty_like(sample.y), []
    partition = mean_regions(points)
    for region in partition.regions:
        solved = solve_region(covariance, points, sample, sample.y - centre, region)
        left_out[region.own_rows] = sample.y[region.own_rows] - solved.errors
        coefficients.append(solved.coefficients)
    biases = [centre] * len(coefficients)
    return Expansion(covariance.kernel, sample.x, partition, coefficients, biases), left_out
