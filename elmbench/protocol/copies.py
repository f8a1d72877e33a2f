"""Rows that repeat one another. If they fell on both sides of a split, a model could pass by remembering."""

import numpy as np

from elmbench.arrays import Indices
from elmbench.data.dataset import Dataset
from elmbench.protocol.rules import Protocol

FEW_VALUES = 20  # if no column has more, rows repeat by chance, and new rows will repeat them too


def kept_together(dataset: Dataset, protocol: Protocol) -> Indices | None:
    """A code for each row, shared by the rows that a split must keep on one side. None if there are none.

    These are the data set's groups, in which a copy of a whole row lies already, or else its copies.
    """
    if dataset.time and (is_new := np.diff(dataset.time.instants) > 0).sum() < dataset.rows - 1:
        return np.r_[0, is_new.cumsum()]  # rows of one time are neither earlier nor later than each other
    if dataset.groups is not None or protocol.copies == "anywhere" or protocol.ordered:
        return dataset.groups
    rows = np.column_stack([dataset.inputs, dataset.target]) + 0.0  # adding zero turns −0 into 0
    columns = dataset.inputs.T if dataset.classes else rows.T
    if protocol.copies is None and all(len(np.unique(column)) <= FEW_VALUES for column in columns):
        return None
    rows = np.ascontiguousarray(np.nan_to_num(rows, copy=False, nan=np.inf))
    _, first, codes = np.unique(
        rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    # Codes follow the order of the file, so that the values do not decide the split.
    return None if len(first) == dataset.rows else first.argsort().argsort()[codes]
