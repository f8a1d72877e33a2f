"""Scores that may carry a size beside the error, to settle near ties."""

from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.search.base import comparable


def with_sizes(fitness: Vector | Matrix) -> Matrix:
    """A row of error and size for each candidate. Bare errors are all of one size."""
    return comparable(fitness if fitness.ndim == 2 else np.column_stack([fitness, np.zeros(len(fitness))]))


def wins(challenger: Matrix, holder: Matrix, tolerance: float) -> Any:
    """By an error that is lower by more than this share, or is within it and comes with a smaller size."""
    (error, size), (held_error, held_size) = challenger.T, holder.T
    return (error < held_error * (1 - tolerance)) | (
        (error < held_error * (1 + tolerance)) & (size < held_size)
    )
