"""A fitted model with all that is needed to ask it about new rows."""

import logging
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Matrix
from elmbench.data.dataset import Dataset
from elmbench.data.wording import counted, listed
from elmbench.models.base import Fitted
from elmbench.numerics.scaling import ROUNDING
from elmbench.protocol.preprocessor import Preprocessor

logger = logging.getLogger(__name__)
FAR = 0.5  # of the training range, beyond either end
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class SavedModel:
    about: dict[str, Any]
    """The model's name and options, the columns, and the versions that made it."""
    reading: dict[str, Any]
    """How the training file was read."""
    ranges: Matrix
    """The least and the greatest training value of each input; NaN for text."""
    preprocessor: Preprocessor
    fitted: Fitted

    def predict(self, new: Dataset, level: float) -> pd.DataFrame:
        """Predict the rows of `new` in the target's units, with intervals at `level` if the model has any.

        The frame has a line for each row of the file up to its last filled one. An empty row's line is NaN.
        """
        self._warn_of_gaps(new)
        self._warn_of_far_values(new)
        parts = []
        for inputs in np.array_split(new.inputs, -(-new.rows // _ROWS_AT_ONCE)):
            with redirect_stdout(sys.stderr):
                found = self.preprocessor.predict(self.fitted, inputs)
            parts.append(pd.DataFrame(self.preprocessor.target.printed(found, level)))
        numbers = new.file_rows
        frame = pd.concat(parts).set_axis(numbers).reindex(range(1, numbers[-1] + 1))
        return frame.rename_axis("row").reset_index()

    def _warn_of_gaps(self, new: Dataset) -> None:
        gaps = np.isnan(new.inputs)
        if (rows := np.flatnonzero(gaps.any(axis=1))).size:
            names = listed(repr(new.input_names[at]) for at in np.flatnonzero(gaps.any(axis=0)))
            logger.warning(
                "%s: missing values of %s are filled from the training rows, in %s",
                new.place(rows[0]),
                names,
                counted(rows.size, "row"),
            )

    def _warn_of_far_values(self, new: Dataset) -> None:
        for name, values, (low, high) in zip(new.input_names, new.inputs.T, self.ranges, strict=True):
            reach = FAR * (high - low) + ROUNDING * abs(high)
            if (rows := np.flatnonzero((values < low - reach) | (values > high + reach))).size:
                logger.warning(
                    "%s: %r is %g, far outside the training range of %g to %g. "
                    "Do not trust such a prediction (%s: %s).",
                    new.place(rows[0]),
                    name,
                    values[rows[0]],
                    low,
                    high,
                    counted(rows.size, "row"),
                    listed(new.file_rows[rows]),
                )
