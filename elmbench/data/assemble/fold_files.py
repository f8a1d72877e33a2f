"""Making one data set of pairs of training and test files, such as KEEL gives for its folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elmbench.arrays import Matrix
from elmbench.data.columns.labels import in_order
from elmbench.data.columns.numbers import Values
from elmbench.data.dataset import Dataset
from elmbench.errors import DataError


def _layout(pair: Dataset) -> tuple[object, ...]:
    return pair.input_names, pair.target_name, sorted(pair.levels), pair.dates, bool(pair.classes)


def _recoded(pair: Dataset, labels: dict[int, tuple[str, ...]]) -> Matrix:
    """Return the inputs and the target side by side, with codes into each text column's `labels`."""
    rows = np.c_[pair.inputs, pair.target]
    for column, joint in labels.items():
        code_of = {label: code for code, label in enumerate(joint)}
        codes = np.array([code_of[label] for label in pair.levels.get(column, pair.classes)])
        rows[:, column] = codes[rows[:, column].astype(np.intp)]
    return rows


def of_fold_files(pairs: Sequence[Dataset]) -> Dataset:
    """Join data sets that each have fixed test rows into one that has them as its folds.

    The pairs usually hold the same rows in different roles, so a row that an earlier pair had is not added
    again. Each fold still has exactly the rows of its own two files.
    """
    first = pairs[0]
    if other := next((pair for pair in pairs if _layout(pair) != _layout(first)), None):
        raise DataError(
            f"{other.origins[0].source} has other columns, or other kinds of them, than "
            f"{first.origins[0].source}, so they cannot be folds of one data set."
        )
    levels = {at: tuple(sorted({one for pair in pairs for one in pair.levels[at]})) for at in first.levels}
    labels = tuple(sorted({label for pair in pairs for label in pair.classes}))
    classes = in_order(Values(np.empty(0), levels=labels)).levels or ()
    numbers: dict[tuple[bytes, int], int] = {}  # by a row's values, and which copy of them it is
    blocks, origins, folds = [], list(first.origins[:0]), []
    for pair in pairs:
        rows = _recoded(pair, levels | ({len(first.input_names): classes} if classes else {}))
        known, copies, own = len(numbers), Counter[bytes](), np.empty(pair.rows, np.intp)
        for at, values in enumerate(map(bytes, np.nan_to_num(rows + 0.0, nan=np.inf))):
            copies[values] += 1
            own[at] = numbers.setdefault((values, copies[values]), len(numbers))
        training, test = np.split(own, [pair.rows - pair.fixed_test_rows])
        folds.append((np.sort(training), np.sort(test)))
        blocks.append(rows[own >= known])
        origins += pair.taken(np.flatnonzero(own >= known)).origins
    table = np.vstack(blocks)
    return replace(
        first,
        inputs=table[:, :-1].copy(),
        target=table[:, -1].copy(),
        levels=levels,
        classes=classes,
        folds=tuple(folds),
        fixed_test_rows=0,
        dropped_rows=(),
        origins=tuple(origins),
        notes=(*first.notes, f"{len(pairs)} pairs of files are its folds"),
        warnings=tuple(dict.fromkeys(warning for pair in pairs for warning in pair.warnings)),
    )
