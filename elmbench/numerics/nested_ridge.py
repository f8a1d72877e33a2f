"""Ridge regression on every leading set of some features, judged on rows that it has not seen.

The leading block of a Cholesky factor is the factor of the leading block. So one factor for each penalty
serves all sizes and all classes, and a fold's Gram matrix is the whole one less that of the held rows.
"""

from collections.abc import Iterator
from functools import cache, reduce

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import spans
from elmbench.numerics.least_squares import EPSILON, Triangle, solve_weighted
from elmbench.numerics.left_out import LEAST_SLACK
from elmbench.numerics.partitions import Division
from elmbench.numerics.ridge import Features, RidgeProblem

Outputs = tuple[tuple[int | Indices, int | Indices], Matrix]
"""Some places in the table of sizes by penalties, and the class-major outputs for each."""

_SAFE_SHIFT = 1e-11  # of a Gram matrix's trace: a smaller penalty would leave under five digits


class NestedRidge:
    """Solves the problems of `RidgeProblem` for many sizes.

    Args:
        features: Of all the rows, and the largest size.
        target: A vector, or a column for each class.
        widths: How many features each size has, in ascending order.
        penalties: Zero stands for minimum-norm least squares.
        intercept: Whether there is one. No penalty shrinks it.
    """

    def __init__(
        self, features: Features, target: Vector, widths: Indices, penalties: Vector, intercept: bool
    ) -> None:
        self._features, self._target = features, target
        self._widths, self._penalties = widths, penalties
        self._lead = int(intercept)
        self._means = features.times(np.full(features.rows, 1 / features.rows))[:, None] * intercept
        self._everything = np.arange(features.rows)
        self._whole_gram = cache(lambda width: self._gram(self._everything, None, width))

    def _design(self, rows: Indices, width: int) -> Matrix:
        """The intercept's ones, and then the features, centred so that they are not near those."""
        return np.vstack(
            [np.ones((self._lead, len(rows))), self._features[rows][:width] - self._means[:width]]
        )

    def _blocks(self, rows: Indices, weights: Vector | None, width: int) -> Iterator[tuple[slice, Matrix]]:
        for span in spans(len(rows), 2048):
            block = self._design(rows[span], width)
            yield span, block if weights is None else block * np.sqrt(weights[span])

    def _weighted_target(self, rows: Indices, weights: Vector | None) -> Matrix:
        columns = self._target[rows].reshape(len(rows), -1)
        return columns if weights is None else columns * np.sqrt(weights)[:, None]

    def _gram(self, rows: Indices, weights: Vector | None, width: int) -> Matrix:
        """The upper triangle of that of the design, with the target's columns last."""
        target = self._weighted_target(rows, weights)
        blocks = (np.vstack([block, target[span].T]) for span, block in self._blocks(rows, weights, width))
        return reduce(np.add, (blas.dsyrk(1.0, block.T, trans=1) for block in blocks))

    def _factors(
        self,
        rows: Indices,
        weights: Vector | None,
        width: int,
        penalties: Vector,
        held: Indices | None = None,
    ) -> Iterator[tuple[Matrix, Matrix]]:
        """For each penalty: the upper factor R of the penalised Gram matrix, and R⁻ᵀ times the moments."""
        size = self._lead + width
        is_rest = (
            held is not None and weights is None and len(held) == len(self._target) - len(rows) < len(rows)
        )
        whole = self._whole_gram(width) if is_rest else self._gram(rows, weights, width)
        gram = whole - self._gram(held, None, width) if held is not None and is_rest else whole
        trace = float(whole.diagonal()[self._lead : size].sum()) or 1.0
        shrunk, triangle = np.arange(self._lead, size), None
        for penalty in np.maximum(penalties, (len(rows) * EPSILON) ** 2 * trace):
            if penalty > _SAFE_SHIFT * trace:
                shifted = gram[:size, :size].copy(order="F")
                shifted[shrunk, shrunk] += penalty
                factor = lapack.dpotrf(shifted, overwrite_a=True, clean=False)[0]
                yield factor, lapack.dtrtrs(factor, gram[:size, size:], trans=1)[0]
                continue
            # QR finds the same factor without squaring the rounding errors.
            if triangle is None:
                found = Triangle.of(self._blocks(rows, weights, width), self._weighted_target(rows, weights))
                triangle = np.pad(found.factor, ((0, len(gram) - len(found.factor)), (0, 0)))
            roots = np.zeros_like(triangle)
            roots[shrunk, shrunk] = np.sqrt(penalty)
            factor = lapack.dtpqrt(len(roots), min(32, len(roots)), triangle, roots)[0]
            yield np.asfortranarray(factor[:size, :size]), factor[:size, size:]

    def _by_size(self, moments: Matrix, widths: Indices) -> Matrix:
        """A copy of the columns of `moments` for each width, with zeros beyond that width."""
        is_used = np.arange(len(moments))[:, None] < self._lead + widths
        return (is_used[:, :, None] * moments[:, None]).reshape(len(moments), -1)

    def _shaped(self, outputs: Matrix) -> Matrix:
        return outputs.reshape(-1, *self._target.shape[1:], outputs.shape[-1])

    def _problem(self, rows: Indices, weights: Vector | None, width: int, penalties: Vector) -> RidgeProblem:
        features = Features(lambda some: self._features[rows[some]][:width], len(rows))
        return RidgeProblem(features, list(penalties), weights, bool(self._lead))

    def held_out(
        self, division: Division, weights: Vector | None, is_one_of_several: bool = True
    ) -> Iterator[Outputs]:
        """Fit the first rows of `division`, which have these `weights`, and predict the others.

        The whole Gram matrix is worth making only if the division `is_one_of_several`.
        """
        fit, held = division
        features = self._features[held]
        ridged, plain = np.flatnonzero(self._penalties), np.flatnonzero(self._penalties == 0)
        for at in plain.tolist():
            blocks = Features(lambda some: self._features[fit[some]], len(fit))
            solved = solve_weighted(blocks, self._target[fit], self._widths.tolist(), weights)
            yield (np.arange(len(self._widths)), at), solved @ features
        if not len(ridged):
            return
        # A size with more features than rows is cheaper on the rows' side, and so is one size alone.
        nested = np.flatnonzero(self._widths < len(fit))
        if len(nested) > 1:
            widths = self._widths[nested]
            design = self._design(held, widths[-1])
            factors = self._factors(
                fit, weights, widths[-1], self._penalties[ridged], held if is_one_of_several else None
            )
            for at, (factor, moments) in zip(ridged.tolist(), factors, strict=True):
                solved = lapack.dtrtrs(factor, self._by_size(moments, widths))[0]
                yield (nested, at), self._shaped(solved.T @ design)
        for at in range(len(nested) if len(nested) > 1 else 0, len(self._widths)):
            problem = self._problem(fit, weights, self._widths[at], self._penalties[ridged])
            solved, intercepts = problem.solve(self._target[fit])
            yield (at, ridged), solved @ features[: self._widths[at]] + intercepts[..., None]

    def left_out(self, weights: Vector | None, groups: Indices | None) -> Iterator[Outputs]:
        """Predict each row as if it, or its group, took no part in the fit."""
        nested = np.flatnonzero(2 * self._widths < len(self._target))
        # The rows' leverages cost as much for one penalty and all sizes as for one size and all penalties.
        if groups is not None or len(nested) <= len(self._penalties):
            nested = nested[:0]
        if len(nested):
            widths = self._widths[nested]
            for at, solved in enumerate(
                self._factors(self._everything, weights, widths[-1], self._penalties)
            ):
                yield (nested, at), self._target.T - self._left_out_errors(*solved, widths, weights)
        for at in range(len(nested), len(self._widths)):
            problem = self._problem(self._everything, weights, self._widths[at], self._penalties)
            errors = problem.left_out_errors(self._target, groups)
            yield (at, np.arange(len(self._penalties))), self._target.T - errors

    def _left_out_errors(
        self, factor: Matrix, moments: Matrix, widths: Indices, weights: Vector | None
    ) -> Matrix:
        by_size, errors = self._by_size(moments, widths), []
        for span in spans(len(self._target), 2048):
            whitened = lapack.dtrtrs(factor, self._design(self._everything[span], widths[-1]), trans=1)[0]
            leverages = np.cumsum(whitened**2, axis=0)[self._lead + widths - 1]
            slack = np.maximum(1 - leverages * (1 if weights is None else weights[span]), LEAST_SLACK)
            residuals = self._target[span].T - self._shaped(by_size.T @ whitened)
            errors.append(residuals / (slack[:, None] if self._target.ndim > 1 else slack))
        return np.concatenate(errors, axis=-1)
