"""Tables as LaTeX floats that fit the text width of the plain article class, with booktabs alone."""

import re
import textwrap
from functools import lru_cache, partial
from typing import NamedTuple

from elmbench.report.tables import escape
from elmbench.report.tables.table import Entry, Table, with_columns, wrapped

LINE_POINTS = 345
_ROWS_ON_A_PAGE = 42
_NOTE_WIDTH, _SPARE_NOTE_LINES = 85, 2  # characters in a line; lines that fit under a full page


class Size(NamedTuple):
    """A size of type. Its measures are in points."""

    commands: list[str]
    em: float
    gap: int
    """Between two columns."""
    line: float


SIZES = (  # the last is the least legible
    Size([r"\small"], 9.25, 12, 11),
    Size([r"\footnotesize", r"\setlength{\tabcolsep}{3pt}"], 8.5, 6, 9.5),
    Size([r"\scriptsize", r"\setlength{\tabcolsep}{3pt}"], 8.0, 6, 8),
    Size([r"\fontsize{6}{7}\selectfont", r"\setlength{\tabcolsep}{2pt}"], 7.35, 4, 7),
)
LABEL_WIDTHS = (40, 32, 27, 23, 19, 16)
_NARROW_HEADING, _HEADING_WIDTH, _LONGEST_HEADING = 10, 15, 24
_BOLD_WIDENING = 1.16
_EMS = {**dict.fromkeys("il.,:;'|![]", 0.28), **dict.fromkeys(" -fj", 0.34), **dict.fromkeys("rst()I", 0.4)}
_EMS |= {**dict.fromkeys("cez", 0.45), **dict.fromkeys("0123456789ago/$*–", 0.5)}
_EMS |= {**dict.fromkeys("bdhknpquvxy_†‡", 0.56), "W": 1.03, "M": 0.92, "m": 0.84, "%": 0.84, "#": 0.84}


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """Computer Modern's widths, rounded up. A character that is shown by its code point takes five."""
    return sum(_EMS.get(c) or (5 if "U+" in escape.latex(c) else 0.78) for c in text.replace(" ± ", "±"))


def heading_lines(table: Table, heading: str) -> list[str]:
    """For a paper, a heading also breaks at its hyphens, so as to be little wider than its numbers."""
    if table.latex_label:
        width = max(_NARROW_HEADING, len(heading) // 3 + 1, *map(len, re.split(r" |(?<=-)", heading)))
    else:
        width = max(_HEADING_WIDTH, len(heading) // 2, *map(len, heading.split()))
    return textwrap.wrap(heading, min(width, _LONGEST_HEADING)) or [""]


def _column_ems(table: Table, column: int) -> float:
    entries = (row[column] for row in table.rows)
    widths = (ems(e.text) * (_BOLD_WIDENING if e.bold else 1) + ems(e.mark) for e in entries)
    return max([*map(ems, heading_lines(table, table.header[column])), *widths])


def fitting_sizes(table: Table, points: float = LINE_POINTS) -> list[Size]:
    """Those at which the table is no wider, largest first."""
    columns = [_column_ems(table, column) for column in range(len(table.header))]
    total, start = sum(columns), table.label_columns
    for heading, width in table.spans:
        total += max(0, max(map(ems, heading_lines(table, heading))) - sum(columns[start : start + width]))
        start += width
    sizes = SIZES[:-1] if table.is_prose else SIZES
    return [size for size in sizes if total * size.em + len(columns) * size.gap <= points]


def column_blocks(table: Table) -> list[Table]:
    """Too wide a table has its labels wrapped, and if that is not enough, its later columns set below."""
    narrower = [table, *(wrapped(table, width) for width in LABEL_WIDTHS)]
    if fitting := next(filter(fitting_sizes, narrower), None):
        return [fitting]
    divisible = [one for one in narrower if fitting_sizes(with_columns(one, 0, 1))] or narrower[-1:]
    return min(map(_divided, divisible), key=len)


def _divided(table: Table) -> list[Table]:
    blocks, start, count = [], 0, len(table.header) - table.label_columns
    while start < count:
        stop = start + 1
        while stop < count and fitting_sizes(with_columns(table, start, stop + 1)):
            stop += 1
        block = with_columns(table, start, stop)
        if len(block.spans) > 1 and stop < count and block.spans[-1] not in table.spans:
            stop -= block.spans[-1][1]  # keep a span's columns together
        blocks.append(with_columns(table, start, stop))
        start = stop
    return blocks or [table]


def _heading(table: Table, text: str, side: str) -> str:
    lines = heading_lines(table, text)
    stacked = r"\\".join(map(escape.latex, lines))
    return rf"\shortstack[{side}]{{{stacked}}}" if len(lines) > 1 else stacked


def _header(table: Table, sides: str) -> list[str]:
    lines = []
    if table.spans:
        headings, rules, start = [""] * table.label_columns, [], table.label_columns + 1
        for heading, width in table.spans:
            headings.append(rf"\multicolumn{{{width}}}{{c}}{{{_heading(table, heading, 'c')}}}")
            rules.append(rf"\cmidrule(lr){{{start}-{start + width - 1}}}")
            start += width
        lines += [" & ".join(headings) + r" \\", " ".join(rules)]
    return [*lines, " & ".join(map(partial(_heading, table), table.header, sides)) + r" \\", r"\midrule"]


def _pages(table: Table) -> list[range]:
    """A float cannot cross a page, so a long table goes on in another, from a rule where there is one."""
    pages: list[range] = []
    start, total = 0, len(table.rows)
    note_lines = sum(len(textwrap.wrap(note, _NOTE_WIDTH)) for note in table.notes)
    below = max(note_lines - _SPARE_NOTE_LINES, 0)
    while True:
        # A rule takes about half a row.
        room = _ROWS_ON_A_PAGE - sum(start < row < start + _ROWS_ON_A_PAGE for row in table.breaks) // 2
        if total - start <= max(room + _ROWS_ON_A_PAGE // 10 - below, 1):
            return [*pages, range(start, total)]
        limit = min(start + room, total - 1)  # the notes go with at least one row
        stop = max((row for row in table.breaks if start + room // 2 < row <= limit), default=limit)
        pages.append(range(start, stop))
        start = stop


def _entry(entry: Entry) -> str:
    text = escape.latex(entry.text.replace(" ± ", "±"))
    mark = f"$^{{{escape.latex(entry.mark).strip('$')}}}$" if entry.mark else ""
    return (rf"\textbf{{{text}}}" if entry.bold else text) + mark


def tabular(table: Table, page: range) -> list[str]:
    sides = "".join("l" if column < table.label_columns else "r" for column in range(len(table.header)))
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", *_header(table, sides)]
    for position in page:
        if position in table.breaks and position != page.start:
            lines.append(r"\midrule")
        lines.append(" & ".join(map(_entry, table.rows[position])) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def floats(
    table: Table, bodies: list[list[str]], kind: str = "table", note_size: str = r"\footnotesize"
) -> str:
    """The first body gets the table's caption, and the last its notes."""
    label = [rf"\label{{{table.latex_label}}}"] if table.latex_label else []
    if table.title:
        bodies[0][:0] = [rf"\caption{{{escape.latex(table.title)}}}", *label, r"\smallskip"]
    for body in bodies[1:]:
        body.insert(0, r"{\small (continued)}\par\smallskip")
    if table.notes:
        notes = (" " if table.latex_label else r"\par ").join(map(escape.latex, table.notes))
        bodies[-1].append(rf"\par\smallskip\parbox{{\linewidth}}{{{note_size}\raggedright {notes}}}")
    begin, end = rf"\begin{{{kind}}}[htbp]", rf"\end{{{kind}}}"
    return "\n".join(line for body in bodies for line in [begin, r"\centering", *body, end])


def as_latex(table: Table) -> str:
    if not table.header:
        return floats(table, [[]])
    bodies = [
        [*(fitting_sizes(block) or SIZES[-1:])[0].commands, *tabular(block, page)]
        for block in column_blocks(table)
        for page in _pages(block)
    ]
    return floats(table, bodies)
