"""A partition of points into compact regions. A Gaussian process for each costs time linear in the rows."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Region:
    """The training rows that one local Gaussian process is solved on."""

    rows: Indices
    """The neighbours from beyond the border come first, and then the region's own rows."""
    own: int
    """How many of the rows lie inside the region."""

    @property
    def own_rows(self) -> Indices:
        return self.rows[-self.own :]


@dataclass(frozen=True)
class Partition:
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


@lru_cache(maxsize=1)
def _undivided(rows: int) -> Partition:
    """All fits to so many rows share this one object."""
    return Partition(np.zeros((0, 0)), np.zeros(0), [Region(np.arange(rows), rows)])


def partition_points(points: Matrix, most_own: int, padded: int = 0) -> Partition:
    """Cut regions of at most `most_own` points, and pad each to `padded` with those nearest its border."""
    if len(points) <= max(most_own, padded):
        return _undivided(len(points))
    directions, thresholds, regions = [], [], []

    def divide(own: Indices, outside: Indices, gaps: Vector, count: int) -> None:
        """`gaps` sums the squares of how far each outside point lies beyond the cuts so far."""
        room = max(padded - len(own), 0) if count == 1 else 2 * max(len(own), padded)
        nearest = np.argsort(gaps, kind="stable")[:room]
        outside, gaps = outside[nearest], gaps[nearest]
        if count == 1:
            regions.append(Region(np.r_[outside, own].astype(np.int32), len(own)))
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

    divide(np.arange(len(points)), np.arange(0), np.zeros(0), math.ceil(len(points) / most_own))
    return Partition(np.array(directions), np.array(thresholds), regions)


def nearest_rows(
    partition: Partition, known: Matrix, points: Matrix | None, count: int, groups: Indices | None = None
) -> tuple[Indices, Matrix]:
    """Find each point's nearest known points within its padded region, and their distances, nearest first.

    Args:
        partition: A partition of the known points.
        known: The known points.
        points: The points to find neighbours for. With None, these are the known points, and none counts
            itself or its own group.
        count: How many neighbours to find. Where there are fewer, the other distances are infinite.
        groups: The group of each known point.
    """
    from scipy.spatial.distance import cdist  # it is slow to import, and few models need it

    own, units = points is None, np.arange(len(known)) if groups is None else groups
    routes = [region.own_rows for region in partition.regions] if points is None else partition.route(points)
    points = known if points is None else points
    found, distances = np.empty((len(points), count), np.intp), np.empty((len(points), count))
    for region, routed in zip(partition.regions, routes, strict=True):
        for rows in np.array_split(routed, len(routed) // 1000 + 1):
            apart = cdist(points[rows], known[region.rows])
            if own:
                apart[units[rows, None] == units[region.rows]] = np.inf
            near = np.argpartition(apart, count - 1, axis=1)[:, :count]
            near = np.take_along_axis(near, np.take_along_axis(apart, near, 1).argsort(axis=1), 1)
            found[rows], distances[rows] = region.rows[near], np.take_along_axis(apart, near, 1)
    return found, distances
