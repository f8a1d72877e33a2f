"""Tables as text, Markdown and LaTeX."""

import logging
import textwrap
from collections.abc import Callable, Iterable, Sequence

from tabulate import SEPARATING_LINE, tabulate

from elmbench.report.tables import escape
from elmbench.report.tables.latex import as_latex
from elmbench.report.tables.table import Entry, Table, even_blocks, wrapped

logger = logging.getLogger(__name__)
TEXT_WIDTH = 100
_PROSE_WIDTH, _FOLDING_WIDTH = 29, 120
_BEST = "*"
_FLOATS_IN_A_QUEUE = 16  # LaTeX stops when too many tables wait for a page


def _alignment(table: Table) -> list[str]:
    return ["left" if column < table.label_columns else "right" for column in range(len(table.header))]


def _headings(table: Table, between: str, repeat: bool) -> list[str]:
    """The header with each span folded in, for formats that cannot merge cells."""
    over = [""] * table.label_columns
    for heading, width in table.spans:
        over += [heading] + [heading if repeat else ""] * (width - 1)
    header = list(map(escape.one_line, table.header))
    if not table.spans:
        return header
    return [f"{escape.one_line(a)}{between}{b}".strip(" ") for a, b in zip(over, header, strict=True)]


def _text_grid(table: Table) -> str:
    body: list[list[str] | str] = []
    for position, row in enumerate(table.rows):
        if position in table.breaks and position:
            body.append(SEPARATING_LINE)
        body.append([(_BEST if e.bold else "") + escape.one_line(e.text) + _mark(e) for e in row])
    headings = _headings(table, "\n", repeat=False)
    return tabulate(body, headings, colalign=_alignment(table) if body else None, disable_numparse=True)


def _mark(entry: Entry) -> str:
    return f" {entry.mark}" if entry.mark else ""


def _fits_the_margin(table: Table) -> bool:
    columns = zip(table.header, *([e.text + _mark(e) for e in row] for row in table.rows), strict=True)
    return sum(max(len(heading) + 2, *map(len, texts)) + 2 for heading, *texts in columns) <= _FOLDING_WIDTH


def as_text(table: Table) -> str:
    if table.is_prose:
        table = wrapped(table, _PROSE_WIDTH)
    marked = any(entry.bold for row in table.rows for entry in row)
    grids = map(_text_grid, even_blocks(table, _fits_the_margin) if table.folds and table.rows else [table])
    notes = [*table.notes, *([f"{_BEST} The best value."] if marked else []), *table.cautions]
    title, *filled = (textwrap.fill(escape.one_line(text), TEXT_WIDTH) for text in [table.title, *notes])
    return "\n\n".join(filter(None, [title, *grids, "\n".join(filled)]))


def as_markdown(table: Table) -> str:
    body = [
        [(f"**{escape.markdown(e.text)}**" if e.bold else escape.markdown(e.text)) + _mark(e) for e in row]
        for row in table.rows
    ]
    headings = [escape.markdown(heading) for heading in _headings(table, " ", repeat=True)]
    grid = tabulate(
        body, headings, "pipe", colalign=_alignment(table) if body else None, disable_numparse=True
    )
    title = table.title and f"**{escape.markdown(table.title)}**"
    return "\n\n".join(
        filter(None, [title, grid, *map(escape.markdown_paragraph, table.notes + table.cautions)])
    )


def _with_page_breaks(latex: str) -> str:
    begin = r"\begin{table"
    before, *floats = latex.split(begin)
    breaks = ("\\clearpage\n" if n and n % _FLOATS_IN_A_QUEUE == 0 else "" for n in range(len(floats)))
    return before + "".join(f"{flush}{begin}{body}" for flush, body in zip(breaks, floats, strict=True))


RENDERERS: dict[str, Callable[[Table], str]] = {"text": as_text, "markdown": as_markdown, "latex": as_latex}


def render(tables: Iterable[Table], output_format: str) -> str:
    text = "\n\n".join(map(RENDERERS[output_format], tables)) + "\n"
    return _with_page_breaks(text) if output_format == "latex" else text


def for_printing(tables: Sequence[Table], output_format: str) -> str:
    """The same for a command, which sends to standard error the cautions that LaTeX leaves out."""
    if output_format == "latex":
        for caution in dict.fromkeys(caution for table in tables for caution in table.cautions):
            logger.warning("%s", caution)
    return render(tables, output_format)
