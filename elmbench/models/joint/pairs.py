"""Finding the pairs of inputs that act together, by the evidence that their products would add."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.joint.network import Products, Ramps
from elmbench.models.joint.singles import Single

_FACTORS, _CATEGORY_FACTORS, _FAINT_FACTOR = 7, 24, 2e-3
_ROOM, _MOST_OF_A_PAIR, _FAINT_PRODUCT = 700, 120, 3e-3
_LEAST_GAIN = 3.0  # in log evidence
_VARIANCES = 3.0 ** np.arange(-7, 1)


@dataclass(frozen=True)
class _Factors:
    """A few uncorrelated functions of one input, whose variances sum to 1."""

    mixing: Matrix
    offsets: Vector
    values: Matrix

    @classmethod
    def of(cls, single: Single, x: Matrix, weights: Vector) -> "_Factors":
        features, shares = single.ramps.outputs(x) @ single.coarse, weights / weights.sum()
        centre = shares @ features
        centred = features - centre
        sizes, axes = np.linalg.eigh((centred.T * shares) @ centred)
        count = min(
            np.sum(sizes > _FAINT_FACTOR * sizes[-1] + 1e-18),
            _CATEGORY_FACTORS if single.is_category else _FACTORS,
        )
        axes = axes[:, len(axes) - count :]
        axes = axes / (np.sqrt(np.sum((centred @ axes) ** 2) / len(x)) or 1.0)
        return cls(single.coarse @ axes, -centre @ axes, (centred @ axes).astype(np.float32))


def _gains(factors: Matrix, starts: Indices, residuals: Matrix, curvatures: Vector) -> Matrix:
    """Return the log evidence that each pair would add at best, if its products were uncorrelated."""
    slopes = sum(((factors.T * own) @ factors) ** 2 for own in residuals.T.astype(np.float32))
    bends = (factors.T**2 * curvatures.astype(np.float32)) @ factors**2

    def at(variance: float) -> Matrix:
        each = slopes / (bends + 1 / variance) - (residuals.shape[1] - 1) * np.log1p(bends * variance)
        return np.add.reduceat(np.add.reduceat(each, starts, axis=0), starts, axis=1) / 2

    return np.triu(np.max([at(variance) for variance in _VARIANCES], axis=0), 1)


def _largest_products(first: _Factors, second: _Factors) -> tuple[Indices, ...]:
    sizes = np.outer(first.values.var(axis=0), second.values.var(axis=0))
    return np.nonzero(sizes >= max(_FAINT_PRODUCT * sizes.max(), np.sort(sizes, None)[-_MOST_OF_A_PAIR:][0]))


def telling_pairs(singles: list[Single], x: Matrix, residuals: Matrix, curvatures: Vector) -> list[Products]:
    """Return a layer for each of the best pairs, as far as there is room.

    Args:
        singles: The inputs.
        x: The training rows.
        residuals: Each row's labels minus its probabilities, under the fit of single inputs.
        curvatures: The curvature of each row's log loss under that fit.
    """
    inputs = [(one, own) for one in singles if (own := _Factors.of(one, x, curvatures)).offsets.size]
    if len(inputs) < 2:
        return []
    starts = np.cumsum([0, *(own.offsets.size for _, own in inputs)])[:-1]
    gains = _gains(np.hstack([own.values for _, own in inputs]), starts, residuals, curvatures)
    found = list[Products]()
    for pair in zip(*np.unravel_index(np.argsort(-gains, None), gains.shape), strict=True):
        if gains[pair] < _LEAST_GAIN or sum(len(one.left) for one in found) >= _ROOM:
            break
        (one, first), (other, second) = (inputs[at] for at in pair)
        left, right = _largest_products(first, second)
        ramps, mixing = Ramps.joined([one.ramps, other.ramps]), block_diag(first.mixing, second.mixing)
        found.append(
            Products(ramps, mixing, np.r_[first.offsets, second.offsets], left, right + first.offsets.size)
        )
    return found
