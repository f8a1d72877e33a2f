"""Finding out what separates a text table's fields."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from elmbench.data.columns.notation import is_number
from elmbench.data.readers.fields import split_lines
from elmbench.data.readers.grid import SAMPLE_ROWS
from elmbench.data.spec import WHITESPACE
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "whitespace"}
"""In order of preference: a tab is seldom part of a value, and a comma often is."""

_COMMA_BY_DIGIT = re.compile(r"[0-9],|,[0-9]")
_SAMPLE_CHARACTERS = 30_000


def find_separator(lines: list[str], source: str) -> str:
    """Choose the separator that makes most of the top of the file read as numbers."""
    candidates = (line for line in lines if line.strip() and not line.startswith(("# ", "% ")))
    sample = list(islice(candidates, SAMPLE_ROWS))
    sample = sample[: 20 + _SAMPLE_CHARACTERS // max(map(len, sample), default=1)]
    trials = {separator: _split(sample, separator) for separator in SEPARATOR_NAMES}
    space_score, by_space = trials.pop(WHITESPACE)
    best = max(trials, key=lambda separator: (bool(trials[separator][1]), trials[separator][0]))
    score, rows = trials[best]
    if rows and score >= space_score:
        return best
    if not score or not _is_regular(rows, sample):
        return WHITESPACE
    # "lot 5,3" is either "lot 5" and 3, or "lot" and 5.3.
    stray_commas = any(_COMMA_BY_DIGIT.search(f) and not is_number(f) for row in by_space[-5:] for f in row)
    if best != "," or stray_commas or not _is_regular(by_space, sample) or not any(map(is_number, rows[0])):
        return best
    if not any(map(is_number, by_space[0])):
        return WHITESPACE
    raise DataError(
        f"{source}: a line such as {quoted(sample[-1])} may be separated by commas, or by spaces with a "
        f"decimal comma. Say which: {setting('separator', 'comma')} or {setting('separator', 'whitespace')}."
    )


def _split(sample: list[str], separator: str) -> tuple[int, list[list[str]]]:
    """Find the row length that holds the most characters of numbers. Return that count, and those rows."""
    rows: list[list[str]] = []
    with suppress(DataError):  # the sample may end inside quotes; a real fault is reported by the full read
        rows.extend([field.strip() for field in fields] for _, fields in split_lines(sample, separator, ""))
    rows = [fields for fields in rows if len(fields) > 1 and any(fields)]
    characters: Counter[int] = Counter()
    for fields in rows:
        characters[len(fields)] += sum(len(field) for field in fields if is_number(field))
    width, score = characters.most_common(1)[0] if rows else (0, 0)
    return score, [fields for fields in rows if len(fields) == width]


def _is_regular(rows: list[list[str]], sample: list[str]) -> bool:
    """Whether the rows are most of the lines with digits, and few fields hold several numbers."""
    run_together = sum(any(" " in f and all(map(is_number, f.split())) for f in row) for row in rows)
    return len(rows) * 2 > max(sum(any(map(str.isdigit, line)) for line in sample), run_together * 4)
