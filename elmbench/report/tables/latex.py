"""Tables as LaTeX floats, which need booktabs alone."""

import re
from dataclasses import replace
from functools import partial
from itertools import count

from elmbench.report.tables import escape
from elmbench.report.tables.pagination import Size, heading_lines, note_paragraphs, note_size, paginate
from elmbench.report.tables.table import Entry, Table


def latex_label(*parts: str) -> str:
    """Join the parts into a label, with only characters that mean nothing to LaTeX."""
    return "-".join(filter(None, (re.sub(r"[^A-Za-z0-9:._-]+", "-", part).strip("-") for part in parts)))


def with_labels(tables: list[Table], label: str) -> list[Table]:
    """Give the first table the label itself, and the others the label with a number."""
    labels = (latex_label(label, str(number) if number > 1 else "") or "table" for number in count(1))
    return [replace(table, latex_label=own) for table, own in zip(tables, labels, strict=False)]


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


def _entry(entry: Entry, size: Size) -> str:
    value, sign, spread = entry.text.partition(" ± ") if size.spread_em else (entry.text, "", "")
    text = escape.latex(value.replace(" ± ", "±"))
    small = rf"{{\tiny{escape.latex('±' + spread)}}}" if sign else ""
    mark = f"$^{{{escape.latex(entry.mark).strip('$')}}}$" if entry.mark else ""
    return (rf"\textbf{{{text}}}" if entry.bold else text) + small + mark


def _tabular(table: Table, rows: range, size: Size) -> list[str]:
    sides = "".join("l" if column < table.label_columns else "r" for column in range(len(table.header)))
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", *_header(table, sides)]
    for position in rows:
        if position in table.breaks and position != rows.start:
            lines.append(r"\midrule")
        lines.append(" & ".join(_entry(entry, size) for entry in table.rows[position]) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _floats(table: Table, bodies: list[list[str]], kind: str = "table") -> str:
    """The first body gets the table's caption, and the last its notes."""
    label = [rf"\label{{{table.latex_label}}}"] if table.latex_label else []
    if table.title:
        bodies[0][:0] = [rf"\caption{{{escape.latex(table.title)}}}", *label, r"\smallskip"]
    for body in bodies[1:]:
        body.insert(0, r"{\small (continued)}\par\smallskip")
    if table.notes:
        notes = r"\par ".join(map(escape.latex, note_paragraphs(table)))
        size = note_size(table).commands[0]
        bodies[-1].append(rf"\par\smallskip\parbox{{\linewidth}}{{{size}\raggedright {notes}}}")
    begin, end = rf"\begin{{{kind}}}[htbp]", rf"\end{{{kind}}}"
    return "\n".join(line for body in bodies for line in [begin, r"\centering", *body, end])


def as_latex(table: Table) -> str:
    if not table.header:
        return _floats(table, [[]])
    size, pages, both_columns = paginate(table)
    bodies = [
        [*size.commands, "\n\\par\\medskip\n".join("\n".join(_tabular(*part, size)) for part in page)]
        for page in pages
    ]
    return _floats(table, bodies, "table*" if both_columns else "table")
