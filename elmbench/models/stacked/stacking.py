"""The members' weights, and what they say together."""

import numpy as np
from scipy.optimize import nnls

from elmbench.arrays import Matrix, Vector

PULL_ROWS = 20.0
_FAR = 3.0  # times the mean error, beyond which a row counts by its error and not by its square


def stacking_weights(errors: Matrix) -> Vector:
    """Non-negative weights that sum to one, from left-out errors with a row for each member.

    They are drawn towards equal weights as if by 20 more rows on which the members erred independently.
    """
    members, rows = errors.shape
    sizes = np.abs(errors).mean(axis=0)
    if not sizes.any():
        return np.full(members, 1 / members)
    errors = errors / np.sqrt(np.maximum(sizes / (_FAR * sizes.mean()), 1.0))
    unit = np.sqrt(np.mean(errors**2, axis=1).min()) or 1.0
    system = np.r_[errors.T / unit, np.sqrt(PULL_ROWS) * np.eye(members)] / np.sqrt(rows)
    # The loss is homogeneous, so asking softly for a sum of one changes the solution's scale alone.
    weights = nnls(np.r_[system, np.ones((1, members))], np.r_[np.zeros(len(system)), 1.0])[0]
    return weights / weights.sum()


def mixture(weights: Vector, means: Matrix, variances: Matrix) -> tuple[Vector, Vector, Vector]:
    """The mean, the variance, and the share of that which is the members' disagreement."""
    mean = weights @ means
    disagreement = weights @ (means - mean) ** 2
    variance = weights @ variances + disagreement + 1e-30
    return mean, variance, disagreement / variance
