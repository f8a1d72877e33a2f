"""The training rows as the members get them: without copies, and with replicates merged."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Training
from elmbench.models.gp.sample import Sample, first_rows, merged, row_codes
from elmbench.models.stacked.copies import near_copy_codes, telling_copies, without_copies

FEWEST_TO_MERGE = 10  # distinct inputs: with fewer, leaving one out says little, so replicates stay apart


def varying_inputs(x: Matrix) -> np.ndarray:
    """Say which inputs the members see: those that vary, or if none does, the first."""
    used = np.ptp(x, axis=0) > 0
    used[0] |= not used.any()
    return used


def groups_to_leave_out(training: Training) -> Indices | None:
    """None where groups would change nothing, or where there is only one."""
    groups = training.groups
    if groups is not None and row_codes(groups, training.x, training.y).max() == row_codes(groups).max():
        groups = None  # each holds only copies of one row
    return None if groups is None or np.ptp(groups) == 0 else row_codes(groups)


@dataclass(frozen=True)
class TidyRows:
    sample: Sample
    observed: Vector
    """The targets that went into the sample, without copies."""
    sources: Indices
    """The training row that each of those is."""
    places: Indices
    """The row of the sample that each of those went into."""
    used: np.ndarray
    """Whether each input is in the sample."""
    copies: int
    """What `telling_copies` counts."""

    @classmethod
    def of(cls, training: Training, used: np.ndarray) -> "TidyRows":
        x, y, groups = training.x[:, used], training.y, groups_to_leave_out(training)
        rows = Sample(x, y, np.ones(len(y)), groups).subset(sources := without_copies(x, y))
        places = row_codes(rows.x, rows.groups)
        if places.max() + 1 < FEWEST_TO_MERGE:
            return cls(rows, rows.y, sources, np.arange(len(rows.y)), used, 0)
        distinct = merged(rows, places)
        kept = np.isin(places, first_rows(near_copy_codes(distinct.x, distinct.y)))
        rows, places = rows.subset(np.flatnonzero(kept)), row_codes(places[kept])
        return cls(merged(rows, places), rows.y, sources[kept], places, used, telling_copies(x, y))
