"""Ranking features by least-angle regression, and choosing how many of them to keep."""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg import blas, lapack, qr

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.least_squares import FeatureBlocks, Triangle

_NOTHING_NEW = 1e-8  # a feature with less than this share of its length outside the others' span


def least_angle_order(features: Matrix, target: Vector) -> Indices:
    """The order in which the columns, of unit length, enter. Those that add nothing are left out.

    The fit moves towards least squares on the entered columns until another is as correlated with the
    residual as they are. Correlations are kept as shares of theirs, so that none fades into rounding.
    """
    rest, residual = np.array(features, order="F"), np.atleast_2d(target.T).copy()
    correlations = residual @ rest
    waiting = np.ones(rest.shape[1], dtype=bool)
    order = list[int]()
    if not correlations.any():
        return np.array(order, dtype=np.intp)
    entering = int(np.linalg.norm(correlations, axis=0).argmax())
    correlations /= np.linalg.norm(correlations[:, entering])
    while True:
        order.append(entering)
        direction = rest[:, entering] / np.linalg.norm(rest[:, entering])
        rest = blas.dger(-1.0, direction, direction @ rest, a=rest, overwrite_a=True)
        residual -= np.outer(residual @ direction, direction)
        pulls = residual @ rest
        sizes = np.linalg.norm(pulls, axis=0)
        waiting &= np.einsum("ij,ij->j", rest, rest) > _NOTHING_NEW**2
        rivals = np.flatnonzero(waiting & (sizes > 0))
        if not len(rivals):
            return np.array(order, dtype=np.intp)
        # The step after which a rival's correlations with the target's columns have a length of 1.
        along = np.sum(correlations[:, rivals] * (pulls[:, rivals] / sizes[rivals]), axis=0)
        across = np.sum(correlations[:, rivals] ** 2, axis=0) - along**2
        steps = (np.sqrt(np.maximum(1 - across, 0)) - along) / sizes[rivals]
        entering = int(rivals[steps.argmin()])
        correlations += steps.min() * pulls


def rank_features(triangle: Triangle) -> Indices:
    """The first feature must be the constant. It leads, and the others follow as if standardised."""
    whole = triangle.factor[:, 1 : -math.prod(triangle.target_shape)]
    centred = whole[1:]
    lengths = np.linalg.norm(centred, axis=0)
    varying = np.flatnonzero(lengths > _NOTHING_NEW * np.linalg.norm(whole, axis=0))
    order = least_angle_order(centred[:, varying] / lengths[varying], triangle.target[1:])
    return np.r_[0, 1 + varying[order]]


def reordered(triangle: Triangle, order: Indices) -> Triangle:
    columns = np.c_[triangle.factor[:, order], triangle.target]
    return replace(triangle, factor=qr(columns, mode="r", check_finite=False)[0])


def press_of_prefixes(blocks: FeatureBlocks, target: Vector, order: Indices, ranked: Triangle) -> Vector:
    """The mean squared leave-one-out error of least squares on the first 1, 2, … features of `order`."""
    size, totals = len(order), np.zeros(len(order))
    factor, projections = np.asfortranarray(ranked.factor[:size, :size]), ranked.target[:size]
    for rows, block in blocks:
        basis = blas.dtrsm(1.0, factor, block[order].T, side=1, overwrite_b=True).T
        slack = 1 - np.cumsum(basis**2, axis=0)
        for column, own in zip(np.atleast_2d(target[rows].T), np.atleast_2d(projections.T), strict=True):
            errors = (column - np.cumsum(own[:, None] * basis, axis=0)) / np.maximum(slack, _NOTHING_NEW)
            totals += np.einsum("ij,ij->i", errors, errors)
        totals[slack.min(axis=1) < _NOTHING_NEW] = np.inf  # some row cannot be predicted without itself
    return totals / len(target)


def errors_of_prefixes(features: Matrix, target: Vector, ranked: Triangle) -> Vector:
    """Return the summed squared error on other rows of the fits to the first 1, 2, … ranked features."""
    size = len(features)
    basis = blas.dtrsm(1.0, ranked.factor[:size, :size], features.T, side=1).T
    columns = zip(np.atleast_2d(target.T), np.atleast_2d(ranked.target[:size].T), strict=True)
    errors = (column - np.cumsum(own[:, None] * basis, axis=0) for column, own in columns)
    return np.sum([np.einsum("ij,ij->i", own, own) for own in errors], axis=0)


def prefix_weights(ranked: Triangle, size: int) -> Vector:
    return lapack.dtrtrs(ranked.factor[:size, :size], ranked.target[:size])[0].T
