"""Warnings about a table that reads without error but is probably not what its owner means."""

import re
from collections.abc import Iterator

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.assemble.ids import is_id
from elmbench.data.columns.spellings import without_trailing_zeros
from elmbench.data.dataset import Dataset
from elmbench.data.raw import folded, label
from elmbench.data.wording import counted, listed, quoted, setting

_ENOUGH_ROWS, _FEW_VALUES = 5, 5
_SAMPLE_ROWS = 5_000
_NINES = re.compile(r"-9+(\.9+|\.25)?|99+(\.9+)?|-[1-9]00+")
_ID_NAME = re.compile(r"(.*[\W_])?(id|idx|index|no|nr|row|#)\.?|unnamed: 0")


def suspicions(dataset: Dataset, footer_rows: int | None) -> Iterator[str]:
    """Yield the warnings about the main file's rows, below which `footer_rows` have been skipped."""
    rows = dataset.rows - dataset.fixed_test_rows
    if rows < _ENOUGH_ROWS:
        return
    target = dataset.target[:rows]
    dropped = np.array(dataset.dropped_rows, dtype=np.intp) - 1
    row_numbers = np.delete(np.arange(dataset.rows + len(dropped)), dropped)[:rows]
    if dataset.classes:
        yield from _label_copies(dataset, rows)
        target = np.full(rows, np.nan)  # codes are no quantity, so no check of one applies
    elif (target == target[0]).all():
        yield f"the target {dataset.target_name!r} has the same value in every row"
    elif _is_row_number(dataset.target_name, target, row_numbers):
        yield f"the target {dataset.target_name!r} looks like a row number"
    if _is_total(target):
        advice = "remove it" if footer_rows is None else f"set {setting('skip_footer', footer_rows + 1)}"
        yield f"the last target is the sum of the others. If it is a total, {advice}."
    numeric = [position for position in range(len(dataset.input_names)) if position not in dataset.levels]
    sample = slice(0, rows, rows // _SAMPLE_ROWS + 1)
    if len(parts := _parts_of(target[sample], dataset.inputs[sample][:, numeric])) > 1:
        names = listed(repr(dataset.input_names[numeric[part]]) for part in parts)
        yield f"the target is the sum, difference or mean of {names}. If they are not known first, drop them."
    marks = {dataset.target_name: _missing_mark(target)}
    for position, name in enumerate(dataset.input_names):
        if position in dataset.dates or (dataset.time and name == dataset.time.name):
            continue
        values = dataset.inputs[:rows, position].copy()
        marks[name] = _missing_mark(values)
        if position in dataset.levels:
            yield from _text_suspicions(name, dataset.levels[position], values)
        elif _is_copy(values[sample], target[sample]):
            yield f"{name!r} looks like a copy of the target. Leave it out with {setting('drop', name)}."
        elif _is_row_number(name, values, row_numbers):
            yield f"{name!r} looks like a row number. Leave it out with {setting('drop', name)}."
    for mark in sorted(set(marks.values()) - {""}):
        names = listed(repr(name) for name in marks if marks[name] == mark)
        advice = setting("missing_marks", mark)
        yield f"in {names}, {mark} lies far from the other values. If it means missing, set {advice}."
    groups = dataset.groups
    if groups is not None and (shared := np.intersect1d(groups[:rows], groups[rows:])).size:
        yield f"the test file shares {counted(shared.size, 'group')} with the training rows"


def class_hint(dataset: Dataset) -> str | None:
    """Return a warning if a numeric target has so few whole values that they may stand for classes."""
    if dataset.classes or not 1 < len(values := np.unique(dataset.target)) <= min(
        _FEW_VALUES, dataset.rows / 2
    ):
        return None
    if (values != values.round()).any():
        return None
    return (
        f"the target {dataset.target_name!r} has only the values "
        f"{listed(map(label, values.tolist()))}, and is "
        f"predicted as a number. If they stand for classes, set {setting('classes', 'true')}."
    )


def _label_copies(dataset: Dataset, rows: int) -> Iterator[str]:
    """Warn of each input that has one value for each class, and so only renames the target."""
    _, first, codes = np.unique(dataset.target[:rows], return_index=True, return_inverse=True)
    for name, values in zip(dataset.input_names, dataset.inputs[:rows].T, strict=True):
        if len(set(values[first])) == len(first) < rows / 2 and (values == values[first][codes]).all():
            yield f"{name!r} looks like a copy of the target. Leave it out with {setting('drop', name)}."


def _missing_mark(values: Vector) -> str:
    """Return a column's least or greatest value if it looks like a mark for no value, as -999 does."""
    for end in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        nines = _NINES.fullmatch(label(end))
        if not (nines or (end and end.is_integer())):
            continue
        others = values[(values < end) | (values > end)]
        if len(np.unique(others[:_SAMPLE_ROWS])) < _ENOUGH_ROWS or np.abs(others).max() > 1e100:
            continue
        gap, repeated = np.abs(others - end).min(), np.count_nonzero(values == end) > 1
        only_negative = end < 0 <= others.min() and gap > max(others.std(), 2)
        if (nines and gap > np.ptp(others)) or (repeated and (only_negative or gap > 10 * np.ptp(others))):
            return label(end)
    return ""


def _parts_of(target: Vector, inputs: Matrix) -> Indices:
    """Return the inputs whose sum, difference or mean is the target, up to rounding."""
    table = np.column_stack([inputs, target])
    table = table[~np.isnan(table).any(axis=1)]
    if not 2 < table.shape[1] < min(len(table) - 3, 500) or np.abs(table).max() > 1e100:
        return np.arange(0)
    x, y = np.hsplit(table - table.mean(axis=0), [-1])
    weights = np.linalg.lstsq(x, y)[0].ravel()
    size = abs(weights[np.argmax(abs(weights) * x.std(axis=0))])
    weights[abs(abs(weights) - size) > size / 10] = 0
    return np.flatnonzero(weights if np.std(y.ravel() - size * x @ np.sign(weights)) < y.std() / 200 else [])


def _is_row_number(name: str, values: Vector, row_numbers: Indices) -> bool:
    for part in (values[:100], values):  # the first few spare most columns a sort
        if (part != np.round(part)).any() or len(np.unique(part)) < len(part):
            return False
    counts_rows = np.ptp(values - row_numbers) == 0 or np.ptp(values) == len(values) - 1
    return bool(counts_rows or _ID_NAME.fullmatch(folded(name)))


def _is_copy(values: Vector, target: Vector) -> bool:
    """Tell whether an input is the target itself, perhaps in other units or rounded."""
    known = ~np.isnan(values)
    if known.sum() < _ENOUGH_ROWS:
        return False
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(values[known], target[known])[0, 1]) > 0.9999)


def _is_total(target: Vector) -> bool:
    with np.errstate(all="ignore"):
        is_sum = np.isclose(target[:-1].sum(), target[-1], rtol=1e-6, atol=0)
    return bool(is_sum and target[-1] and np.count_nonzero(target) >= _ENOUGH_ROWS)


def _text_suspicions(name: str, levels: tuple[str, ...], codes: Vector) -> Iterator[str]:
    if len(levels) >= (rows := len(codes)) or is_id(codes, levels):
        yield (
            f"{name!r} has {len(levels):,} different values in {rows:,} rows, like a name or an id. "
            f"Leave it out with {setting('drop', name)}."
        )
    spellings: dict[str, str] = {}
    for level in levels:
        plain = without_trailing_zeros(level).casefold().rstrip(".,;")
        if (other := spellings.setdefault(plain, level)) != level:
            yield f"in {name!r}, {quoted(other)} and {quoted(level)} look alike, but count as two categories"
            break
