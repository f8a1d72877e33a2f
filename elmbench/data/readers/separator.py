"""Finding out what separates a text table's fields."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from elmbench.data.notation import is_number
from elmbench.data.readers.fields import split_lines
from elmbench.data.readers.grid import SAMPLE_ROWS
from elmbench.data.spec import WHITESPACE
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "whitespace"}
"""In order of preference: a tab is seldom part of a value, and a comma often is."""

_COMMA_BY_DIGIT = re.compile(r"[0-9],|,[0-9]")
_SAMPLE_CHARACTERS = 30_000


@dataclass(frozen=True)
class _Trial:
    """How well one separator fits the top of a file."""

    separator: str
    width: int = 1
    number_characters: int = 0
    """How much of the rows of that width reads as numbers."""
    regular: bool = False
    """Most rows have that width, and their fields are not several numbers with spaces between them."""
    has_header: bool = False
    has_stray_commas: bool = False
    """Some field has a comma beside a digit and yet is no number."""


def find_separator(lines: list[str], source: str) -> str:
    sample = _sample(lines)
    *delimiters, spaces = (_try(separator, sample) for separator in SEPARATOR_NAMES)
    best = max(delimiters, key=lambda trial: (trial.width > 1, trial.number_characters))
    if best.width == 1:
        return WHITESPACE
    if spaces.number_characters <= best.number_characters:
        return best.separator
    if not (best.regular and best.number_characters):
        return WHITESPACE
    # "lot 5,3" is either "lot 5" and 3, or "lot" and 5.3.
    if best.separator != "," or not spaces.regular or spaces.has_stray_commas or best.has_header:
        return best.separator
    if spaces.has_header:
        return WHITESPACE
    raise DataError(
        f"{source}: a line such as {quoted(sample[-1])} may be separated by commas, or by spaces with "
        f"a decimal comma. "
        f"Say which: {setting('separator', 'comma')} or {setting('separator', 'whitespace')}."
    )


def _sample(lines: list[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        if line.strip() and not line.startswith(("# ", "% ")):
            sample.append(line)
            size += len(line)
            if len(sample) >= SAMPLE_ROWS or (size > _SAMPLE_CHARACTERS and len(sample) >= 20):
                break
    return sample


def _try(separator: str, sample: list[str]) -> _Trial:
    rows: list[list[str]] = []
    with suppress(DataError):  # the sample may end inside quotes; a real fault is reported by the full read
        rows.extend([field.strip() for field in fields] for _, fields in split_lines(sample, separator, ""))
    rows = [fields for fields in rows if any(fields)]
    characters: Counter[int] = Counter()
    for fields in rows:
        if len(fields) > 1:
            characters[len(fields)] += sum(len(field) for field in fields if is_number(field))
    if not characters:
        return _Trial(separator)
    width, number_characters = characters.most_common(1)[0]
    fitting = [fields for fields in rows if len(fields) == width]
    with_digits = sum(any(map(str.isdigit, "".join(fields))) for fields in rows)
    run_together = sum(any(map(_is_several_numbers, fields)) for fields in fitting)
    return _Trial(
        separator,
        width,
        number_characters,
        regular=len(fitting) * 2 > max(with_digits, run_together * 4),
        has_header=not any(map(is_number, fitting[0])),
        has_stray_commas=any(
            _COMMA_BY_DIGIT.search(f) and not is_number(f) for row in fitting[-5:] for f in row
        ),
    )


def _is_several_numbers(field: str) -> bool:
    words = field.split()
    return len(words) > 1 and all(map(is_number, words))
