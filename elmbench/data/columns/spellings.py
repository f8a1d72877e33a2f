"""Recognising one category under several spellings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

Meaning = TypeVar("Meaning")


def without_trailing_zeros(label: str, decimal_marks: str = ".") -> str:
    """Drop the zeros that end a number's decimals, so that 2.50 is 2.5 and 3.0 is 3. Other labels stay."""
    match = re.fullmatch(rf"(-?[0-9]+)([{decimal_marks}][0-9]*0)", label)
    return match[1] + match[2].rstrip("0").rstrip(decimal_marks) if match else label


def known_spellings(words: Iterable[str], known: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """Return `known`, extended by each of `words` that is another spelling of just one of its meanings.

    Two spellings may differ in letter case, spacing, leading zeros and the zeros that end decimals.
    """
    meanings = defaultdict(set)
    for word, meaning in known.items():
        meanings[_simplified(word)].add(meaning)
    fitting = {word: meanings[_simplified(word)] for word in words} if known else {}
    return {word: next(iter(fits)) for word, fits in fitting.items() if len(fits) == 1} | dict(known)


def _simplified(word: str) -> str:
    # Zeros after a decimal mark are not leading: 1.05 is not 1.5.
    return re.sub(
        r"(?<![0-9])(?<![0-9][.,])(?<!^[.,])0+(?=[0-9])|\s", "", without_trailing_zeros(word).casefold()
    )
