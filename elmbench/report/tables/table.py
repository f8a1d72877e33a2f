"""A table before it has a format. All its strings are plain text, which each format escapes."""

import math
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, zip_longest
from typing import Any

from elmbench.results.columns import option_text

TEST_MARK = "†"
TEST_NOTE = f"{TEST_MARK} Looks at the test set, so its test error is optimistic."


@dataclass(frozen=True)
class Entry:
    text: str
    bold: bool = False
    mark: str = ""
    """Follows the text, raised where the format can."""


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    label_columns: int = 1
    """How many columns at the left hold text. The others hold numbers, aligned to the right."""
    spans: list[tuple[str, int]] = field(default_factory=list)
    """Headings over the number columns, each with the count of columns under it."""
    breaks: set[int] = field(default_factory=set)
    """The rows that have a rule above them."""
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    """For the study's author, and not its readers. They follow the notes, but never in LaTeX."""
    folds: bool = False
    """As text, columns that pass the margin go on below."""
    latex_label: str = ""
    """With one, it is set for a paper: on one page if it can be, and across two columns if it must."""

    @property
    def is_prose(self) -> bool:
        return 0 < len(self.header) == self.label_columns


def notes_for_marks(names: Iterable[str]) -> list[str]:
    return [TEST_NOTE] if any(name.endswith(TEST_MARK) for name in names) else []


def _lines(label: str, width: int) -> list[str]:
    """Wrap a label. A word that is too long for a line breaks after an underscore, if it has one."""
    words = (word.replace("_", "_ ") if len(word) > width else word for word in label.split(" "))
    lines = textwrap.wrap(" ".join(words), width) or [""]
    return lines if "_ " in label else [line.replace("_ ", "_") for line in lines]


def wrapped(table: Table, width: int) -> Table:
    """Labels longer than `width` go on in rows of their own."""
    rows: list[list[Entry]] = []
    breaks = set()
    for position, row in enumerate(table.rows):
        if position in table.breaks:
            breaks.add(len(rows))
        labels, numbers = row[: table.label_columns], row[table.label_columns :]
        columns = [[Entry(line, e.bold) for line in _lines(e.text, width)] for e in labels]
        rows += map(list, zip_longest(*columns, *([entry] for entry in numbers), fillvalue=Entry("")))
    return replace(table, rows=rows, breaks=breaks)


def with_spreads_below(table: Table) -> Table:
    """Move each ± and what follows it to a row below its value, which halves the width of the numbers."""
    rows: list[list[Entry]] = []
    breaks = set()
    for position, row in enumerate(table.rows):
        if position in table.breaks:
            breaks.add(len(rows))
        labels, numbers = row[: table.label_columns], row[table.label_columns :]
        parts = [entry.text.partition(" ± ") for entry in numbers]
        rows.append(labels + [replace(entry, text=own[0]) for entry, own in zip(numbers, parts, strict=True)])
        if any(spread for _, _, spread in parts):
            rows.append(
                [Entry("")] * len(labels) + [Entry(spread and f"±{spread}") for _, _, spread in parts]
            )
    return replace(table, rows=rows, breaks=breaks)


def with_columns(table: Table, start: int, stop: int) -> Table:
    """The labels, and the number columns from `start` to `stop`."""
    labels, spans, left = table.label_columns, [], 0
    for heading, width in table.spans:
        if (shown := min(stop, left + width) - max(start, left)) > 0:
            spans.append((heading, shown))
        left += width
    header = table.header[:labels] + table.header[labels:][start:stop]
    rows = [row[:labels] + row[labels:][start:stop] for row in table.rows]
    return replace(table, header=header, rows=rows, spans=spans)


def even_blocks(table: Table, fits: Callable[[Table], object]) -> list[Table]:
    """Divide the number columns into the fewest blocks that all fit, as equally as can be.

    The columns under one span stay together, unless a single span is too wide.
    """
    blocks = [table]
    by_span = list(accumulate((width for _, width in table.spans), initial=0))
    by_column = list(range(len(table.header) - table.label_columns + 1))
    for edges in (by_span, by_column) if len(table.spans) > 1 else (by_column,):
        parts = len(edges) - 1
        for step in dict.fromkeys(math.ceil(parts / count) for count in range(1, parts + 1)):
            cuts = [*edges[:-1:step], edges[-1]]
            blocks = [with_columns(table, start, stop) for start, stop in pairwise(cuts)]
            if all(map(fits, blocks)):
                return blocks
    return blocks


def value_text(value: Any) -> str:
    """An option's value, without the digits that a power of two or ten trails."""
    return f"{value:.6g}" if isinstance(value, float) else option_text(value)


def number(value: float, digits: int) -> str:
    """A dash for NaN. An exponent where fixed digits would hide the value or sprawl."""
    if math.isnan(value):
        return "–"
    if value != 0 and (abs(value) >= 1e7 or (digits > 0 and abs(value) < 0.5 * 10**-digits)):
        return f"{value:.2e}"
    return f"{value:.{digits}f}"
