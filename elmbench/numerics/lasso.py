"""The lasso and the elastic net from a Gram matrix, by an active set (feature-sign search).

Coordinate descent hardly converges on features as alike as a committee's members, and least-angle
regression loses its way where they are equal.
"""

import warnings

import numpy as np
from scipy.linalg import lapack

from elmbench.arrays import Matrix, Vector
from elmbench.errors import ConvergenceWarning

# Both as shares of the largest diagonal entry. Among equal features the lasso has many minimisers, and
# the floor on the eigenvalues picks the one that weights them equally.
_EIGENVALUE_FLOOR, _SLACK = 1e-9, 1e-13
_STEPS_A_FEATURE = 20


def _minimise(gram: Matrix, moments: Vector, penalty: float, weights: Vector, slack: float) -> bool:
    """Moves `weights` to the minimum, and says whether it got there."""
    signs = np.sign(weights)
    for _ in range(_STEPS_A_FEATURE * len(weights)):
        if (active := np.flatnonzero(signs)).size:
            *_, goal, failed = lapack.dposv(
                gram[active][:, active], moments[active] - penalty * signs[active]
            )
            if failed:
                return False
            now, crossing = weights[active], goal * signs[active] < 0
            if crossing.any():  # go only as far as the first weight that reaches zero, and drop it
                shares = now[crossing] / (now[crossing] - goal[crossing])
                weights[active] += shares.min() * (goal - now)
                dropped = active[crossing][shares.argmin()]
                weights[dropped] = signs[dropped] = 0
                continue
            weights[active] = goal
        pulls = np.where(signs == 0, moments - gram @ weights, 0.0)
        strongest = np.abs(pulls).argmax()
        if abs(pulls[strongest]) <= penalty + slack:
            return True
        signs[strongest] = np.sign(pulls[strongest])
    return False


def lasso_path(gram: Matrix, moments: Vector, penalties: Vector) -> Matrix:
    """Minimisers of ½ wᵀGw − wᵀm + penalty · ‖w‖₁, a row for each of the falling `penalties`."""
    unit = gram.diagonal().max()
    gram = gram + max(_EIGENVALUE_FLOOR * unit - np.linalg.eigvalsh(gram)[0], 0.0) * np.eye(len(gram))
    weights, path = np.zeros(len(gram)), []
    for penalty in penalties:
        if not _minimise(gram, moments, penalty, weights, _SLACK * unit):
            warnings.warn("the lasso stopped short of its minimum", ConvergenceWarning, stacklevel=2)
        path.append(weights.copy())
    return np.array(path)
