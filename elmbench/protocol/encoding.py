"""Turning a data set's inputs into numbers, learning from the training rows alone."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset


@dataclass(frozen=True)
class Encoder:
    """Fills gaps and one-hot encodes text. A level unseen in training is all zeros."""

    fills: Vector
    """For each input, its median or its commonest level. NaN if it had no value, and so stays zero."""
    levels: list[Vector | None]
    """For each text input, the codes that were seen, in order."""

    @classmethod
    def fit(cls, dataset: Dataset, train: Indices) -> "Encoder":
        fills = np.full(dataset.inputs.shape[1], np.nan)
        levels: list[Vector | None] = [None] * len(fills)
        for position, column in enumerate(dataset.inputs.T):
            known = column[train]
            known = known[~np.isnan(known)]
            if known.size and position in dataset.levels:
                seen, counts = np.unique(known, return_counts=True)
                fills[position], levels[position] = seen[counts.argmax()], seen
            elif known.size:
                fills[position] = np.median(known)
        return cls(fills, levels)

    @property
    def widths(self) -> list[int]:
        """How many columns each input becomes."""
        return [1 if seen is None else len(seen) for seen in self.levels]

    def apply(self, inputs: Matrix) -> Matrix:
        """A new array in one memory layout, since that decides the order of sums and so the last bits."""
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
