"""Intuitionistic fuzzy scores, which say how far each row of a class can be trusted.

Distances are those of the kernel K = exp(−‖u − v‖²/σ²). The kernel is made in blocks, and never held whole.
"""

from collections.abc import Iterator

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import spans
from elmbench.numerics.partitions import rows_by_group
from elmbench.numerics.radial import squared_distances

_BLOCK_VALUES = 2**19
_ROUNDING = 1e-14  # of the largest squared distance from the mean
_RADIUS_MARGIN = 1e-4  # the authors' code adds it, so that the farthest row keeps a membership above 0


def _distance_blocks(x: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """Yield the squared distances from some rows to all. Copies are exactly 0 apart, as a small σ needs."""
    noise = _ROUNDING * np.sum((x - x.mean(axis=0)) ** 2, axis=1).max()
    for rows in spans(len(x), max(_BLOCK_VALUES // len(x), 64)):
        squares = squared_distances(x[rows], x)
        squares[squares <= noise] = 0.0
        yield rows, squares


def _distances_from_centre(x: Matrix, counts: Vector, sigma: float) -> Vector:
    """Return the distance of each row of one class from that class's centre."""
    shares = counts / counts.sum()
    # 1 − K keeps its digits under a large σ, where K itself rounds to 1.
    apart = -np.concatenate([np.expm1(squares / -(sigma**2)) @ shares for _, squares in _distance_blocks(x)])
    return np.sqrt(np.maximum(2 * apart - shares @ apart, 0))


def _foreign_shares(x: Matrix, labels: Indices, counts: Vector, reach: float) -> Vector:
    """Of the rows within the squared distance `reach` of each row, return the share in another class."""
    by_class, shares = np.eye(labels.max() + 1)[labels] * counts[:, None], np.empty(len(x))
    for rows, squares in _distance_blocks(x):
        near = (squares < max(reach, np.finfo(float).tiny)) @ by_class
        shares[rows] = 1 - near[np.arange(len(near)), labels[rows]] / near.sum(axis=1)
    return shares


def fuzzy_scores(x: Matrix, labels: Indices, sigma: float, counts: Vector | None = None) -> Vector:
    """Return each row's score, from 0 to 1. `counts` says how many rows each stands for."""
    counts = np.ones(len(x)) if counts is None else counts
    radii, membership = np.empty((2, len(x)))
    for rows in rows_by_group(labels):
        radii[rows] = _distances_from_centre(x[rows], counts[rows], sigma)
        membership[rows] = 1 - radii[rows] / (radii[rows].max() + _RADIUS_MARGIN)
    # A neighbour has √(2 − 2K) under the largest radius, which is this bound on its plain distance.
    reach = -(sigma**2) * np.log1p(-(radii.max() ** 2) / 2)
    non_membership = (1 - membership) * _foreign_shares(x, labels, counts, reach)
    mixed = (1 - non_membership) / (2 - membership - non_membership)
    return np.where(non_membership == 0, membership, np.where(membership <= non_membership, 0.0, mixed))
