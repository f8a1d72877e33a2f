"""Dividing points into compact cells of equal size, which makes a kernel's cost linear in the rows."""

import math
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Cell:
    rows: Indices
    """The neighbours from beyond the border, then the cell's own rows."""
    own: int


@dataclass(frozen=True)
class Cells:
    """The leaves of a tree of cuts. The cuts are in preorder, each with half of its cells below it."""

    directions: Matrix
    thresholds: Vector
    cells: list[Cell]

    def route(self, points: Matrix) -> list[Indices]:
        """For each cell, the points that fall in it."""

        def descend(rows: Indices, cut: int, count: int) -> list[Indices]:
            if count == 1:
                return [rows]
            below, half = points[rows] @ self.directions[cut] <= self.thresholds[cut], count // 2
            return descend(rows[below], cut + 1, half) + descend(rows[~below], cut + half, count - half)

        return descend(np.arange(len(points)), 0, len(self.cells))


def _longest_direction(points: Matrix) -> Vector:
    """Near enough the first principal axis, by a few steps of power iteration."""
    centred = points - points.mean(axis=0)
    direction = centred[np.argmax(np.sum(centred**2, axis=1))]
    for _ in range(6):
        direction = (centred @ direction) @ centred
        direction /= np.linalg.norm(direction) or 1.0
    return direction


def divide_into_cells(points: Matrix, most_own: int, padded: int = 0) -> Cells:
    """Cells that own at most `most_own` points, filled up to `padded` with those nearest their borders."""
    directions, thresholds, cells = [], [], []

    def divide(own: Indices, outside: Indices, gaps: Vector, count: int) -> None:
        """`gaps` sums the squares of how far each outside point lies beyond the cuts so far."""
        room = max(padded - len(own), 0) if count == 1 else 2 * max(len(own), padded)
        nearest = np.argsort(gaps, kind="stable")[:room]
        outside, gaps = outside[nearest], gaps[nearest]
        if count == 1:
            cells.append(Cell(np.r_[outside, own], len(own)))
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
    return Cells(np.reshape(directions, (-1, points.shape[1])), np.array(thresholds), cells)
