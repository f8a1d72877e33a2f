"""Turning a data set's inputs into numbers, learning from the training rows alone."""

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset


def encode_inputs(dataset: Dataset, train: Indices) -> Matrix:
    """All rows, with gaps filled and text one-hot encoded. A level unseen in training is all zeros."""
    if not dataset.levels and not np.isnan(dataset.inputs).any():
        return dataset.inputs
    columns = [
        _one_hot(column, train) if position in dataset.levels else _filled(column, train)
        for position, column in enumerate(dataset.inputs.T)
    ]
    return np.column_stack(columns)


def _known(values: Vector) -> Vector:
    return values[~np.isnan(values)]


def _filled(column: Vector, train: Indices) -> Vector:
    known = _known(column[train])
    if not known.size:
        return np.zeros_like(column)
    return np.where(np.isnan(column), np.median(known), column)


def _one_hot(codes: Vector, train: Indices) -> Matrix:
    seen, counts = np.unique(_known(codes[train]), return_counts=True)
    if not seen.size:
        return np.zeros((len(codes), 1))
    filled = np.where(np.isnan(codes), seen[counts.argmax()], codes)
    return (filled[:, None] == seen).astype(np.float64)
