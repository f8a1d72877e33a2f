"""Fitting a table to the page of LaTeX's plain article class, by the estimated size of its text."""

import math
import re
import textwrap
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from elmbench.report.tables import escape
from elmbench.report.tables.table import Entry, Table, even_blocks, with_columns, with_spreads_below, wrapped

# All in points.
_LINE_WIDTH, _COLUMN_WIDTH, _PAGE_HEIGHT = 345, 229, 545
_RULE, _CAPTION_LINE, _BETWEEN_BLOCKS = 5.5, 12, 6
_FEWEST_ROWS = 10  # in a float, however long the notes are


class Size(NamedTuple):
    """A size of type. Its measures are in points."""

    commands: list[str]
    em: float
    gap: int
    """Between two columns."""
    line: float
    spread_em: float | None = None
    """If given, a ± and what follows it are set in type this small, and never in bold."""


Page = list[tuple[Table, range]]
"""What one float holds: blocks of the table's columns, each with the rows to set."""


class Pagination(NamedTuple):
    size: Size
    pages: list[Page]
    both_columns: bool
    """Whether the floats span both columns of a two-column paper."""


_SIZES = (  # the last two are the least legible
    Size([r"\small"], 9.25, 12, 11),
    Size([r"\footnotesize", r"\setlength{\tabcolsep}{3pt}"], 8.5, 6, 9.5),
    Size([r"\scriptsize", r"\setlength{\tabcolsep}{3pt}"], 8.0, 6, 8),
    Size([r"\fontsize{6}{7}\selectfont", r"\setlength{\tabcolsep}{2pt}"], 7.35, 4, 7),
    Size([r"\fontsize{6}{7}\selectfont", r"\setlength{\tabcolsep}{1.5pt}"], 7.35, 3, 7, spread_em=6.8),
)
_LABEL_WIDTHS = (40, 32, 27, 23, 19, 16, 13)
_NARROW_HEADING, _HEADING_WIDTH, _LONGEST_HEADING = 10, 15, 24
_BOLD_WIDENING = 1.16
_EMS = {**dict.fromkeys("il.,:;'|![]", 0.28), **dict.fromkeys(" -fj", 0.34), **dict.fromkeys("rst()I", 0.4)}
_EMS |= {**dict.fromkeys("cez", 0.45), **dict.fromkeys("0123456789ago/$*–", 0.5)}
_EMS |= {**dict.fromkeys("bdhknpquvxy_†‡", 0.56), "W": 1.03, "M": 0.92, "m": 0.84, "%": 0.84, "#": 0.84}


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    """Return the text's width in Computer Modern, rounded up. A character's code point takes five ems."""
    return sum(_EMS.get(c) or (5 if "U+" in escape.latex(c) else 0.78) for c in text.replace(" ± ", "±"))


def heading_lines(table: Table, heading: str) -> list[str]:
    """For a paper, a heading also breaks at its hyphens, so as to be little wider than its numbers."""
    if table.latex_label:
        width = max(_NARROW_HEADING, len(heading) // 3 + 1, *map(len, re.split(r" |(?<=-)", heading)))
    else:
        width = max(_HEADING_WIDTH, len(heading) // 2, *map(len, heading.split()))
    return textwrap.wrap(heading, min(width, _LONGEST_HEADING)) or [""]


def _entry_points(entry: Entry, size: Size) -> float:
    value, sign, spread = entry.text.partition(" ± ") if size.spread_em else (entry.text, "", "")
    ems = _ems(value) * (_BOLD_WIDENING if entry.bold else 1) + _ems(entry.mark)
    return ems * size.em + _ems(sign + spread) * (size.spread_em or 0)


def _heading_points(table: Table, heading: str, size: Size) -> float:
    return size.em * max(map(_ems, heading_lines(table, heading)))


def _width(table: Table, size: Size) -> float:
    columns = [
        max(
            [_heading_points(table, heading, size), *(_entry_points(row[column], size) for row in table.rows)]
        )
        for column, heading in enumerate(table.header)
    ]
    total, start = sum(columns), table.label_columns
    for heading, width in table.spans:
        total += max(0, _heading_points(table, heading, size) - sum(columns[start : start + width]))
        start += width
    return total + len(columns) * size.gap


def _fitting_sizes(table: Table, points: float = _LINE_WIDTH) -> list[Size]:
    """Return the sizes of type at which the table is at most `points` wide, largest first."""
    sizes = _SIZES[:-2] if table.is_prose else _SIZES
    return [size for size in sizes if _width(table, size) <= points]


def _arrangements(table: Table) -> list[list[Table]]:
    """List the ways to fit the page's width, each as blocks of columns. One block is best.

    To get there, a table that is too wide wraps its labels, or sets its spreads below their values.
    """
    whole = []
    for form in (table, with_spreads_below(table)):
        narrower = [form, *(wrapped(form, width) for width in _LABEL_WIDTHS)]
        whole += [[one] for one in islice(filter(_fitting_sizes, narrower), 1)]
    if whole:
        return whole
    narrower = [table, *(wrapped(table, width) for width in _LABEL_WIDTHS)]
    divisible = [one for one in narrower if _fitting_sizes(with_columns(one, 0, 1))] or narrower[-1:]
    return [min((even_blocks(one, _fitting_sizes) for one in divisible), key=len)]


def note_paragraphs(table: Table) -> list[str]:
    """A table for a paper runs its notes together, to save room."""
    return [" ".join(table.notes)] if table.latex_label and table.notes else table.notes


def note_size(table: Table) -> Size:
    return _SIZES[2 if table.latex_label else 1]


def _line_count(text: str, em: float, width: float) -> int:
    return math.ceil(em * _ems(text) / (0.93 * width))  # a ragged line is seldom full


def _height(block: Table, size: Size, rows: range) -> float:
    lines = max(len(heading_lines(block, heading)) for heading in block.header)
    lines += max((len(heading_lines(block, heading)) + 1 for heading, _ in block.spans), default=0)
    rules = 2 + sum(row in block.breaks for row in rows[1:])
    return (lines + len(rows)) * size.line + rules * _RULE + _BETWEEN_BLOCKS


def _row_ranges(block: Table, size: Size, room: float) -> list[range]:
    """Cut a block that is higher than `room`, at a rule where there is one in the lower half of the page."""
    ranges: list[range] = []
    start, total = 0, len(block.rows)
    while True:
        stop = min(start + _FEWEST_ROWS, total)
        while stop < total and _height(block, size, range(start, stop + 1)) <= room:
            stop += 1
        if stop == total:
            return [*ranges, range(start, total)]
        stop = max((row for row in block.breaks if (start + stop) / 2 < row <= stop), default=stop)
        stop -= any(entry.text.startswith("±") for entry in block.rows[stop])  # keep a spread by its value
        ranges.append(range(start, stop))
        start = stop


def _pages(table: Table, blocks: list[Table], size: Size, width: float) -> list[Page]:
    """Put as many blocks in a float as it has room for. The last block leaves room for the notes."""
    caption = (_line_count(table.title and f"Table 00: {table.title}", 10, width) + 1) * _CAPTION_LINE
    room, small = _PAGE_HEIGHT - caption - _BETWEEN_BLOCKS, note_size(table)
    notes = sum(_line_count(note, small.em, width) for note in note_paragraphs(table)) * small.line
    pages: list[Page] = []
    used = math.inf
    for block in blocks:
        limit = room - notes if block is blocks[-1] else room
        for rows in _row_ranges(block, size, limit):
            used += (height := _height(block, size, rows))
            if used > limit:
                pages.append([])
                used = height
            pages[-1].append((block, rows))
    return pages


def paginate(table: Table) -> Pagination:
    """Choose a table's size of type, and share it out among floats, none of which can cross a page.

    A table with a LaTeX label is for a paper. It keeps to one of two columns if it can do so legibly,
    and otherwise takes smaller type where that saves a float.
    """
    for size in _fitting_sizes(table, _COLUMN_WIDTH) if table.latex_label else ():
        pages = _pages(table, [table], size, _COLUMN_WIDTH)
        if size in _SIZES[:2] and len(pages) == 1:
            return Pagination(size, pages, both_columns=False)
    choices = []
    for blocks in _arrangements(table):
        sizes = min(map(_fitting_sizes, blocks), key=len) or _SIZES[-1:]
        for size in sizes if table.latex_label else sizes[:1]:
            pages = _pages(table, blocks, size, _LINE_WIDTH)
            choices.append(Pagination(size, pages, both_columns=bool(table.latex_label)))
    return min(choices, key=lambda choice: (len(choice.pages), choice.size is _SIZES[-1]))
