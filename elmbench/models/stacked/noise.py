"""How the size of the errors varies from row to row: a small network on their logarithmic scale."""

import math
from dataclasses import dataclass, replace

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.numerics.hidden import HiddenLayer

SMALLEST_ERROR = 1e-9  # in deviations of the target: exact fits must not give infinite densities
_INPUT_NEURONS, _MEAN_NEURONS = 60, 8
_FREEDOM = 5.0  # of the Student t loss, under which one wild error does not set its neighbours' scale
_INFORMATION = 2 * _FREEDOM / (_FREEDOM + 3)  # what a row tells of its log scale, whatever that is
_PENALTIES = np.logspace(4, 0, 9)
_STEPS = 12

Opinion = tuple[Vector, Vector, Vector]
"""The members' weighted mean, their mixture's variance, and the share of that which is their disagreement."""


@dataclass(frozen=True)
class NoiseNetwork:
    """The errors' scale is the mixture's own deviation times a learnt factor."""

    warp: AsinhWarp
    on_inputs: HiddenLayer
    on_mean: HiddenLayer
    weights: Vector
    bias: float = 0.0
    limits: tuple[float, float] = (0.0, 0.0)
    """The log factor stays within what training rows had, so far rows keep the mixture's growing doubt."""
    greatest_variance: float = math.inf
    """The network is shown no variance above this, since the training rows taught it nothing there."""

    def features(self, x: Matrix, opinion: Opinion) -> Matrix:
        mean, variance, disagreement = opinion
        warped = soft_clip(self.warp.apply(np.c_[x, mean]))
        return np.c_[
            self.on_inputs.tanh_outputs(warped[:, :-1]).T / 2,
            self.on_mean.tanh_outputs(warped[:, -1:]).T,
            np.log(np.minimum(variance, self.greatest_variance)),
            4 * np.sqrt(disagreement),
        ]

    def scale(self, x: Matrix, opinion: Opinion) -> Vector:
        log_factor = np.clip(self.features(x, opinion) @ self.weights + self.bias, *self.limits)
        return np.sqrt(opinion[1]) * np.exp(log_factor)


def _scores(squares: Vector, log_scales: Vector) -> Vector:
    """Return the slope of each row's log-likelihood in its log scale."""
    ratios = squares * np.exp(-2 * log_scales)
    return (_FREEDOM + 1) * ratios / (_FREEDOM + ratios) - 1


def fit_log_scales(features: Matrix, squares: Vector, row_weight: float) -> tuple[Vector, float, Vector]:
    """Return the weights, the bias, and each row's log scale had it been left out (to first order).

    This is Fisher scoring, whose Hessian is constant here, under the penalty of greatest Laplace evidence.
    """
    centre = features.mean(axis=0)
    strengths, axes = np.linalg.eigh((features - centre).T @ (features - centre))
    rotated, strengths = (features - centre) @ axes, _INFORMATION * np.maximum(strengths, 0)
    weights, bias, fits = np.zeros(len(strengths)), float(np.log(np.mean(np.sqrt(squares)))), []
    for penalty in _PENALTIES / row_weight:
        for _ in range(_STEPS):
            scores = _scores(squares, rotated @ weights + bias)
            weights = weights + (scores @ rotated - penalty * weights) / (strengths + penalty)
            bias += float(scores.mean()) / _INFORMATION
        logs = rotated @ weights + bias
        misfit = np.sum(logs + (_FREEDOM + 1) / 2 * np.log1p(squares * np.exp(-2 * logs) / _FREEDOM))
        loss = (
            row_weight * (misfit + penalty * weights @ weights / 2) + np.log1p(strengths / penalty).sum() / 2
        )
        fits.append((loss, penalty, weights, bias, logs))
    _, penalty, weights, bias, logs = min(fits, key=lambda fit: fit[0])
    leverage = np.minimum(_INFORMATION * rotated**2 @ (1 / (strengths + penalty)), 0.5)
    left_out = logs - leverage / (1 - leverage) * _scores(squares, logs) / _INFORMATION
    return axes @ weights, bias - float(centre @ axes @ weights), left_out


def fit_noise(
    x: Matrix,
    opinion: Opinion,
    errors: Vector,
    relevance: Vector,
    row_weight: float,
    rng: np.random.Generator,
) -> tuple[NoiseNetwork, Vector]:
    """Return the model, and the scale that it would give each of these rows without having seen it.

    `row_weight` is under 1 where rows come in groups, and so tell less than their number suggests.
    """
    on_inputs = rng.standard_normal((_INPUT_NEURONS, x.shape[1] + 1))
    on_inputs[:, :-1] *= np.sqrt(relevance + 1 / x.shape[1])
    on_mean = rng.standard_normal((_MEAN_NEURONS, 2))
    warp = AsinhWarp.towards_normal(np.c_[x, opinion[0]])
    # A left-out mean that hardly varies is little but the row's own error, so it is not scaled up.
    faintness = max(0.5 * errors.std() / (opinion[0].std() + SMALLEST_ERROR), 1.0)
    warp.deviation[-1] *= faintness**2
    model = NoiseNetwork(warp, HiddenLayer(on_inputs), HiddenLayer(on_mean), np.zeros(0))
    values, floor = model.features(x, opinion), max(1e-3 * np.abs(errors).mean(), SMALLEST_ERROR)
    weights, bias, left_out = fit_log_scales(values, (errors**2 + floor**2) / opinion[1], row_weight)
    fitted = values @ weights + bias
    limits, greatest = (float(fitted.min()), float(fitted.max())), float(opinion[1].max())
    model = replace(model, weights=weights, bias=bias, limits=limits, greatest_variance=greatest)
    return model, np.sqrt(opinion[1]) * np.exp(left_out)
