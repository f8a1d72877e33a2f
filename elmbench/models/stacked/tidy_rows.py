"""The training rows as the members get them. A specimen is one row, and replicates stay as they are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.models.gp.sample import Sample
from elmbench.models.training import Training
from elmbench.numerics.repeats import first_rows, paste_codes, repeat_codes, row_codes


def varying_inputs(x: Matrix) -> Indices:
    """Return the inputs that the members see: those that vary, or if none does, the first."""
    varies = np.ptp(x, axis=0) > 0
    return np.flatnonzero(varies) if varies.any() else np.arange(1)


def target_columns(training: Training) -> Matrix:
    """Return a numeric target as it is, and classes as a column of 0 and 1 for each."""
    return np.eye(training.classes)[training.labels] if training.classes else training.y


def totals_by_code(values: Matrix, codes: Indices) -> Matrix:
    totals = np.zeros((codes.max() + 1, *values.shape[1:]))
    np.add.at(totals, codes, values)
    return totals


def means_by_code(values: Matrix, codes: Indices) -> Matrix:
    return (totals_by_code(values, codes).T / np.bincount(codes)).T


def without_pasted_copies(training: Training) -> Indices:
    """Return the rows of one paste. Without groups, copies have been allowed to part, and each counts."""
    groups = training.folds.groups
    if groups is None or training.folds.ordered:
        return np.arange(len(training.y))
    return first_rows(paste_codes(groups, training.x, training.y))


@dataclass(frozen=True)
class TidyRows:
    sample: Sample
    places: Indices
    """The row of the sample that each training row went into."""

    @classmethod
    def of(cls, training: Training) -> Self:
        """Merge each specimen into one row, or its measurements would predict each other when left out."""
        groups = None if training.folds.ordered else training.folds.groups
        places = row_codes(repeat_codes(training.x), groups)
        first = first_rows(places)
        if groups is not None:
            groups = row_codes(groups[first])
            groups = groups if 1 < groups.max() + 1 < len(first) else None
        y = means_by_code(target_columns(training), places)
        return cls(Sample(training.x[first], y, np.ones(len(y)), groups), places)
