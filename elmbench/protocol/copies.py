"""Rows that repeat one another. If they fell on both sides of a split, a model could pass by remembering."""

import numpy as np

from elmbench.arrays import Indices
from elmbench.data.dataset import Dataset
from elmbench.numerics.repeats import first_rows, paste_codes, repeat_codes, specimen_codes
from elmbench.protocol.rules import Protocol


def kept_together(dataset: Dataset, protocol: Protocol) -> Indices | None:
    """Return a code for each row, shared by the rows that a split must keep on one side, or None if none do.

    These are the data set's groups if it has any. Otherwise they are its specimens and its pasted copies.
    """
    if dataset.time and (is_new := np.diff(dataset.time.instants) > 0).sum() < dataset.rows - 1:
        return np.r_[0, is_new.cumsum()]  # rows of one time are neither earlier nor later than each other
    if dataset.groups is not None or protocol.copies == "anywhere" or protocol.ordered:
        return dataset.groups
    pastes = paste_codes(dataset.inputs, dataset.target)
    codes_of = specimen_codes if protocol.copies == "together" else repeat_codes
    codes = codes_of(dataset.inputs[first_rows(pastes)])[pastes]
    return None if codes.max() + 1 == dataset.rows else codes
