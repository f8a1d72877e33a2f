"""Tables as LaTeX floats that fit the text width of the plain article class, with booktabs alone."""

import textwrap
from dataclasses import replace
from functools import lru_cache

from elmbench.report.tables import escape
from elmbench.report.tables.table import Entry, Table, wrapped

_LINE_POINTS = 345
_ROWS_ON_A_PAGE = 42
# Each size's commands, its em in points, and the points between two columns. The last is the least legible.
_SIZES = (
    ([r"\small"], 9.25, 12),
    ([r"\footnotesize", r"\setlength{\tabcolsep}{3pt}"], 8.5, 6),
    ([r"\scriptsize", r"\setlength{\tabcolsep}{3pt}"], 8.0, 6),
    ([r"\fontsize{6}{7}\selectfont", r"\setlength{\tabcolsep}{2pt}"], 7.35, 4),
)
_LABEL_WIDTHS = (40, 32, 27, 23, 19, 16)
_HEADING_WIDTH, _LONGEST_HEADING = 15, 24
_BOLD_WIDENING = 1.16
_EMS = {**dict.fromkeys("il.,:;'|![]", 0.28), **dict.fromkeys(" -fj", 0.34), **dict.fromkeys("rst()I", 0.4)}
_EMS |= {**dict.fromkeys("cez", 0.45), **dict.fromkeys("0123456789ago/$*–", 0.5)}
_EMS |= {**dict.fromkeys("bdhknpquvxy_†‡", 0.56), "W": 1.03, "M": 0.92, "m": 0.84, "%": 0.84, "#": 0.84}


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    """Computer Modern's widths, rounded up. A character that is shown by its code point takes five."""
    return sum(_EMS.get(c) or (5 if "U+" in escape.latex(c) else 0.78) for c in text.replace(" ± ", "±"))


def _heading_lines(heading: str) -> list[str]:
    width = max(_HEADING_WIDTH, len(heading) // 2, *map(len, heading.split()))
    return textwrap.wrap(heading, min(width, _LONGEST_HEADING)) or [""]


def _column_ems(table: Table, column: int) -> float:
    entries = (row[column] for row in table.rows)
    widths = (_ems(entry.text) * (_BOLD_WIDENING if entry.bold else 1) for entry in entries)
    return max([*map(_ems, _heading_lines(table.header[column])), *widths])


def _size(table: Table) -> list[str] | None:
    """The commands for the largest size at which the table fits."""
    columns = [_column_ems(table, column) for column in range(len(table.header))]
    total, start = sum(columns), table.label_columns
    for heading, width in table.spans:
        total += max(0, max(map(_ems, _heading_lines(heading))) - sum(columns[start : start + width]))
        start += width
    sizes = _SIZES[:-1] if table.is_prose else _SIZES
    return next((size for size, em, gap in sizes if total * em + len(columns) * gap <= _LINE_POINTS), None)


def _with_columns(table: Table, start: int, stop: int) -> Table:
    """The labels, and the number columns from `start` to `stop`."""
    labels, spans, left = table.label_columns, [], 0
    for heading, width in table.spans:
        if (shown := min(stop, left + width) - max(start, left)) > 0:
            spans.append((heading, shown))
        left += width
    header = table.header[:labels] + table.header[labels:][start:stop]
    rows = [row[:labels] + row[labels:][start:stop] for row in table.rows]
    return replace(table, header=header, rows=rows, spans=spans)


def _blocks(table: Table) -> list[Table]:
    """Too wide a table has its labels wrapped, and if that is not enough, its later columns set below."""
    narrower = [table, *(wrapped(table, width) for width in _LABEL_WIDTHS)]
    if fitting := next(filter(_size, narrower), None):
        return [fitting]
    divisible = [one for one in narrower if _size(_with_columns(one, 0, 1))] or narrower[-1:]
    return min(map(_divided, divisible), key=len)


def _divided(table: Table) -> list[Table]:
    blocks, start, count = [], 0, len(table.header) - table.label_columns
    while start < count:
        stop = start + 1
        while stop < count and _size(_with_columns(table, start, stop + 1)):
            stop += 1
        block = _with_columns(table, start, stop)
        if len(block.spans) > 1 and stop < count and block.spans[-1] not in table.spans:
            stop -= block.spans[-1][1]  # keep a span's columns together
        blocks.append(_with_columns(table, start, stop))
        start = stop
    return blocks or [table]


def _heading(text: str, side: str) -> str:
    lines = _heading_lines(text)
    stacked = r"\\".join(map(escape.latex, lines))
    return rf"\shortstack[{side}]{{{stacked}}}" if len(lines) > 1 else stacked


def _header(table: Table, sides: str) -> list[str]:
    lines = []
    if table.spans:
        headings, rules, start = [""] * table.label_columns, [], table.label_columns + 1
        for heading, width in table.spans:
            headings.append(rf"\multicolumn{{{width}}}{{c}}{{{_heading(heading, 'c')}}}")
            rules.append(rf"\cmidrule(lr){{{start}-{start + width - 1}}}")
            start += width
        lines += [" & ".join(headings) + r" \\", " ".join(rules)]
    return [*lines, " & ".join(map(_heading, table.header, sides)) + r" \\", r"\midrule"]


def _pages(table: Table) -> list[range]:
    """A float cannot cross a page, so a long table goes on in another, from a rule where there is one."""
    pages: list[range] = []
    start, total = 0, len(table.rows)
    while True:
        # A rule takes about half a row.
        room = _ROWS_ON_A_PAGE - sum(start < row < start + _ROWS_ON_A_PAGE for row in table.breaks) // 2
        if total - start <= room + _ROWS_ON_A_PAGE // 10:
            return [*pages, range(start, total)]
        limit = start + room
        stop = max((row for row in table.breaks if start + room // 2 < row <= limit), default=limit)
        pages.append(range(start, stop))
        start = stop


def _entry(entry: Entry) -> str:
    text = escape.latex(entry.text.replace(" ± ", "±"))
    return rf"\textbf{{{text}}}" if entry.bold else text


def _tabular(table: Table, page: range) -> list[str]:
    if not table.header:
        return []
    sides = "".join("l" if column < table.label_columns else "r" for column in range(len(table.header)))
    lines = [
        *(_size(table) or _SIZES[-1][0]),
        rf"\begin{{tabular}}{{{sides}}}",
        r"\toprule",
        *_header(table, sides),
    ]
    for position in page:
        if position in table.breaks and position != page.start:
            lines.append(r"\midrule")
        lines.append(" & ".join(map(_entry, table.rows[position])) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def as_latex(table: Table) -> str:
    floats = [_tabular(block, page) for block in _blocks(table) for page in _pages(block)]
    if table.title:
        floats[0][:0] = [rf"\caption{{{escape.latex(table.title)}}}", r"\smallskip"]
    for body in floats[1:]:
        body.insert(0, r"{\small (continued)}\par\smallskip")
    if table.notes:
        notes = r"\par ".join(map(escape.latex, table.notes))
        floats[-1].append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize\raggedright {notes}}}")
    return "\n".join(
        line for body in floats for line in [r"\begin{table}[htbp]", r"\centering", *body, r"\end{table}"]
    )
