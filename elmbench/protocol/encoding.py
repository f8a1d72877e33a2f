"""Turning a data set's inputs into numbers, learning from the training rows alone."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset


@dataclass(frozen=True)
class Encoder:
    """Fills missing numbers and one-hot encodes text. A level unseen in training is all zeros."""

    fills: Vector
    """For each input, its median. NaN if it had no value, and so stays zero.

    A gap in text is a level, so its fill is unused. Models saved by 0.2.0 have the commonest level there.
    """
    levels: list[Vector | None]
    """For each text input, the codes that were seen, in order."""

    @classmethod
    def fit(cls, dataset: Dataset, train: Indices) -> "Encoder":
        """Learn the medians and the levels from the rows `train` of `dataset`."""
        fills = np.full(dataset.inputs.shape[1], np.nan)
        levels: list[Vector | None] = [None] * len(fills)
        for position, column in enumerate(dataset.inputs.T):
            known = column[train]
            known = known[~np.isnan(known)]
            if known.size and position in dataset.levels:
                fills[position], levels[position] = 0.0, np.unique(known)
            elif known.size:
                fills[position] = np.median(known)
        return cls(fills, levels)

    @property
    def widths(self) -> list[int]:
        """How many columns each input becomes."""
        return [1 if seen is None else len(seen) for seen in self.levels]

    def apply(self, inputs: Matrix) -> Matrix:
        """Encode `inputs` into a new row-major array, since the layout decides the last bits of sums."""
        filled = np.where(np.isnan(inputs), self.fills, inputs)
        filled[:, np.isnan(self.fills)] = 0.0
        if all(seen is None for seen in self.levels):
            return np.ascontiguousarray(filled)
        encoded, starts = np.zeros((len(inputs), sum(self.widths))), np.cumsum([0, *self.widths[:-1]])
        for column, seen, start in zip(filled.T, self.levels, starts, strict=True):
            if seen is None:
                encoded[:, start] = column
            else:
                rows = np.flatnonzero(np.isin(column, seen))
                encoded[rows, start + np.searchsorted(seen, column[rows])] = 1.0
        return encoded
