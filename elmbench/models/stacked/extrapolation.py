"""What the stack does beyond the training rows' range, and the bounds that its target keeps."""

import math
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.stacked.pieces import Piece

_FARTHEST = 1e6  # deviations of an input, beyond which the doubt need not grow
_MARGIN = 0.1  # deviations of an input: so little beyond the range, the members are still at home
_TREND_DOUBT = 0.4  # the share of its own size by which a continued trend may be wrong
_LOOKS_BACK = (0.25, 0.5)  # shares of an input's range, over which the slope at its edge is measured
_PILE_ROWS, _PILE_SHARE = 3, 0.01
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Extrapolation:
    """Most members level off or swing beyond the range. So all answer at its edge, and a trend goes on."""

    lows: Vector
    highs: Vector
    """The edges: a little beyond the least and the greatest training value of each input."""
    trend: Piece
    """The member that gives the slope at the edge."""
    relevance: Vector
    heeds_noise: bool = False
    """A trend stops early if it is faint beside the noise. That of version 0.3.0 went on without end."""

    @classmethod
    def of(cls, x: Matrix, trend: Piece, relevance: Vector) -> "Extrapolation":
        return cls(x.min(axis=0) - _MARGIN, x.max(axis=0) + _MARGIN, trend, relevance, heeds_noise=True)

    def nearest_inside(self, x: Matrix) -> Matrix:
        return x.clip(self.lows, self.highs)

    def beyond(self, x: Matrix) -> tuple[Vector, Vector]:
        """Return what the mean and the variance gain between the edge and each row: 0 for a row inside."""
        change, growth = np.zeros((2, len(x)))
        if not (far := (self.nearest_inside(x) != x).any(axis=1)).any():
            return change, growth
        edge = self.nearest_inside(x[far])
        excess = (x[far] - edge).clip(-_FARTHEST, _FARTHEST)
        ranges = np.abs(excess / (self.highs - self.lows)).max(axis=1)
        at_edge, variance = self.trend.moments(edge)
        own, far_variance = self.trend.moments(edge + excess)
        changes = [
            (at_edge - self.trend.mean(edge - excess * (share / ranges)[:, None])) * ranges / share
            for share in _LOOKS_BACK
        ]
        mean, doubt = np.mean(changes, axis=0), np.maximum(far_variance - variance, 0)
        # A change is believed as far as it is large beside the slopes' disagreement and the member's doubt.
        change[far] = mean**3 / (mean**2 + np.var(changes, axis=0) + doubt / 2 + 1e-300)
        if self.heeds_noise:  # it goes on for as many ranges as its rise over one has deviations of the noise
            change[far] *= np.minimum(np.abs(mean) / (ranges**2 * np.sqrt(variance) + 1e-300), 1)
        growth[far] = (
            doubt + np.var([*changes, own - at_edge, change[far]], axis=0) + (_TREND_DOUBT * mean) ** 2
        )
        return change, growth

    def remoteness(self, x: Matrix) -> Vector:
        """Return the share by which a row's variance grows for its distance from the edge alone."""
        distances = (x - self.nearest_inside(x)).clip(-_FARTHEST, _FARTHEST)
        return distances**2 @ (self.relevance + 0.1 / x.shape[1])


@dataclass(frozen=True)
class Bound:
    """A value that the target does not fall below. For an upper bound, the target's sign is turned."""

    value: float = -math.inf
    firm: bool = False
    """Whether it holds even where a trend would cross it."""

    @classmethod
    def of(cls, y: Vector, zero: float, skewed: bool) -> "Bound":
        """Take the least target where rows pile up on it, or else the target's `zero` if none is below."""
        least = float(y.min())
        is_piled = np.sum(y == least) >= max(_PILE_ROWS, _PILE_SHARE * len(y)) and least < y.max()
        if is_piled:
            return cls(least, abs(least - zero) < _ROUNDING)
        return cls(zero, skewed) if least > zero - _ROUNDING else cls()

    def at(self, mean: Vector, change: Vector, deviation: Vector | float = 0.0) -> Vector:
        """Return the bound for each row. It gives way where a continued trend leads past it."""
        is_crossed = (change < 0) & (mean + change - 2 * deviation < self.value) & (not self.firm)
        return np.where(is_crossed, -math.inf, self.value)
