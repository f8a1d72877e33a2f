"""The rows that members learn from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Sample:
    x: Matrix
    y: Vector
    weights: Vector
    """A row of weight w has 1 / w of the noise variance."""
    groups: Indices | None = None

    def subset(self, rows: Indices) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=self.weights[rows], groups=groups)

    @property
    def independent_rows(self) -> int:
        return len(self.y if self.groups is None else np.unique(self.groups))


def row_codes(*columns: np.ndarray | None) -> Indices:
    """Number the distinct rows of these columns from 0, in order of first appearance."""
    table = np.column_stack([column for column in columns if column is not None])
    _, first, codes = np.unique(table, axis=0, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes.ravel()]


def first_rows(codes: Indices) -> Indices:
    """Return the first row that has each code."""
    return np.unique(codes, return_index=True)[1]


def merged(sample: Sample, codes: Indices) -> Sample:
    """Make one row of those that share a code, with their mean target and their total weight."""
    weights = np.bincount(codes, sample.weights).astype(np.float64)
    y = np.bincount(codes, sample.weights * sample.y) / weights
    return replace(sample.subset(first_rows(codes)), y=y, weights=weights)
