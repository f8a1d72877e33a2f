"""A linear fit's error on each row, had that row or its whole group been left out, in closed form.

With the hat matrix S, the errors of a set of rows g are (I − S)_gg⁻¹ times their residuals.
Errors are class-major: where the target has classes, their axis comes before that of the rows.
"""

from collections.abc import Callable, Sequence

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import spans
from elmbench.numerics.least_squares import FeatureBlocks, Triangle
from elmbench.numerics.partitions import rows_by_group
from elmbench.numerics.shifted import Eigen, for_each_class

Rows = slice | Indices
LEAST_SLACK = 1e-13  # a row that the fit passes through would otherwise divide by zero
_WIDEST_RATIO = 1e18  # of eigenvalues: beyond it, the rounding in a null vector would outweigh the rest
_FULL_LEVERAGE = 1 - 1e-8


def errors_by_kernel(kernel: Eigen, target: Vector, penalties: Vector, groups: Indices | None) -> Matrix:
    """A row for each penalty. Here I − S = λ(K + λI)⁻¹, and the λ cancels."""
    inverses, errors = 1 / (kernel.values + penalties[:, None]), kernel.solve(target, penalties)
    if groups is None:
        for rows in spans(errors.shape[-1]):
            errors[..., rows] /= for_each_class(inverses @ kernel.vectors[:, rows] ** 2, target)
        return errors
    rotated = target @ kernel.vectors.T
    inverses = np.minimum(inverses, _WIDEST_RATIO * inverses.min(axis=1, keepdims=True))
    for members in rows_by_group(groups):
        vectors = kernel.vectors[:, members]
        for own, roots in zip(errors, np.sqrt(inverses), strict=True):
            # By QR: with copies and no penalty, the normal equations are singular to rounding.
            basis, triangle = np.linalg.qr(vectors * roots[:, None])
            own[..., members] = np.linalg.solve(triangle, (rotated * roots @ basis).T).T
    return errors


def errors_by_features(
    rotated: Callable[[Rows], Matrix], inverses: Matrix, residuals: Matrix, groups: Indices | None
) -> Matrix:
    """Here S = Zᵀ diag(inverses) Z, for the features Z in the Gram matrix's eigenvectors."""
    errors = residuals.copy()
    if groups is None:
        for rows in spans(errors.shape[-1]):
            slack = np.maximum(1 - inverses @ rotated(rows) ** 2, LEAST_SLACK)
            errors[..., rows] /= for_each_class(slack, errors[0])
        return errors
    for members in rows_by_group(groups):
        features = rotated(members)
        for own, inverse in zip(errors, inverses, strict=True):
            own[..., members] = _without_group(features * np.sqrt(inverse)[:, None], own[..., members].T).T
    return errors


def _without_group(root: Matrix, residuals: Vector) -> Vector:
    """(I − rootᵀ root)⁻¹ residuals, on the smaller side."""
    identity = (1 + LEAST_SLACK) * np.eye(min(root.shape))
    if len(residuals) <= len(root):
        return np.asarray(np.linalg.solve(identity - root.T @ root, residuals))
    return residuals + root.T @ np.linalg.solve(identity - root @ root.T, root @ residuals)


def least_squares_left_out(blocks: FeatureBlocks, target: Vector, sizes: Sequence[int]) -> Matrix:
    """What minimum-norm least squares predicts for each row left out, for each of the nested `sizes`."""
    triangle = Triangle.of(blocks, target)
    predictions = np.empty((len(sizes), *target.T.shape))
    for position, size in enumerate(sizes):
        spectrum = triangle.spectrum(size)
        values = spectrum.singular_values[:, None]
        for rows, block in blocks:
            left = spectrum.directions @ block[:size] / values
            leverage = np.sum(left**2, axis=0)
            residual = target[rows].T - spectrum.projections @ left
            slack = 1 - leverage
            # A row that the fit passes through has no slack; the kernel form of the identity holds there.
            if (exact := leverage > _FULL_LEVERAGE).any():
                inverse_kernel = left[:, exact] / values**2
                residual[..., exact] = spectrum.projections @ inverse_kernel
                slack[exact] = np.sum(left[:, exact] * inverse_kernel, axis=0)
            predictions[position, ..., rows] = target[rows].T - residual / slack
    return predictions
