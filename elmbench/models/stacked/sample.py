"""The rows that members learn from: one for each distinct set of inputs."""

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


def merge_repeats(x: Matrix, y: Vector, groups: Indices | None) -> tuple[Sample, Indices]:
    """Rows with equal inputs (and group) as one, with their mean target; and which one each row became.

    Left apart, they would predict each other when left out. Copies of a whole row add no weight.
    """
    keys = np.c_[x, np.zeros(len(y)) if groups is None else groups]
    _, first, merged = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    merged = merged.ravel()
    means = np.bincount(merged, y) / np.bincount(merged)
    distinct_targets = np.bincount(np.unique(np.c_[merged, y], axis=0)[:, 0].astype(np.intp))
    groups = None if groups is None else groups[first]
    return Sample(x[first], means, distinct_targets.astype(np.float64), groups), merged
