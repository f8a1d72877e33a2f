"""A partition of points into compact regions. A Gaussian process for each costs time linear in the rows."""

import math
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.stored import RenamedFields


@dataclass(frozen=True)
class Region:
    """The training rows that one local Gaussian process is solved on."""

    rows: Indices
    """The neighbours from beyond the border come first, and then the region's own rows."""
    own: int
    """How many of the rows lie inside the region."""


@dataclass(frozen=True)
class Partition(RenamedFields):
    """A binary tree of cuts, whose leaves are regions. The cuts are stored in preorder."""

    directions: Matrix
    thresholds: Vector
    regions: list[Region]

    def route(self, points: Matrix) -> list[Indices]:
        """Return, for each region, the positions of the points that fall in it."""

        def descend(rows: Indices, cut: int, count: int) -> list[Indices]:
            if count == 1:
                return [rows]
            below, half = points[rows] @ self.directions[cut] <= self.thresholds[cut], count // 2
            return descend(rows[below], cut + 1, half) + descend(rows[~below], cut + half, count - half)

        return descend(np.arange(len(points)), 0, len(self.regions))


def _longest_direction(points: Matrix) -> Vector:
    """Approximate the first principal axis by a few steps of power iteration."""
    centred = points - points.mean(axis=0)
    direction = centred[np.argmax(np.sum(centred**2, axis=1))]
    for _ in range(6):
        direction = (centred @ direction) @ centred
        direction /= np.linalg.norm(direction) or 1.0
    return direction


def partition_points(points: Matrix, most_own: int, padded: int = 0) -> Partition:
    """Cut regions of at most `most_own` points, and pad each to `padded` with those nearest its border."""
    directions, thresholds, regions = [], [], []

    def divide(own: Indices, outside: Indices, gaps: Vector, count: int) -> None:
        """`gaps` sums the squares of how far each outside point lies beyond the cuts so far."""
        room = max(padded - len(own), 0) if count == 1 else 2 * max(len(own), padded)
        nearest = np.argsort(gaps, kind="stable")[:room]
        outside, gaps = outside[nearest], gaps[nearest]
        if count == 1:
            regions.append(Region(np.r_[outside, own], len(own)))
            return
        direction, half = _longest_direction(points[own]), count // 2
        heights = points[own] @ direction
        order, cut = np.argsort(heights, kind="stable"), len(own) * half // count
        threshold = heights[order[cut - 1 : cut + 1]].mean()
        directions.append(direction)
        thresholds.append(threshold)
        below, above = own[order[:cut]], own[order[cut:]]
        for side, other, sign, share in ((below, above, 1, half), (above, below, -1, count - half)):
            others = np.r_[outside, other]
            beyond = np.maximum(sign * (points[others] @ direction - threshold), 0)
            divide(side, others, np.r_[gaps, np.zeros(len(other))] + beyond**2, share)

    rows = len(points)
    count = 1 if rows <= padded else math.ceil(rows / most_own)
    divide(np.arange(rows), np.arange(0), np.zeros(0), count)
    return Partition(np.reshape(directions, (-1, points.shape[1])), np.array(thresholds), regions)
