"""A labelled LaTeX table, for a paper of one or two columns: one float on one page, wherever that can be."""

import math
import re
from dataclasses import replace
from itertools import count

from elmbench.report.tables.latex import (
    LINE_POINTS,
    SIZES,
    Size,
    column_blocks,
    ems,
    fitting_sizes,
    floats,
    heading_lines,
    tabular,
)
from elmbench.report.tables.table import Table, even_blocks, wrapped

# The plain article class, in points.
_COLUMN_POINTS, _PAGE_POINTS = 229, 545
_RULE, _CAPTION_LINE, _BETWEEN_BLOCKS = 5.5, 12, 6
_LABEL_WIDTH = 27
_NOTES = SIZES[2]


def latex_label(*parts: str) -> str:
    """Only characters that mean nothing to LaTeX."""
    return "-".join(filter(None, (re.sub(r"[^A-Za-z0-9:._-]+", "-", part).strip("-") for part in parts)))


def with_labels(tables: list[Table], label: str) -> list[Table]:
    """The first has the label itself, and the others a number after it."""
    labels = (latex_label(label, str(number) if number > 1 else "") or "table" for number in count(1))
    return [replace(table, latex_label=own) for table, own in zip(tables, labels, strict=False)]


def _words_height(table: Table, width: float) -> float:
    """Of the caption and the notes. A ragged line is seldom full."""
    caption = math.ceil(10 * ems(f"Table 00: {table.title}") / (0.93 * width))
    notes = math.ceil(_NOTES.em * ems(" ".join(table.notes)) / (0.93 * width))
    return (caption + 1) * _CAPTION_LINE + notes * _NOTES.line + _BETWEEN_BLOCKS


def _height(block: Table, size: Size, rows: int) -> float:
    lines = max(len(heading_lines(block, heading)) for heading in block.header)
    lines += max((len(heading_lines(block, heading)) + 1 for heading, _ in block.spans), default=0)
    return (lines + rows) * size.line + (2 + len(block.breaks)) * _RULE + _BETWEEN_BLOCKS


def _blocks(table: Table) -> list[Table]:
    if table.spans or table.is_prose or fitting_sizes(table):
        return column_blocks(table)
    return even_blocks(wrapped(table, _LABEL_WIDTH), fitting_sizes)


def _bodies(blocks: list[Table], size: Size, room: float) -> list[list[str]]:
    """As many blocks to a float as it has room for. A block that no float could hold is cut."""
    bodies: list[list[str]] = []
    left = 0.0
    for block in blocks:
        most = max(10, int((room - _height(block, size, 0)) / size.line))
        step = math.ceil(len(block.rows) / math.ceil(len(block.rows) / most))
        for start in range(0, len(block.rows), step):
            page = range(start, min(start + step, len(block.rows)))
            if (height := _height(block, size, len(page))) > left:
                bodies.append(list(size.commands))
                left = room
            else:
                bodies[-1].append(r"\par\medskip")
            bodies[-1] += tabular(block, page)
            left -= height
    return bodies


def as_paper_floats(table: Table) -> str:
    if not table.rows:
        return floats(table, [[]])
    for size in fitting_sizes(table, _COLUMN_POINTS):
        bodies = _bodies([table], size, _PAGE_POINTS - _words_height(table, _COLUMN_POINTS))
        if size in SIZES[:2] and len(bodies) == 1:
            return floats(table, bodies, "table", _NOTES.commands[0])
    blocks, room = _blocks(table), _PAGE_POINTS - _words_height(table, LINE_POINTS)
    sizes = min(map(fitting_sizes, blocks), key=len) or SIZES[-1:]
    # In one column, table* is the same as table.
    return floats(
        table, min((_bodies(blocks, s, room) for s in sizes), key=len), "table*", _NOTES.commands[0]
    )
