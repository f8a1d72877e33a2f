"""Targets so far from all that the other rows suggest that they must be mistakes."""

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.warps import soft_clip
from elmbench.numerics.evidence_ridge import EvidenceRidge

_FEWEST_ROWS, _MOST_WILD, _ROWS_FOR_EACH = 10, 5, 50
_GAP = 4.0  # times the largest error among the other rows
_NEURONS, _PENALTIES = 40, np.logspace(-3, 3, 7)


def _error_sizes(features: Matrix, y: Vector, kept: np.ndarray) -> Vector:
    """Fit a ridge to the rows `kept`, and return each row's held-out error over its expected spread."""
    features, y = features - features[kept].mean(axis=0), y - y[kept].mean()
    ridge = EvidenceRidge.fit(features[kept], y[kept], _PENALTIES)
    leverage = ridge.leverage(features) + 1 / kept.sum()
    spread = np.where(kept, np.maximum(1 - leverage, 1e-9), 1 + leverage)
    return np.abs(y - features @ ridge.weights) / np.sqrt(spread)


def wild_rows(x: Matrix, y: Vector, rng: np.random.Generator) -> Indices:
    """Find the few rows, if any, whose errors stand far apart from all the others'.

    A long tail has no such gap, and an extreme target that extreme inputs explain has no such error.
    """
    rows, inputs = x.shape
    order, wild = np.argsort(-np.abs(y - np.median(y)), kind="stable"), np.arange(0)
    if rows < _FEWEST_ROWS:
        return wild
    weights = rng.standard_normal((inputs, _NEURONS)) / np.sqrt(inputs)
    biases = rng.standard_normal(_NEURONS)
    features = np.c_[x, np.tanh(soft_clip(x) @ weights + biases)]
    for count in range(1, min(rows // _ROWS_FOR_EACH + 1, _MOST_WILD) + 1):
        kept = ~np.isin(np.arange(rows), order[:count])
        low, high = y[kept].min(), y[kept].max()
        # Where most targets are equal, the rare others are what is to be learnt.
        if np.mean(y == np.median(y)) > 0.5 or np.maximum(low - y, y - high)[~kept].min() < (high - low) / 2:
            continue
        sizes = _error_sizes(features, y, kept)
        if sizes[~kept].min() > _GAP * sizes[kept].max():
            wild = np.sort(order[:count])
    return wild
