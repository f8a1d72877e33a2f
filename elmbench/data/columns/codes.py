"""Telling codes, such as 136A among family numbers, from measurements that have a stray word among them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.columns.notation import is_date, is_number, split_unit
from elmbench.data.columns.numbers import Values
from elmbench.data.raw import RawColumn, folded, label

FEW_VALUES = 10
_SHORT = 6  # characters, as in "5more" or ">= 10"
_MEASUREMENT = re.compile(r"[^\w\s]{0,2} ?[0-9][0-9.,]* ?[^0-9]{0,12}[23]?")
_LETTERED = re.compile(r"[0-9]+(?:[^\W\d_]|st|nd|rd|th)")
_DIGIT, _PADDED = re.compile("[0-9]"), re.compile("0[0-9]")
_FAULT = re.compile(r"(?i)[-+]?inf(inity)?|#[a-z].*[!?]")


def are_measurements(words: Sequence[str]) -> bool:
    """Tell whether nearly all of a column's different words are numbers with a unit or another mark."""
    return sum(bool(_MEASUREMENT.fullmatch(label(word))) for word in words) > 0.8 * len(words)


def share_a_unit(words: Sequence[str]) -> bool:
    """Tell whether half of the different words have one unit, unlike addresses and seats such as 12A."""
    units = pd.Series([split_unit(word)[1] for word in words]).value_counts()
    if len(units) > 1 and all(map(_LETTERED.fullmatch, words)):
        return False
    return bool(2 * units.drop("", errors="ignore").max() >= len(words))


def are_few_and_whole(numbers: Vector) -> bool:
    """Tell whether a column only repeats a few whole numbers, so that they may as well be categories."""
    if len(pd.unique(numbers[:100])) > FEW_VALUES + 1:  # the first few spare most columns a full count
        return False
    different = pd.unique(known := numbers[~np.isnan(numbers)])
    return 0 < len(different) <= min(FEW_VALUES, len(known) / 2) and _are_whole(different)


def are_codes(column: RawColumn, values: Values) -> bool:
    """Tell whether a column of numbers and some words holds categories.

    It does if the numbers are few and whole, if some start with a zero, or if they are whole and the words
    are codes too. A lone word is taken for a slip, unless it is like `a` or `3+` and the numbers are few.
    """
    words, is_known = _words(column, values), ~np.isnan(values.numbers)
    if not words or _has_fault(column, values):
        return False
    is_few = are_few_and_whole(values.numbers)
    if len(values.word_rows) == 1:
        return is_few and _is_short_code(words[0])
    if is_few or any(_PADDED.match(str(cell)) for cell in pd.unique(column.cells[is_known]).tolist()):
        return True
    codes = sum(map(_is_code, words))
    if len(words) > 2:  # one or two capitals are more often marks, as T is for a trace of rain
        codes += sum(len(word) == 1 and word.isupper() for word in words)
    return _are_whole(values.numbers[is_known]) and 2 * codes > len(words)


def are_new_codes(column: RawColumn, values: Values) -> bool:
    """Tell whether the words in new rows are further codes, where training had a few whole numbers.

    Several words without a number, such as Y and N, are more likely the old values in another spelling.
    """
    words = _words(column, values)
    if not words or _has_fault(column, values) or (len(words) > 1 and np.isnan(values.numbers).all()):
        return False
    return all(map(_is_short_code, words))


def _has_fault(column: RawColumn, values: Values) -> bool:
    """Tell whether a column is meant as numbers whatever its words are, or has a word that is never a code.

    Those are a number in another notation, an infinity, a spreadsheet's error and a repeated header.
    """
    if column.kind == "number" or values.unit or np.isinf(values.numbers).any():
        return True
    name = folded(column.name)
    return any(
        is_number(one) or _FAULT.fullmatch(one) or folded(one) == name for one in _words(column, values)
    )


def _is_short_code(word: str) -> bool:
    return len(word) == 1 or bool(_DIGIT.search(word) and len(word) <= _SHORT)


def _words(column: RawColumn, values: Values) -> list[str]:
    return [label(word) for word in pd.unique(column.cells[values.word_rows]).tolist()]


def _are_whole(numbers: Vector) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _is_code(word: str) -> bool:
    """Tell 136A, M105 and A/5 21171 from a word, a date, 72 kg, <5 and "about 50"."""
    if _LETTERED.fullmatch(word):
        return True
    is_remark = _MEASUREMENT.fullmatch(word) or is_date(word) or re.search(r"[a-z]{2}\.? ", word)
    return bool(_DIGIT.search(word)) and not is_remark
