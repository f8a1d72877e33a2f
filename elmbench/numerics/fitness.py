"""The held-out error of a hidden layer, as a search needs it: fast, and right when badly conditioned."""

import math

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.compiled import fill_active_layer, refined_least_squares, residuals
from elmbench.numerics.least_squares import Triangle


def held_out_rmse(outputs: Matrix, y_fit: Vector, y_score: Vector) -> float:
    """Fit on the first len(y_fit) data rows of a layer's outputs, and score on the rest."""
    rows = len(y_fit)
    weights, trusted = refined_least_squares(outputs, y_fit)
    if not trusted:  # a search would home in on Cholesky's errors
        weights = Triangle.of([(slice(None), outputs[:, :rows])], y_fit).solve(len(outputs))
    errors = residuals(outputs, weights, y_score, rows)
    return math.sqrt(errors @ errors / len(errors))


def load_kernels() -> None:
    """Numba compiles a function, or reads it from its cache, on the first call."""
    outputs, one = np.empty((1, 2)), np.ones(1)
    fill_active_layer(np.ones((1, 2)), np.arange(1), one, one, outputs)
    held_out_rmse(outputs, one, one)
