"""From a model's predictions to its record."""

from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Outcome
from elmbench.numerics.prediction import Z_95
from elmbench.protocol.splits import Split
from elmbench.results.packing import pack_floats
from elmbench.results.records import ERRORS


def _mae_and_rmse(predictions: Vector | Matrix, target: Vector) -> Matrix:
    rows = []
    for candidate in np.atleast_2d(predictions):
        errors = candidate - target
        rows.append((np.abs(errors).sum() / len(errors), np.sqrt(errors @ errors / len(errors))))
    return np.array(rows)


def score(outcome: Outcome, split: Split, save_predictions: bool) -> dict[str, Any]:
    train, test = _mae_and_rmse(outcome.train, split.y_train), _mae_and_rmse(outcome.test.mean, split.y_test)
    errors = np.column_stack([train[:, 0], test[:, 0], train[:, 1], test[:, 1]])
    mean, std = outcome.test.mean, outcome.test.std
    if not np.isfinite(errors).all() or (std is not None and not np.isfinite(std).all()):
        raise ValueError("the predictions are NaN, infinite, or too large to score")
    record: dict[str, Any] = dict(outcome.details)
    if mean.ndim == 2:
        return record | {"candidates": pack_floats(errors)}
    record |= dict(zip(ERRORS, errors[0].tolist(), strict=True))
    if std is not None:
        record["coverage"] = float(np.mean(np.abs(mean - split.y_test) <= Z_95 * std))
        record["interval_width"] = float(2 * Z_95 * std.mean())
    if save_predictions:
        record["predictions"] = pack_floats(split.target_scaler.undo(mean))
        if std is not None:
            record["stds"] = pack_floats(std * split.target_scaler.unit)
    return record
