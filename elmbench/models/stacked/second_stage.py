"""A network that learns the stack's left-out errors from its members and from the nearest rows' targets."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.partition import nearest_rows
from elmbench.models.gp.warps import soft_clip
from elmbench.numerics.evidence_ridge import EvidenceRidge
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.scaling import Scaler

FEWEST_ROWS = 1500  # on fewer, it learns more noise than signal
_NEIGHBOURS, _NEURONS = 10, 300
_BLUR = 0.1  # of the mean error
_PENALTIES = np.logspace(0, 8, 33)


def neighbours(space: Expansion, x: Matrix | None) -> Matrix:
    """Return the targets and the distances of each row's nearest training rows, in a member's own space.

    With None, the rows are the training rows, and none is its own neighbour.
    """
    assert space.variance
    points = None if x is None else space.kernel.place(x)
    near, distances = nearest_rows(space.variance.partition, space.known_points, points, _NEIGHBOURS)
    return np.array([space.variance.sample.y[near], distances])


def _features(nearest: Matrix, usual: float, means: Matrix, mean: Vector) -> Matrix:
    """`nearest` is what `neighbours` returns, and `means` has a row for each member."""
    near, distances = nearest[0] - mean[:, None], nearest[1]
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
    usual_distance: float
    scaler: Scaler
    layer: HiddenLayer
    weights: Vector
    bias: float

    def correction(self, nearest: Matrix, means: Matrix, mean: Vector) -> Vector:
        """Return what to add to the stack's `mean`, given the rows' neighbours and the members' `means`."""
        features = self.scaler.apply(_features(nearest, self.usual_distance, means, mean))
        return self.weights @ self.layer.tanh_outputs(soft_clip(features)) + self.bias


def fit_second_stage(
    nearest: Matrix, means: Matrix, mean: Vector, y: Vector, rng: np.random.Generator
) -> tuple[SecondStage | None, Vector]:
    """Fit it to the left-out `means` and their stack `mean`. Return it, if it helps, and the new mean."""
    usual, errors = float(nearest[1, :, -1].mean()) + 1e-12, y - mean
    # Where the members are very smooth, a faint part of their left-out means is the row's own target with its
    # sign turned. The blur hides that part, which the network would otherwise learn to read.
    blur = _BLUR * np.abs(errors).mean() * rng.spawn(1)[0].standard_normal(means.shape)
    features = _features(nearest, usual, means + blur, mean + blur.mean(axis=0))
    scaler, columns = Scaler.standard(features), features.shape[1]
    drawn = rng.standard_normal((_NEURONS, columns + 1)) * np.r_[3, np.ones(columns - 1), np.sqrt(columns)]
    layer = HiddenLayer(drawn / np.sqrt(columns))
    outputs = layer.outputs(with_ones(soft_clip(scaler.apply(features)))).T
    centre = outputs.mean(axis=0)
    roots = 1 / np.sqrt(np.maximum(np.abs(errors) / (3 * np.abs(errors).mean() + 1e-300), 1))
    ridge = EvidenceRidge.fit(design := (outputs - centre) * roots[:, None], errors * roots, _PENALTIES)
    left_out = (errors - (outputs - centre) @ ridge.weights) / (1 - ridge.leverage(design))
    if left_out @ left_out >= errors @ errors:
        return None, mean
    return SecondStage(usual, scaler, layer, ridge.weights, float(-centre @ ridge.weights)), y - left_out
