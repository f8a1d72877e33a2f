"""Notes on rows to predict: a gap, a new category, or a value far from the training rows."""

import logging
from typing import Any

import numpy as np

from elmbench.arrays import Matrix
from elmbench.data.columns.notation import GAP
from elmbench.data.dataset import Dataset
from elmbench.data.wording import counted, listed
from elmbench.numerics.scaling import ROUNDING

logger = logging.getLogger(__name__)
FAR = 0.5  # of the training range, beyond either end


def _warn_of_gaps(new: Dataset, gaps: np.ndarray) -> None:
    if (rows := np.flatnonzero(gaps.any(axis=1))).size:
        names = listed(repr(new.input_names[at]) for at in np.flatnonzero(gaps.any(axis=0)))
        message = "%s: missing values of %s are filled from the training rows, in %s"
        logger.warning(message, new.place(rows[0]), names, counted(rows.size, "row"))


def _warn_of_far_values(new: Dataset, far: np.ndarray, ranges: Matrix) -> None:
    for at in np.flatnonzero(far.any(axis=0)):
        rows = np.flatnonzero(far[:, at])
        logger.warning(
            "%s: %r is %g, far outside the training range of %g to %g. "
            "Do not trust such a prediction (%s: %s).",
            new.place(rows[0]),
            new.input_names[at],
            new.inputs[rows[0], at],
            *ranges[at],
            counted(rows.size, "row"),
            listed(new.file_rows[rows]),
        )


def row_notes(new: Dataset, ranges: Matrix, inputs: list[dict[str, Any]]) -> list[str]:
    """Return a note for each row, empty for most, and warn once of each kind of doubt.

    Args:
        new: The rows.
        ranges: The least and the greatest training value of each input.
        inputs: How each input was read in training.
    """
    (low, high), gaps = ranges.T, np.isnan(new.inputs)
    reach = FAR * (high - low) + ROUNDING * np.abs(high)
    far = (new.inputs < low - reach) | (new.inputs > high + reach)
    _warn_of_gaps(new, gaps)
    _warn_of_far_values(new, far, ranges)
    unknown = new.inputs >= [np.inf if each["levels"] is None else len(each["levels"]) for each in inputs]
    for at, levels in new.levels.items():
        if GAP in levels:
            gaps[:, at] = unknown[:, at] & (new.inputs[:, at] == levels.index(GAP))
    kinds = {"gap in": gaps, "new category in": unknown & ~gaps, "far from the training rows in": far}
    notes = [""] * new.rows
    for row in np.flatnonzero((gaps | unknown | far).any(axis=1)):
        own = {
            kind: [new.input_names[at] for at in np.flatnonzero(mask[row])] for kind, mask in kinds.items()
        }
        notes[row] = "; ".join(f"{kind} {listed(names, 3)}" for kind, names in own.items() if names)
    return notes
