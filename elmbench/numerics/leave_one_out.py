"""What minimum-norm least squares would predict for each training row, had that row been left out."""

from collections.abc import Sequence

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.least_squares import FeatureBlocks, Triangle

_FULL_LEVERAGE = 1 - 1e-8


def leave_one_out(blocks: FeatureBlocks, target: Vector, sizes: Sequence[int]) -> Matrix:
    """A row of predictions for each leading set of features, in closed form."""
    triangle = Triangle.of(blocks, target)
    predictions = np.empty((len(sizes), len(target)))
    for position, size in enumerate(sizes):
        spectrum = triangle.spectrum(size)
        values = spectrum.singular_values[:, None]
        for rows, block in blocks:
            left = spectrum.directions @ block[:size] / values
            leverage = np.sum(left**2, axis=0)
            residual = target[rows] - spectrum.projections @ left
            slack = 1 - leverage
            # A row that the fit passes through has no slack; the kernel form of the identity holds there.
            if (exact := leverage > _FULL_LEVERAGE).any():
                inverse_kernel = left[:, exact] / values**2
                residual[exact] = spectrum.projections @ inverse_kernel
                slack[exact] = np.sum(left[:, exact] * inverse_kernel, axis=0)
            predictions[position, rows] = target[rows] - residual / slack
    return predictions
