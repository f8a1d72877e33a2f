"""What a missing number, or a category that training lacked, could have stood for."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.numerics.partitions import rows_by_group

THOROUGH, QUICK = 16, 8  # the fillings of a row
_SCORES = np.linspace(-2.5, 2.5, 21)  # the normal scores at which each input's quantiles are kept
_MOST_ROWS, _MOST_RELATED = 5000, 200  # with more inputs than that, each is filled on its own
_SHARES = np.array([NormalDist().cdf(score) for score in _SCORES])


def _normal_scores(values: Matrix, quantiles: Matrix) -> Matrix:
    """Return each value's normal score. One that several quantiles share gets the mean of theirs."""
    scores = np.empty_like(values)
    for at, own in enumerate(quantiles.T):
        distinct, which = np.unique(own, return_inverse=True)
        scores[:, at] = np.interp(values[:, at], distinct, np.bincount(which, _SCORES) / np.bincount(which))
    return np.where(np.isnan(values), np.nan, scores)


@dataclass(frozen=True)
class KnownLevels:
    """The categories of one text input. A row with any other is predicted as each of them in turn."""

    position: int
    codes: Vector
    fillings: Vector
    """A code for each filling, each about as often as in the training rows."""

    @classmethod
    def fit(cls, position: int, column: Vector) -> "KnownLevels":
        evenly = np.sort(column)[((np.arange(QUICK) + 0.5) / QUICK * len(column)).astype(int)]
        return cls(position, np.unique(column), np.random.default_rng(position).permutation(evenly))

    def is_new(self, inputs: Matrix) -> np.ndarray:
        return ~np.isin(inputs[:, self.position], self.codes)


@dataclass(frozen=True)
class Copula:
    """A Gaussian copula of the numeric inputs, which gives a missing one from the rest of its row."""

    columns: Indices
    """The numeric inputs that had any value."""
    quantiles: Matrix
    correlation: Matrix | None
    """The correlation of the inputs' normal scores."""
    is_quick: bool = False
    """A costly model gets fewer fillings, and is asked for the variance of only one of them."""

    @classmethod
    def fit(cls, dataset: Dataset, train: Indices) -> "Copula":
        values = dataset.inputs[train[:: len(train) // _MOST_ROWS + 1]]
        lags = dataset.series.past_inputs if dataset.series else ()
        columns = np.setdiff1d(np.flatnonzero(~np.isnan(values).all(axis=0)), [*dataset.levels, *lags])
        values, columns = values[:, columns.astype(np.intp)], columns.astype(np.intp)
        if not len(columns):
            return cls(columns, np.zeros((len(_SCORES), 0)), None)
        quantiles = np.nanquantile(values, _SHARES, axis=0, method="inverted_cdf")
        if len(columns) > _MOST_RELATED:
            return cls(columns, quantiles, None)
        scores = _normal_scores(values, quantiles)
        scores = np.nan_to_num(scores - np.nanmean(scores, axis=0))
        # Imagined rows of unrelated inputs keep a few real ones from seeming to settle a gap.
        products = scores.T @ scores + (len(columns) + 2) * np.eye(len(columns))
        return cls(columns, quantiles, products / np.sqrt(np.outer(products.diagonal(), products.diagonal())))

    def has_gap(self, inputs: Matrix) -> np.ndarray:
        return np.asarray(np.isnan(inputs[:, self.columns]).any(axis=1))

    def fillings(self, inputs: Matrix) -> Matrix:
        """Return several copies of the rows, each with its gaps filled. Equal rows get equal fillings."""
        count = QUICK if self.is_quick else THOROUGH
        filled = np.repeat(inputs[None], count, axis=0)
        if not self.has_gap(inputs).any():
            return filled
        scores = _normal_scores(inputs[:, self.columns], self.quantiles)
        patterns, which = np.unique(np.isnan(scores), axis=0, return_inverse=True)
        # A Latin hypercube: each input gets every one of the draws, in an order of its own.
        draws = np.array([NormalDist().inv_cdf((at + 0.5) / count) for at in range(count)])
        draws = np.random.default_rng(0).permuted(
            np.tile(draws / draws.std(), (len(self.columns), 1)), axis=1
        )
        for gaps, rows in zip(patterns, rows_by_group(which.ravel()), strict=True):
            means, noise = np.zeros((len(rows), gaps.sum())), draws[gaps]
            if (related := self.correlation) is not None:
                slopes = np.linalg.solve(related[np.ix_(~gaps, ~gaps)], related[np.ix_(~gaps, gaps)])
                left = related[np.ix_(gaps, gaps)] - related[np.ix_(gaps, ~gaps)] @ slopes
                means = scores[np.ix_(rows, ~gaps)] @ slopes
                noise = np.linalg.cholesky(left) @ noise
            for at, mean, own in zip(np.flatnonzero(gaps), means.T, noise, strict=True):
                filled[:, rows, self.columns[at]] = np.interp(
                    own[:, None] + mean, _SCORES, self.quantiles[:, at]
                )
        return filled
