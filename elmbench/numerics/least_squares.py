"""Minimum-norm least squares for every leading set of features from one factorisation.

A target is a vector, or has a column for each class. The weights then have a row for each class.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, blas, lapack, lstsq, svd

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.hidden import spans

FeatureBlocks = Iterable[tuple[slice, Matrix]]
"""Feature-major blocks, each with the data rows that it covers. Some functions pass over them twice."""

EPSILON = float(np.finfo(np.float64).eps)
# The normal equations lose up to EPSILON / rcond, so above this they keep seven digits or more.
_SAFE_GRAM_RCOND = 1e-9
# Above this, no singular value is near the cut, and back substitution gives the minimum-norm answer.
_SAFE_TRIANGLE_RCOND = 1e-11
_CLEAR_RANK = 1e-9  # pivoted QR is trusted if no singular value lies between this share and the cut
_LONG = 1000  # from this many rows, most blocks are whole, and so aligned as the compiled Gram loop needs
_NARROW = 256  # up to this many features, a Gram matrix is cheap however few the rows


@dataclass(frozen=True)
class Spectrum:
    """A linear problem in the basis of its singular vectors, with the null space cut."""

    singular_values: Vector
    directions: Matrix
    """The right singular vectors, a row each."""
    projections: Vector
    """The target's component along each left singular vector."""
    unexplained: float
    """The least-squares residual sum of squares."""
    rows: int

    @classmethod
    def of_gram(cls, lower_gram: Matrix, moments: Vector, target_square: float, rows: int) -> "Spectrum":
        """Quicker than by QR, but blind below 1e-7 of the largest singular value: for regularised fits."""
        squares, vectors = np.linalg.eigh(lower_gram)
        kept = np.flatnonzero(squares > 1e-14 * squares[-1])[::-1][:rows]
        values, directions = np.sqrt(squares[kept]), vectors.T[kept]
        projections = directions @ moments / values
        return cls(values, directions, projections, max(target_square - projections @ projections, 0.0), rows)

    def minimum_norm(self) -> Vector:
        return (self.projections / self.singular_values) @ self.directions


@dataclass(frozen=True)
class Triangle:
    """R of the QR factorisation of [features | target]: all that least squares needs of the rows."""

    factor: Matrix
    rows: int
    target_shape: tuple[int, ...] = ()
    """Of one row's target: empty for a number."""

    @property
    def target(self) -> Matrix:
        """The factor's last column, or its columns for the classes."""
        return self.factor[:, -self.target_shape[0] :] if self.target_shape else self.factor[:, -1]

    @classmethod
    def of(cls, blocks: FeatureBlocks, target: Vector) -> "Triangle":
        factor = None
        for rows, block in blocks:
            stacked = np.vstack([block, target[rows].T])
            if factor is not None:
                stacked = np.hstack([factor.T, stacked])
            packed = lapack.dgeqrf(stacked.T, lwork=64 * len(stacked), overwrite_a=True)[0]
            factor = np.triu(packed[: len(stacked)])
        if factor is None:
            raise ValueError("there are no rows to fit")
        return cls(factor, len(target), target.shape[1:])

    @classmethod
    def of_tall(cls, features: Matrix, target: Vector) -> "Triangle":
        """The same to rounding, and twice as fast on thousands of rows, by LAPACK's recursive QR."""
        factor = np.empty((0, len(features) + 1))
        for rows, block in in_blocks(features, 1024):
            stacked = np.hstack([factor.T, np.vstack([block, target[rows]])]).T
            factor = np.triu(
                lapack.dgeqrt(min(32, *stacked.shape), stacked, overwrite_a=True)[0][: stacked.shape[1]]
            )
        return cls(factor, len(target))

    def spectrum(self, size: int, cut: float | None = None) -> Spectrum:
        """Of the first `size` features. The default relative cut is that of SciPy's and MATLAB's pinv."""
        leading, target = self.factor[:size, :size], self.target
        left, values, right = thin_svd(leading)
        kept = values > values[0] * (max(self.rows, size) * EPSILON if cut is None else cut)
        projections = target[:size].T @ left
        unexplained = np.sum(projections[..., ~kept] ** 2) + np.sum(target[size:] ** 2)
        return Spectrum(values[kept], right[kept], projections[..., kept], float(unexplained), self.rows)

    def solve(self, size: int) -> Vector:
        leading = self.factor[:size, :size]
        if size <= self.rows and lapack.dtrcon(leading)[0] > _SAFE_TRIANGLE_RCOND:
            return lapack.dtrtrs(leading, self.target[:size])[0].T
        quick = _by_clear_rank(leading, self.target[:size], max(self.rows, size) * EPSILON)
        return self.spectrum(size).minimum_norm() if quick is None else quick


def _by_clear_rank(matrix: Matrix, target: Vector, cut: float) -> Vector | None:
    """Solve by pivoted QR, in a third of the SVD's time. None if the two might see another rank."""
    rows, size = matrix.shape
    padded = np.zeros((size, *target.shape[1:]))
    padded[:rows] = target
    pivots, work = np.zeros(size, np.int32), 64 * (size + padded.size // size + 1)
    factor, weights, _, rank, _ = lapack.dgelsy(matrix, padded, pivots, _CLEAR_RANK, work)
    is_clear = np.linalg.norm(np.triu(factor[rank:, rank:])) < cut * np.linalg.norm(matrix, axis=0).max()
    return weights.T if is_clear else None


def thin_svd(matrix: Matrix) -> tuple[Matrix, Vector, Matrix]:
    try:
        return svd(matrix, full_matrices=False)
    except LinAlgError:  # the fast driver fails to converge on rare matrices
        return svd(matrix, full_matrices=False, lapack_driver="gesvd")


def normal_equations(
    blocks: FeatureBlocks, target: Vector, width: int, row_weights: Vector | None = None
) -> tuple[Matrix, Vector]:
    """The lower triangle of the Gram matrix, and each feature's product with the target."""
    from elmbench.numerics.jit import has_avx512  # planning and tables should not wait for Numba

    if row_weights is None and width <= _NARROW and len(target) >= _LONG and has_avx512():
        return _narrow_normal_equations(blocks, target, width)
    gram, moments = np.zeros((width, width), order="F"), np.zeros((width, *target.shape[1:]))
    weighted_target = target if row_weights is None else (row_weights * target.T).T
    for rows, block in blocks:
        scaled = block if row_weights is None else block * np.sqrt(row_weights[rows])
        gram = blas.dsyrk(1.0, scaled.T, beta=1.0, c=gram, trans=1, lower=1, overwrite_c=True)
        moments += block @ weighted_target[rows]
    return gram, moments


def _narrow_normal_equations(blocks: FeatureBlocks, target: Vector, width: int) -> tuple[Matrix, Vector]:
    from elmbench.numerics.gram import TILE, add_lower_gram

    gram, moments = np.zeros((width + TILE, width + TILE)), np.zeros((width, *target.shape[1:]))
    for rows, block in blocks:
        add_lower_gram(np.ascontiguousarray(block), gram)
        moments += block @ target[rows]
    return np.tril(gram[:width, :width]), moments


def load_solver() -> None:
    """Numba compiles a function, or reads it from its cache, on the first call."""
    normal_equations(in_blocks(np.ones((1, _LONG))), np.ones(_LONG), 1)


def solve_nested(blocks: FeatureBlocks, target: Vector, sizes: Sequence[int]) -> Matrix:
    """Weights on the first q features for each q in ascending `sizes`: a row each, padded with zeros.

    The leading block of a Cholesky factor is the factor of the leading block, so one serves all sizes.
    Sizes that are too badly conditioned for it share one QR factorisation instead.
    """
    width = sizes[-1]
    if width > max(len(target), _NARROW):
        return _solve_wide(blocks, target, sizes)
    gram, moments = normal_equations(blocks, target, width)
    factor, failed_at = lapack.dpotrf(gram, lower=1)
    if failed_at:  # LAPACK leaves a failed factor undefined, so factorise the part that can be
        usable = max(failed_at - 1, 1)
        factor, failed_at = lapack.dpotrf(gram[:usable, :usable], lower=1)
    factored = 0 if failed_at else min(len(factor), len(target))

    weights = np.zeros((len(sizes), *target.shape[1:], width))
    safe, triangle = list(sizes), None
    # A leading block is conditioned no worse than the whole, so one size that passes clears all smaller ones.
    while safe and not (safe[-1] <= factored and _well_conditioned(gram, factor, safe[-1])):
        size, triangle = safe.pop(), triangle or Triangle.of(blocks, target)
        weights[len(safe), ..., :size] = triangle.solve(size)
    for position, size in enumerate(safe):
        weights[position, ..., :size] = lapack.dpotrs(factor[:size, :size], moments[:size], lower=1)[0].T
    return weights


def _solve_wide(blocks: FeatureBlocks, target: Vector, sizes: Sequence[int]) -> Matrix:
    """More features than rows: LAPACK works on the rows' side, and no Gram matrix is formed."""
    features = np.hstack([block for _, block in blocks])
    weights = np.zeros((len(sizes), *target.shape[1:], sizes[-1]))
    if narrow := [size for size in sizes if size <= max(len(target), _NARROW)]:
        weights[: len(narrow), ..., : narrow[-1]] = solve_nested(
            in_blocks(features[: narrow[-1]]), target, narrow
        )
    for position, size in list(enumerate(sizes))[len(narrow) :]:
        weights[position, ..., :size] = lstsq(features[:size].T, target, cond=size * EPSILON)[0].T
    return weights


def solve_weighted(
    blocks: FeatureBlocks, target: Vector, sizes: Sequence[int], weights: Vector | None
) -> Matrix:
    """The same, where a row of weight 2 counts as two."""
    if weights is None:
        return solve_nested(blocks, target, sizes)
    roots = np.sqrt(weights)
    return solve_nested([(rows, block * roots[rows]) for rows, block in blocks], (target.T * roots).T, sizes)


def solver_bytes(rows: int, width: int) -> float:
    """About the most that `solve_nested` holds at once."""
    return 8.0 * width * (4 * min(rows, width) + 1024)


def _well_conditioned(lower_gram: Matrix, factor: Matrix, size: int) -> bool:
    norm = blas.dsymv(1.0, np.abs(lower_gram[:size, :size]), np.ones(size), lower=1).max()
    return bool(lapack.dpocon(factor[:size, :size], norm, uplo="L")[0] > _SAFE_GRAM_RCOND)


def in_blocks(features: Matrix, block_rows: int = 2048) -> list[tuple[slice, Matrix]]:
    return [(rows, features[:, rows]) for rows in spans(features.shape[1], block_rows)]
