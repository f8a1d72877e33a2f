"""Ridge regression for many penalties and targets from one factorisation, on the smaller side."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import KEPT_VALUES, spans
from elmbench.numerics.least_squares import EPSILON, Triangle, thin_svd
from elmbench.numerics.left_out import Rows, errors_by_features, errors_by_kernel
from elmbench.numerics.shifted import Eigen, ShiftedSolver, factorise, for_each_class

_SAFE_SHIFT = 1e-10  # of a Gram matrix's trace: with a smaller penalty its rounding would show


class Features:
    """Feature-major values on fixed rows. They are kept if small, and otherwise worked out on each pass."""

    def __init__(self, compute: Callable[[Rows], Matrix], rows: int) -> None:
        self.rows, self.width = rows, len(compute(slice(0, 1)))
        kept = compute(slice(None)) if rows * self.width <= KEPT_VALUES or rows <= self.width else None
        self._compute, self._kept = compute, kept

    @classmethod
    def of(cls, values: Matrix) -> "Features":
        return cls(lambda rows: values[:, rows], values.shape[1])

    def __getitem__(self, rows: Rows) -> Matrix:
        return self._compute(rows) if self._kept is None else self._kept[:, rows]

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        return ((rows, self[rows]) for rows in spans(self.rows, 2048))

    def times(self, values: Vector) -> Vector:
        """Each feature's product with a value for each row."""
        return np.sum([values[..., rows] @ block.T for rows, block in self], axis=0)

    def combined(self, weights: Matrix) -> Matrix:
        return np.concatenate([weights @ block for _, block in self], axis=-1)


class RidgeProblem:
    """Minimises Σ wᵢ(yᵢ − hᵢβ − b)² + λ‖β‖² for each λ of `penalties`. Zero gives the least norm.

    A target may have a column for each class. What is returned then has their axis after the penalties'.
    """

    def __init__(
        self,
        features: Features,
        penalties: Sequence[float],
        row_weights: Vector | None = None,
        intercept: bool = False,
    ) -> None:
        self._intercept = intercept
        self._wide = features.rows <= features.width
        weights = np.ones(features.rows) if row_weights is None else row_weights
        self._roots, self._shares = np.sqrt(weights), weights / weights.sum()
        self._means = features.times(self._shares) if intercept else np.zeros(features.width)
        means, roots = self._means[:, None], self._roots
        if intercept:
            self._design = Features(lambda rows: (features[rows] - means) * roots[rows], features.rows)
        elif row_weights is not None:
            self._design = Features(lambda rows: features[rows] * roots[rows], features.rows)
        else:
            self._design = features
        self._gram = self._smaller_gram()
        trace = float(self._gram.trace())
        self._gram_is_safe = min(penalties) > _SAFE_SHIFT * trace
        # Below the square of pinv's cut, a penalty would only let rounding through.
        self._least = (max(features.rows, features.width) * EPSILON) ** 2 * (trace or 1.0)
        self._penalties = np.maximum(penalties, self._least)

    def _smaller_gram(self) -> Matrix:
        """Its lower triangle."""
        if self._wide:
            return blas.dsyrk(1.0, self._design[:].T, lower=1)
        gram = np.zeros((self._design.width,) * 2, order="F")
        for _, block in self._design:
            gram = blas.dsyrk(1.0, block.T, beta=1.0, c=gram, trans=1, lower=1, overwrite_c=True)
        return gram

    @cached_property
    def _singular(self) -> tuple[Matrix, Vector, Matrix]:
        """The design's singular vectors among the features, its singular values, and those among the rows."""
        if self._wide:
            return thin_svd(self._design[:])
        spectrum = Triangle.of(self._design, np.zeros(self._design.rows)).spectrum(self._design.width)
        return spectrum.directions.T, spectrum.singular_values, np.empty((0, 0))

    def _eigen(self) -> Eigen:
        if self._gram_is_safe:
            return Eigen.of(self._gram.copy(order="F"))
        among_features, values, among_rows = self._singular
        return Eigen(values**2, among_rows if self._wide else among_features.T)

    @cached_property
    def _solver(self) -> ShiftedSolver:
        return factorise(self._gram.copy(order="F"), self._penalties) if self._gram_is_safe else self._eigen()

    def _centred(self, target: Vector) -> tuple[Vector, Vector]:
        """The target, class-major, less its mean; and that mean."""
        mean = self._shares @ target * self._intercept
        return (target - mean).T * self._roots, mean

    def solve(self, target: Vector, which: slice = slice(None)) -> tuple[Matrix, Vector]:
        """β and b: a row and a value for each penalty, or for those that `which` picks."""
        (centred, mean), penalties = self._centred(target), self._penalties[which]
        if not self._wide:
            weights = self._solver.solve(self._design.times(centred), penalties)
        elif self._gram_is_safe:
            weights = self._solver.solve(centred, penalties) @ self._design[:].T
        else:
            among_features, values, among_rows = self._singular
            gains = np.where(values**2 > self._least, values / (values**2 + penalties[:, None]), 0.0)
            weights = (for_each_class(gains, centred) * (centred @ among_rows.T)) @ among_features.T
        return weights, mean - weights @ self._means

    def left_out_errors(self, target: Vector, groups: Indices | None = None) -> Matrix:
        """For each penalty, each row's error when it, or its group, takes no part in the fit."""
        centred, eigen = self._centred(target)[0], self._eigen()
        constant = np.sqrt(self._shares)
        if self._wide:
            kernel = _without_direction(eigen, constant) if self._intercept else eigen
            return errors_by_kernel(kernel, centred, self._penalties, groups) / self._roots
        residuals = centred - self._design.combined(eigen.solve(self._design.times(centred), self._penalties))
        inverses = 1 / (eigen.values + self._penalties[:, None])
        if self._intercept:  # one more direction, which no penalty shrinks
            inverses = np.column_stack([inverses, np.ones(len(inverses))])

        def rotated(rows: Rows) -> Matrix:
            features = eigen.vectors @ self._design[rows]
            return np.vstack([features, constant[rows]]) if self._intercept else features

        return errors_by_features(rotated, inverses, residuals, groups) / self._roots


def _without_direction(kernel: Eigen, direction: Vector) -> Eigen:
    """Of a kernel whose null space holds `direction`: the eigenvectors that are orthogonal to it."""
    overlaps = kernel.vectors @ direction
    nearest = int(np.abs(overlaps).argmax())
    overlaps[nearest] += np.copysign(1.0, overlaps[nearest])  # a reflection that turns `nearest` onto it
    vectors = kernel.vectors - np.outer(2 * overlaps / (overlaps @ overlaps), overlaps @ kernel.vectors)
    return Eigen(np.delete(kernel.values, nearest), np.delete(vectors, nearest, axis=0))
