"""Warnings about a table that reads without error but is probably not what its owner means."""

import re
from collections.abc import Iterator

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.data.dataset import Dataset
from elmbench.data.table import folded
from elmbench.data.wording import counted, quoted, setting

_ENOUGH_ROWS = 5
_ID_NAME = re.compile(r"(.*[\W_])?(id|idx|index|no|nr|row|#)\.?|unnamed: 0")


def suspicions(dataset: Dataset) -> Iterator[str]:
    """Judged on the main file's rows, never on those of a test file."""
    rows = dataset.rows - dataset.fixed_test_rows
    if rows < _ENOUGH_ROWS:
        return
    target = dataset.target[:rows]
    row_numbers = np.delete(
        np.arange(dataset.rows + len(dataset.dropped_rows)), np.array(dataset.dropped_rows, dtype=np.intp) - 1
    )[:rows]
    if (target == target[0]).all():
        yield f"the target {dataset.target_name!r} has the same value in every row"
    elif _is_row_number(dataset.target_name, target, row_numbers):
        yield f"the target {dataset.target_name!r} looks like a row number"
    if _is_total(target):
        yield f"the last target is the sum of the others. If it is a total, set {setting('skip_footer', 1)}."
    for position, name in enumerate(dataset.input_names):
        values = dataset.inputs[:rows, position]
        if position in dataset.levels:
            yield from _text_suspicions(name, dataset.levels[position], rows)
        elif _is_copy(values, target):
            yield f"{name!r} looks like a copy of the target. Leave it out with {setting('drop', name)}."
        elif _is_row_number(name, values, row_numbers):
            yield f"{name!r} looks like a row number. Leave it out with {setting('drop', name)}."
    if (
        dataset.groups is not None
        and (shared := np.intersect1d(dataset.groups[:rows], dataset.groups[rows:])).size
    ):
        yield f"the test file shares {counted(shared.size, 'group')} with the training rows"


def _is_row_number(name: str, values: Vector, row_numbers: Indices) -> bool:
    if (values != np.round(values)).any() or len(np.unique(values)) < len(values):
        return False
    counts_rows = np.ptp(values - row_numbers) == 0 or np.ptp(values) == len(values) - 1
    return bool(counts_rows or _ID_NAME.fullmatch(folded(name)))


def _is_copy(values: Vector, target: Vector) -> bool:
    """The target itself, in other units, or rounded."""
    known = ~np.isnan(values)
    if known.sum() < _ENOUGH_ROWS:
        return False
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(values[known], target[known])[0, 1]) > 0.9999)


def _is_total(target: Vector) -> bool:
    with np.errstate(all="ignore"):
        is_sum = np.isclose(target[:-1].sum(), target[-1], rtol=1e-6, atol=0)
    return bool(is_sum and target[-1] and np.count_nonzero(target) >= _ENOUGH_ROWS)


def _text_suspicions(name: str, levels: tuple[str, ...], rows: int) -> Iterator[str]:
    if len(levels) >= rows or len(levels) > max(rows / 2, 20):
        yield (
            f"{name!r} has {len(levels):,} different values in {rows:,} rows, like a name or an id. "
            f"Leave it out with {setting('drop', name)}."
        )
    spellings: dict[str, str] = {}
    for level in levels:
        if (other := spellings.setdefault(level.casefold().rstrip(".,;"), level)) != level:
            yield f"in {name!r}, {quoted(other)} and {quoted(level)} look alike, but count as two categories"
            break
