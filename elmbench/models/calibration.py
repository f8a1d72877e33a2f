"""Making intervals cover, by the errors of refits on rows that they did not see."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.models.base import Training, ignore_progress
from elmbench.models.held_out import training_folds
from elmbench.numerics.prediction import Z_95, Prediction

_ENOUGH_ERRORS = 1000  # they fix a 95% interval's coverage to within about a point
_FEW_ROWS = 300  # with fewer, a fifth of the rows less would make another model


def calibration_folds(training: Training, count: int | None = None) -> list[tuple[Training, Indices]]:
    """Return what to refit on, with the rows to predict, for as many folds as give enough errors."""
    rows, found, errors = len(training.y), [], 0
    if len(np.unique(np.arange(rows) if training.groups is None else training.groups)) < 3:
        return []
    plain = replace(training, needs_intervals=False, progress=ignore_progress)
    for fit, held in reversed(training_folds(training, count or (10 if rows < _FEW_ROWS else 5))):
        if errors < _ENOUGH_ERRORS and len(fit) > 1:
            found.append((plain.subset(fit), held))
            errors += len(held)
    return found


def std_factor(held_out: Iterable[tuple[Prediction, Vector]]) -> float:
    """Return the factor on the standard deviation that makes ±1.96 of it cover 95% of these targets."""
    parts = [np.abs(y - prediction.mean) / np.asarray(prediction.std) for prediction, y in held_out]
    if not parts:
        return 1.0
    sizes = np.sort(np.concatenate(parts))
    # This order statistic covers a new row with a chance of at least 95%, where there are 19 errors or more.
    return float(sizes[min(math.ceil(0.95 * (len(sizes) + 1)), len(sizes)) - 1] / Z_95) or 1.0
