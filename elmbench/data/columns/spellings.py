"""Recognising a known category that a later file spells in another way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

Meaning = TypeVar("Meaning")


def known_spellings(words: Iterable[str], known: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """Return `known`, extended by each of `words` that is another spelling of just one of its meanings.

    Two spellings may differ in letter case, spacing and leading zeros.
    """
    meanings = defaultdict(set)
    for word, meaning in known.items():
        meanings[_simplified(word)].add(meaning)
    fitting = {word: meanings[_simplified(word)] for word in words} if known else {}
    return {word: next(iter(fits)) for word, fits in fitting.items() if len(fits) == 1} | dict(known)


def _simplified(word: str) -> str:
    # Zeros after a decimal mark are not leading: 1.05 is not 1.5.
    return re.sub(r"(?<![0-9])(?<![0-9][.,])(?<!^[.,])0+(?=[0-9])|\s", "", word.casefold())
