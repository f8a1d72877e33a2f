"""Smooth, increasing changes of variable that draw in long tails."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from scipy.special import ndtri

from elmbench.arrays import Indices, Matrix, Vector

INPUT_WIDTHS = (30.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
_REACH = 30.0  # sinh of more is of no use, and would soon overflow
_MOST_ROWS = 2000  # a warp is chosen on this many order statistics


def soft_clip(standardised: Matrix) -> Matrix:
    """Draw in far values: values within two deviations hardly move, and those beyond grow logarithmically."""
    return 3 * np.arcsinh(standardised / 3)


def mid_ranks(column: Vector) -> tuple[Vector, Vector, Indices]:
    """Return a column's distinct values, the mid-rank of each as a share, and the value that each row has."""
    values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
    return values, (counts.cumsum() - counts / 2) / len(column), which


def order_statistics(values: Matrix, most: int) -> Matrix:
    """Sort each column, and keep at most `most` evenly spaced values, among them the extremes."""
    kept = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(np.intp)
    return np.sort(values, axis=0)[kept]


def _most_normal(column: Vector, widths: tuple[float, ...]) -> tuple[float, float]:
    """Find the anchor and width whose warp of a sorted column agrees best with its normal scores."""
    values, ranks, which = mid_ranks(column)
    if len(values) <= 2:
        return 0.0, widths[0]
    anchors, tried = np.array(list(product((values[0], np.median(column), values[-1]), widths))).T
    warped = np.arcsinh((column - anchors[:, None]) / tried[:, None])
    warped -= warped.mean(axis=1, keepdims=True)
    agreement = (
        warped @ ndtri(ranks)[which] / (np.linalg.norm(warped, axis=1) * np.sqrt(len(column)) + 1e-300)
    )
    best = np.argmax(agreement + 1e-4 * np.log(tried))  # of equals, the gentlest
    return anchors[best], tried[best]


@dataclass(frozen=True)
class AsinhWarp:
    """The map asinh((value − anchor) / width), standardised: like a logarithm, but defined everywhere."""

    anchor: Any
    width: Any
    mean: Any
    deviation: Any

    @classmethod
    def towards_normal(cls, standardised: Matrix, widths: tuple[float, ...] = INPUT_WIDTHS) -> Self:
        """Choose for each column the warp that makes it most nearly normal."""
        columns = order_statistics(standardised, _MOST_ROWS).T
        anchor, width = np.array([_most_normal(column, widths) for column in columns]).T
        return cls.of(standardised, anchor, width)

    @classmethod
    def of(cls, standardised: Matrix, anchor: Any, width: Any) -> Self:
        """Make the warp with this anchor and width that leaves these values standardised."""
        warped = np.arcsinh((standardised - anchor) / width)
        return cls(
            anchor, width, warped.mean(axis=0), np.where(np.ptp(warped, axis=0) > 0, warped.std(axis=0), 1)
        )

    def apply(self, values: Matrix) -> Matrix:
        return (np.arcsinh((values - self.anchor) / self.width) - self.mean) / self.deviation

    def undo(self, warped: Matrix) -> Matrix:
        return self.anchor + self.width * np.sinh((warped * self.deviation + self.mean).clip(-_REACH, _REACH))

    def slope(self, values: Matrix) -> Matrix:
        return 1 / (self.deviation * np.hypot(self.width, values - self.anchor))
