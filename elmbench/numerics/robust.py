"""Fits that resist outliers: M-estimators by reweighting, and least absolute errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.least_squares import Triangle, in_blocks

TOLERANCE, MOST_REFITS = 1e-4, 50
_GAUSSIAN_MEDIAN = 0.6745  # of |e|, in standard deviations
_ROUNDING = 1e-11

Solve = Callable[[Vector], tuple[Vector, Vector]]
"""From the rows' weights (or their targets), the output weights and the fitted values."""


@dataclass(frozen=True)
class WeightFunction:
    of_ratio: Callable[[Vector], Vector]
    """A row's weight, from |error| / (k · scale)."""
    usual_k: float
    """It keeps 95% of the efficiency of least squares under Gaussian noise."""


WEIGHT_FUNCTIONS = {
    "huber": WeightFunction(lambda r: 1 / np.maximum(1, r), 1.345),
    "bisquare": WeightFunction(lambda r: np.maximum(0, 1 - r**2) ** 2, 4.685),
    "cauchy": WeightFunction(lambda r: 1 / (1 + r**2), 2.385),
    "welsch": WeightFunction(lambda r: np.exp(-np.minimum(r**2, 150)), 2.985),  # no slow subnormals
}


def _median(values: Vector) -> float:
    """On a few hundred values, np.median spends most of its time on checks."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def scaled_errors(target: Vector, fitted: Vector) -> Vector | None:
    """|e| in robust standard deviations. None if the fit passes through half of the rows."""
    sizes = np.abs(target - fitted)
    median = _median(sizes)
    return sizes * (_GAUSSIAN_MEDIAN / median) if median > _ROUNDING * _median(np.abs(target)) else None


@dataclass(frozen=True)
class Reweighted:
    weights: Vector
    refits: int
    settled: bool


def reweight(
    solve: Solve, start: tuple[Vector, Vector], target: Vector, loss: str, k: float, most: int = MOST_REFITS
) -> Reweighted:
    weights, fitted = start
    for refits in range(most):
        if (errors := scaled_errors(target, fitted)) is None:
            return Reweighted(weights, refits, True)
        row_weights = WEIGHT_FUNCTIONS[loss].of_ratio(errors / k)
        if row_weights.max() < _ROUNDING:
            raise ValueError(f"with k = {k:g}, no row keeps any weight. Raise k.")
        previous, (weights, fitted) = weights, solve(row_weights)
        if math.dist(weights, previous) <= TOLERANCE * math.sqrt(weights @ weights):
            return Reweighted(weights, refits + 1, True)
    return Reweighted(weights, most, False)


def reweighted_least_squares(features: Matrix, target: Vector, loss: str, k: float) -> Reweighted:
    """With no ridge. The refits work on the singular vectors, so bad conditioning is met only once."""
    spectrum = Triangle.of(in_blocks(features), target).spectrum(len(features))
    to_weights = spectrum.directions / spectrum.singular_values[:, None]
    basis = to_weights @ features
    # Rows of weight zero can leave a direction undecided; this sends it to zero.
    nudge = np.asfortranarray(1e-12 * np.eye(len(basis)))

    def solve(row_weights: Vector) -> tuple[Vector, Vector]:
        gram = blas.dsyrk(1.0, (basis * np.sqrt(row_weights)).T, beta=1.0, c=nudge, trans=1, lower=1)
        _, coordinates, failed_at = lapack.dposv(
            gram, basis @ (row_weights * target), lower=1, overwrite_a=True
        )
        if failed_at:
            raise np.linalg.LinAlgError("the weighted rows do not decide the output weights")
        return coordinates @ to_weights, coordinates @ basis

    start = spectrum.minimum_norm(), spectrum.projections @ basis
    return reweight(solve, start, target, loss, k)


def lagrangian_step(target: Vector) -> float:
    """μ. For `least_absolute`, the ridge penalty is 2 / (Cμ)."""
    return 2 / (float(np.abs(target).mean()) or 1.0)


def least_absolute(solve: Solve, target: Vector, iterations: int) -> Vector:
    """Towards the least ‖e‖₁ + ‖β‖² / C, by the augmented Lagrangian. `solve` is ridge on a target."""
    threshold = 1 / lagrangian_step(target)
    errors, multipliers = np.zeros((2, len(target)))  # the multipliers are over μ
    for _ in range(iterations):
        weights, fitted = solve(target - errors + multipliers)
        excess = target - fitted + multipliers
        multipliers = excess.clip(-threshold, threshold)
        errors = excess - multipliers
    return weights
