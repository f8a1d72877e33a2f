"""A target that holds classes: its labels, their order, and what can be wrong with them."""

from collections import Counter
from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices
from elmbench.data.columns.notation import GAP, is_number, read_number
from elmbench.data.columns.numbers import Values
from elmbench.data.columns.spellings import without_trailing_zeros
from elmbench.data.raw import RawColumn, RawTable, label
from elmbench.data.wording import listed, quoted, setting

_SHORT_WORDS = ("no", "ok")  # other labels of one or two letters may differ by case alone, as genotypes do
_FEW_CLASSES = 20


def with_spellings_merged(table: RawTable, name: str, values: Values, as_declared: bool) -> Values:
    """Give labels that differ only in case, spacing or a final full stop the commonest of their spellings."""
    levels, codes = values.levels or (), values.numbers.astype(np.intp)
    counts, usual, new_codes = np.bincount(codes), dict[str, int](), np.arange(len(levels))
    for code in np.argsort(-counts, kind="stable").tolist():
        word = "".join(levels[code].casefold().split()).removesuffix(".")
        if (other := usual.setdefault(word, code)) == code:
            continue
        pair = f"in {name!r}, {quoted(levels[code])} and {quoted(levels[other])}"
        keep_apart = f"If they are different classes, set {setting('classes', 'true')}."
        if as_declared:
            table.warn(f"{pair} look alike, but count as two classes")
        elif len(word) <= 2 and word not in _SHORT_WORDS:
            place = table.place(int(np.argmax(codes == code)))
            raise table.error(
                f"{pair} differ only in case or spacing ({place}). Spell them alike. {keep_apart}"
            )
        else:
            table.warn(f"{pair} are taken as one class. {keep_apart}")
            new_codes[code] = other
    return replace(values, numbers=new_codes[codes].astype(np.float64))


def numbers_as_labels(column: RawColumn, values: Values) -> Values:
    """Make a class of each different number, and name it by its first cell."""
    _, first, codes = np.unique(values.numbers, return_index=True, return_inverse=True)
    levels = (GAP if values.gaps[row] else label(column.cells[row]) for row in first)
    return Values(codes.astype(np.float64), levels=tuple(map(without_trailing_zeros, levels)))


def in_order(values: Values) -> Values:
    """Sort a target's labels, by their values if all are numbers, and recode its rows to match."""
    levels = values.levels or ()
    by_value = all(map(is_number, levels))
    order = sorted(
        range(len(levels)), key=lambda at: (read_number(levels[at], ".")[0] if by_value else 0, at)
    )
    codes = np.argsort(order)[values.numbers.astype(np.intp)]
    return Values(codes.astype(np.float64), levels=tuple(levels[at] for at in order))


def as_spelt(levels: tuple[str, ...], column: RawColumn) -> tuple[str, ...]:
    """Give each label its commonest spelling in the file. Reading turns 2.50 into 2.5 and m² into m2."""
    exact, shortened = dict[str, str](), dict[str, str]()
    for cell, _ in Counter(column.cells.tolist()).most_common():
        spelling = " ".join(cell.split()) if isinstance(cell, str) else label(cell)
        exact.setdefault(label(cell), spelling)
        shortened.setdefault(without_trailing_zeros(label(cell), ".,"), spelling)
    return tuple(exact.get(one) or shortened.get(one) or one for one in levels)


def check_classes(table: RawTable, name: str, values: Values, table_rows: Indices) -> None:
    """Raise DataError if a target has too few or too many classes, and warn of a class with one row.

    `table_rows` are the rows of the table that `values` come from.
    """
    levels, rows = [level for level in values.levels or () if level != GAP], len(values.numbers)
    advice = f"Name the column to predict with {setting('target', 'COLUMN')}."
    if len(levels) < 2:
        raise table.error(
            f"the target {name!r} is {quoted(levels[0])} in every row, so there is nothing to learn."
        )
    if len(levels) > max(rows / 2, _FEW_CLASSES) or len(levels) > max(0.8 * rows, 3):
        raise table.error(
            f"the target {name!r} has {len(levels):,} different labels in {rows:,} rows, such as "
            f"{quoted(levels[0])}: too many to be classes. {advice}"
        )
    counts = np.bincount(codes := values.numbers.astype(np.intp))
    if lone := [quoted(level) for level, count in zip(levels, counts, strict=True) if count == 1]:
        table.warnings.append(
            f"{table.place(table_rows[np.argmax(counts[codes] == 1)])}: in {name!r}, only one row has "
            f"{listed(lone)}: too few both to learn a class and to test it"
        )
