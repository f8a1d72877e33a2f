"""CSV, TSV and whitespace tables."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import mode

import numpy as np

from elmbench.data.columns.notation import is_number
from elmbench.data.raw import RawTable
from elmbench.data.readers.fields import filled_blocks, split_lines
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.readers.layout import table_from_grid
from elmbench.data.readers.separator import SEPARATOR_NAMES, find_separator
from elmbench.data.spec import WHITESPACE, TableSpec
from elmbench.data.wording import listed
from elmbench.errors import DataError

_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ,;\t]*', re.IGNORECASE)
_COMMENT = re.compile(r"\s*(?:#+|%+)(?:\s+|$)(?!of )")
_OCTAVE_VARIABLE = re.compile(r"^name: (.*)\ntype: ", re.MULTILINE)
_RULER = re.compile(r"(?=.*[-=_─]{3})[-=_─┼+|:,;\s]+")


def read_delimited(lines: list[str], source: str, spec: TableSpec) -> RawTable:
    separator = spec.separator
    if declared := _EXCEL_SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1].strip('"') or None, ""
    # Lines are blanked, not removed, so that the others keep their numbers.
    skipped = min(spec.skip_rows or 0, len(lines))
    lines[:skipped] = [""] * skipped
    for ends in (slice(SAMPLE_ROWS), slice(-SAMPLE_ROWS, None)):
        lines[ends] = ["" if _RULER.fullmatch(line) else line for line in lines[ends]]
    separator = separator or find_separator(lines, source)
    comments = _take_comments(lines, separator) if any("#" in line or "%" in line for line in lines) else {}
    if len(matrices := _OCTAVE_VARIABLE.findall("\n".join(comments.values()))) > 1:
        advice = "Save one matrix alone, or all of them with save -v7."
        raise DataError(f"{source}: is Octave's text format, with the variables {listed(matrices)}. {advice}")
    if separator == WHITESPACE:
        _quote_aligned_names(lines)
    _uncomment_header(lines, comments, separator, source)
    continued: list[int] = []
    grid = Grid.stacked(source, filled_blocks(lines, separator, source, continued))
    if continued:
        grid = replace(grid, continued=np.array(continued))
    above = [index + 1 for index in comments if len(grid) and index < grid.numbers[0]]
    table = table_from_grid(grid, spec, separator, preamble=max([bool(declared), *above]))
    table.notes.insert(0, f"text separated by {SEPARATOR_NAMES.get(separator, repr(separator))}")
    if comments:
        table.notes.append(f"lines that start with # or % are comments: {len(comments):,}")
    return table


def _take_comments(lines: list[str], separator: str) -> dict[int, str]:
    """Blanks the comment lines, and gives their text by index."""
    rows = [line for line in lines[:SAMPLE_ROWS] if line and not _COMMENT.match(line)]
    usual = mode(row.count(separator) for row in rows) if rows and separator != WHITESPACE else 0
    comments, in_quotes, at_top = {}, False, True
    for index, line in enumerate(lines):
        mark = not in_quotes and _COMMENT.match(line)
        # A name such as "% fat" or "#", or a value such as "# 4", may begin a row of the table.
        if mark and (not usual or line.count(separator) != usual or (at_top and line.startswith("# "))):
            comments[index], lines[index] = line[mark.end() :], ""
        elif line:
            at_top = False
            in_quotes ^= line.count('"') % 2 == 1
    return comments


def _quote_aligned_names(lines: list[str]) -> None:
    """Above aligned columns, one space lies inside a name and two lie between names."""
    for (index, line), (_, below) in pairwise(pair for pair in enumerate(lines[:SAMPLE_ROWS]) if pair[1]):
        if any(map(is_number, values := below.split())):
            names = re.split(r"\s{2,}|\t", line.strip().replace('"', ""))
            if len(line.split()) > len(names) == len(values) > 1 and not any(map(is_number, line.split())):
                lines[index] = " ".join(f'"{name}"' for name in names)
            return


def _uncomment_header(lines: list[str], comments: dict[int, str], separator: str, source: str) -> None:
    """NumPy and gnuplot put the names in a comment just above the first row."""
    number, fields = next((row for row in split_lines(lines, separator, source) if any(row[1])), (0, []))
    comment = comments.get(number - 2, "").replace('"', "")
    names = comment.split(None if separator == WHITESPACE else separator)
    has_numbers = [any(is_number(field.strip()) for field in row) for row in (names, fields)]
    if comment and len(names) == len(fields) and has_numbers == [False, True]:
        lines[number - 2] = comment
        del comments[number - 2]
