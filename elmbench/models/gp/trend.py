"""A linear trend beside a kernel: the term λ x·x′, with λ set by the evidence."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector

_STRENGTHS = np.logspace(-6, 4, 21)  # of λ, in units of the kernel's amplitude
_FARTHEST = 1e6  # deviations of an input: the trend stops there, so that its squares stay finite


def trend_inputs(x: Matrix) -> Matrix:
    """Return the standardised inputs, unwarped, and a column of ones."""
    return np.c_[x.clip(-_FARTHEST, _FARTHEST), np.ones(len(x))]


@dataclass(frozen=True)
class Trend:
    """The posterior of the slopes β, in units of the kernel's amplitude."""

    slopes: Vector
    root: Matrix
    """The slopes' covariance is this matrix times its transpose."""


def fit_trend(products: Matrix, rows: int) -> Trend:
    """Find the slopes from ZᵀPZ, where Z is [y | the trend's inputs] and P the precision without a trend."""
    strengths, axes = np.linalg.eigh(products[1:, 1:])
    strengths, moments = np.maximum(strengths, 0), products[0, 1:] @ axes
    precisions = strengths + 1 / _STRENGTHS[:, None]
    misfits = np.maximum(products[0, 0] - np.sum(moments**2 / precisions, axis=1), 1e-12 * products[0, 0])
    losses = rows * np.log(misfits + 1e-300) + np.log1p(_STRENGTHS[:, None] * strengths).sum(axis=1)
    precision = precisions[np.argmin(losses)]
    return Trend(axes @ (moments / precision), axes / np.sqrt(precision))
