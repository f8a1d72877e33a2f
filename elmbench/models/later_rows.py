"""Keeping a user's model from reading later rows, where the rows are in order.

`predict` is handed all the test rows at once, and the lags of one row hold the target of the row before it.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from elmbench.arrays import Matrix

_PROBED_ROWS, _CUTS = 256, 12
_ROUNDING = 1e-6  # a model may compute in single precision

Answers = Callable[[Any, Matrix], Matrix]
"""It takes an estimator and some rows, and returns a row of all that the estimator says of each."""


def _largest_change(ask: Callable[[Matrix], Matrix], x: Matrix) -> float:
    """Measure how far the answers for earlier rows move when the later rows are replaced."""
    whole, changes = ask(x), [0.0]
    for cut in np.unique(np.linspace(1, len(x) - 1, _CUTS).astype(np.intp)):
        answers = ask(x[np.minimum(np.arange(len(x)), cut - 1)])
        changes.append(np.abs(answers - whole)[:cut].max())
    return float(np.max(changes) / (1 + np.abs(whole).max()))


def reads_later_rows(estimator: Any, answers: Answers, x: Matrix) -> bool:
    """Try a fitted estimator on the last of its training rows `x`, and leave it as it was."""
    x, fresh = x[-_PROBED_ROWS:], partial(_copy, estimator)
    if len(x) < 2:
        return False
    try:
        if _largest_change(partial(answers, fresh()), x) <= _ROUNDING:
            return False
        # Its answers may also move with a state that each call changes, or by chance.
        first, second = answers(fresh(), x), answers(fresh(), x)
        chance = np.abs(first - second).max() / (1 + np.abs(first).max())
        return not _largest_change(lambda rows: answers(fresh(), rows), x) <= _ROUNDING + 3 * chance
    except Exception:  # what cannot be tried is not trusted
        return True


def _copy(estimator: Any) -> Any:
    try:
        return copy.deepcopy(estimator)
    except Exception:  # one that holds a lock or a device cannot be copied
        return estimator


def row_by_row(ask: Callable[[Matrix], Any], x: Matrix, known_length: int, axis: int = 0) -> Any:
    """Return what `ask` says of each row, given the earlier rows alone. Its answers have the rows on `axis`.

    A moving window may need more rows than there are yet. The first row is then repeated in front, up to
    `known_length`, which is a number of rows that the model is known to take.
    """

    def answer_for(rows: Matrix) -> Any:
        try:
            answer = ask(rows.copy())
        except Exception:
            if len(rows) >= known_length:
                raise
            answer = ask(np.pad(rows, ((known_length - len(rows), 0), (0, 0)), "edge"))
        return answer

    return np.stack([np.take(answer_for(x[: row + 1]), -1, axis) for row in range(len(x))], axis)
