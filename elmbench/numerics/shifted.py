"""Solving (A + λI)x = b for a symmetric A with no negative eigenvalue, from one factorisation for every λ."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import eigh, lapack

from elmbench.arrays import Matrix, Vector

_FEW_ROWS = 3  # LAPACK's tridiagonal routines, as SciPy wraps them, refuse empty arrays


class ShiftedSolver(Protocol):
    def solve(self, right: Vector, shifts: Vector) -> Matrix:
        """A row for each shift. If `right` has a row for each class, so has each of those."""


def for_each_class(by_shift: Matrix, right: Vector) -> Matrix:
    """Give values that have a row for each shift an axis for the classes, if `right` has one."""
    return by_shift[:, None] if right.ndim > 1 else by_shift


@dataclass(frozen=True)
class Cholesky:
    """Of A + λI, so for that one shift."""

    factor: Matrix

    def solve(self, right: Vector, shifts: Vector) -> Matrix:
        return np.array([lapack.dpotrs(self.factor, right.T, lower=1)[0].T] * len(shifts))


@dataclass(frozen=True)
class Tridiagonal:
    """A = QTQᵀ: a third of the work of finding the eigenvectors, and T + λI is solved in linear time."""

    reflectors: Matrix
    factors: Vector
    diagonal: Vector
    off_diagonal: Vector

    @classmethod
    def of(cls, lower: Matrix) -> "Tridiagonal":
        packed, diagonal, off_diagonal, factors, _ = lapack.dsytrd(
            lower, lower=1, lwork=32 * len(lower), overwrite_a=True
        )
        return cls(np.asfortranarray(packed[1:, :-1]), factors, diagonal, off_diagonal)

    def _rotated(self, columns: Matrix, transpose: str) -> Matrix:
        work = 64 * (columns.shape[1] + 65)
        rest = lapack.dormqr("L", transpose, self.reflectors, self.factors, columns[1:], work)[0]
        return np.vstack([columns[:1], rest])

    def solve(self, right: Vector, shifts: Vector) -> Matrix:
        rotated, off = self._rotated(np.atleast_2d(right).T, "T"), self.off_diagonal
        solutions = [lapack.dgtsv(off, self.diagonal + shift, off, rotated)[3] for shift in shifts]
        return self._rotated(np.hstack(solutions), "N").T.reshape(len(shifts), *right.shape)


@dataclass(frozen=True)
class Eigen:
    values: Vector
    vectors: Matrix
    """A row each."""

    @classmethod
    def of(cls, lower: Matrix) -> "Eigen":
        values, vectors = eigh(lower, overwrite_a=True, check_finite=False, driver="evd")
        return cls(values.clip(0), vectors.T)

    def solve(self, right: Vector, shifts: Vector) -> Matrix:
        return (right @ self.vectors.T / for_each_class(self.values + shifts[:, None], right)) @ self.vectors


def factorise(lower: Matrix, shifts: Collection[float]) -> ShiftedSolver:
    """The cheapest way for these shifts, which must stand clear of A's rounding. It overwrites `lower`."""
    if len(lower) < _FEW_ROWS:
        return Eigen.of(lower)
    if len(set(shifts)) > 1:
        return Tridiagonal.of(lower)
    lower[np.diag_indices_from(lower)] += min(shifts)
    factor, failed_at = lapack.dpotrf(lower, lower=1, overwrite_a=True, clean=False)
    if failed_at:
        raise ValueError("the matrix is singular to working precision: lower C")
    return Cholesky(factor)
