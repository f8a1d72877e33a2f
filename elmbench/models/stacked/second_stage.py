"""A network that learns the stack's left-out errors from its members and from the nearest rows' targets."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.partition import nearest_rows
from elmbench.models.gp.regression import GaussianProcess
from elmbench.models.gp.warps import soft_clip
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.scaling import Scaler

FEWEST_ROWS = 1500  # on fewer, it learns more noise than signal
_NEIGHBOURS, _NEURONS = 10, 300
_PENALTIES = np.logspace(0, 8, 33)


def _features(targets: Matrix, distances: Matrix, usual: float, means: Matrix, mean: Vector) -> Matrix:
    """`targets` and `distances` are the neighbours', and `means` has a row for each member."""
    near = targets - mean[:, None]
    return np.c_[
        mean,
        (means - mean).T,
        np.log(distances[:, [0, -1]] + 0.02 * usual),
        near[:, :2],
        np.median(near[:, :5], axis=1),
        np.median(near, axis=1),
        near.mean(axis=1),
        near.std(axis=1),
    ]


@dataclass(frozen=True)
class SecondStage:
    space: GaussianProcess
    """The member in whose space neighbours are found."""
    usual_distance: float
    scaler: Scaler
    layer: HiddenLayer
    weights: Vector
    bias: float

    def correction(self, x: Matrix, means: Matrix, mean: Vector) -> Vector:
        """Return what to add to the stack's `mean`, given the members' `means` for the rows `x`."""
        near, distances = _neighbours(self.space, self.space.covariance.kernel.place(x))
        features = _features(self.space.sample.y[near], distances, self.usual_distance, means, mean)
        return (
            self.weights @ self.layer.outputs(with_ones(soft_clip(self.scaler.apply(features)))) + self.bias
        )


def _neighbours(space: GaussianProcess, points: Matrix | None) -> tuple[Indices, Matrix]:
    return nearest_rows(space.variance_partition, space.known_points, points, _NEIGHBOURS)


def fit_second_stage(
    space: GaussianProcess, means: Matrix, mean: Vector, rng: np.random.Generator
) -> tuple[SecondStage | None, Vector]:
    """Fit it to the left-out `means` and their stack `mean`. Return it, if it helps, and the new mean."""
    (near, distances), y = _neighbours(space, None), space.sample.y
    usual, errors = float(distances[:, -1].mean()) + 1e-12, y - mean
    features = _features(y[near], distances, usual, means, mean)
    scaler, columns = Scaler.standard(features), features.shape[1]
    drawn = rng.standard_normal((_NEURONS, columns + 1)) * np.r_[3, np.ones(columns - 1), np.sqrt(columns)]
    layer = HiddenLayer(drawn / np.sqrt(columns))
    outputs = layer.outputs(with_ones(soft_clip(scaler.apply(features)))).T
    centre = outputs.mean(axis=0)
    roots = 1 / np.sqrt(np.maximum(np.abs(errors) / (3 * np.abs(errors).mean() + 1e-300), 1))
    design, target = (outputs - centre) * roots[:, None], errors * roots
    strengths, axes = np.linalg.eigh(design.T @ design)
    rotated = design @ axes
    moments, precisions = target @ rotated, np.maximum(strengths, 0) + _PENALTIES[:, None]
    misfits = np.maximum(target @ target - np.sum(moments**2 / precisions, axis=1), 1e-300)
    precision = precisions[
        np.argmin(len(y) * np.log(misfits) + np.log(precisions / _PENALTIES[:, None]).sum(1))
    ]
    weights = axes @ (moments / precision)
    left_out = (errors - (outputs - centre) @ weights) / (1 - rotated**2 @ (1 / precision))
    if left_out @ left_out >= errors @ errors:
        return None, mean
    return SecondStage(space, usual, scaler, layer, weights, float(-centre @ weights)), y - left_out
