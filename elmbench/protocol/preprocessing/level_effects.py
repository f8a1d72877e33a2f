"""Target encoding, for a text input with too many levels to give each a column."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import refits
from elmbench.models.training import Training
from elmbench.numerics.repeats import row_codes
from elmbench.numerics.scaling import Scaler

_FOLDS = 10


def _totals(codes: Vector, residuals: Matrix) -> tuple[Vector, Vector, Matrix]:
    """Return the levels that occur, how many rows each has, and the sum of their residuals."""
    levels, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(which, column) for column in residuals.T])
    return levels, counts.astype(np.float64), sums.astype(np.float64)


def _variances(counts: Vector, sums: Matrix, residuals: Matrix) -> tuple[float, float]:
    """Return the variance within levels, and its ratio to that between: the rows of 0 that shrink a mean."""
    rows, explained = len(residuals), np.sum(sums**2 / counts[:, None])
    within = (np.sum(residuals**2) - explained) / max(rows - len(counts), 1)
    between = (explained - len(counts) * within) / rows
    return float(within), float(np.clip(within / max(between, 1e-300), 0.01, 100))


@dataclass(frozen=True)
class LevelEffects:
    """For each level of one input, the shrunken mean of what the other inputs leave of the target."""

    position: int
    levels: Vector
    effects: Matrix
    """A row for each level, with a column for each of the target's, and a last for the share left unknown."""

    @classmethod
    def fit(cls, position: int, inputs: Matrix, residuals: Matrix) -> "LevelEffects":
        levels, counts, sums = _totals(inputs[:, position], residuals)
        prior = _variances(counts, sums, residuals)[1]
        return cls(position, levels, np.c_[sums, np.full(len(levels), prior)] / (counts + prior)[:, None])

    def apply(self, inputs: Matrix) -> Matrix:
        codes = inputs[:, self.position]
        found = np.zeros((len(codes), self.effects.shape[1]))
        found[:, -1], rows = 1.0, np.isin(codes, self.levels)
        found[rows] = self.effects[np.searchsorted(self.levels, codes[rows])]
        return found


def linear_residuals(encoded: Matrix, targets: Matrix) -> Matrix:
    """Return what a ridge on the other inputs leaves of the targets, which shows a level's effect better."""
    centred = targets - targets.mean(axis=0)
    if not encoded.size:
        return centred
    x = Scaler.standard(encoded).apply(encoded)
    return centred - x @ np.linalg.solve(x.T @ x + x.shape[1] * np.eye(x.shape[1]), x.T @ centred)


def cross_fitted(position: int, rows: Training) -> Matrix:
    """Encode each fold's rows from other rows, since a row's own target would make its level look telling.

    The `rows` hold the data set's inputs, and the residuals as their targets.
    """
    found = np.zeros((len(rows.y), rows.y.shape[1] + 1))
    found[:, -1] = 1.0
    each = refits(lambda own: LevelEffects.fit(position, own.x, own.y), rows, training_folds(rows, _FOLDS))
    for effects, held in each:
        found[held] = effects.apply(rows.x[held])
    return found


def blurred(found: Matrix, position: int, rows: Training) -> Matrix:
    """Add to each of the effects `found` as much noise as it is uncertain.

    A level's rows differ in their encodings by their own targets. A model that is judged on single left-out
    rows, and can tell the level by another input, would otherwise read a row's target from the others.
    """
    within, prior = _variances(*_totals(rows.x[:, position], rows.y)[1:], rows.y)
    unknown = np.where(found[:, -1:] < 1, found[:, -1:], 0)
    deviations = np.sqrt(max(within, 0) / rows.y.shape[1] * unknown / prior)
    draws = rows.streams.rng("blur", position).standard_normal(rows.y.shape)
    noise = deviations * draws[row_codes(rows.x)]  # equal rows must stay equal
    return np.c_[found[:, :-1] + noise, found[:, -1]]


def effect_sources(effects: list[LevelEffects]) -> Indices:
    """Return the input that each of these columns comes from."""
    return np.array([one.position for one in effects for _ in range(one.effects.shape[1])], dtype=np.intp)
