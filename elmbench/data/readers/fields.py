"""Splitting a text table's lines into fields."""

import csv
import re
from collections.abc import Iterator
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.data.readers.grid import Grid
from elmbench.data.spec import WHITESPACE
from elmbench.errors import DataError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)')


def split_lines(lines: list[str], separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, numbered from 1, and its fields."""
    if separator == WHITESPACE:
        for number, line in enumerate(lines, 1):  # not csv, for which a ditto mark opens a quote
            yield number, [bare or in_quotes.replace('""', '"') for in_quotes, bare in _WORD.findall(line)]
        return
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for fields in reader:
            if reader.line_num > done + 1:
                # A stray quote swallows the lines after it, which only the strict reader notices.
                list(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, fields
            done = reader.line_num
    except csv.Error as error:
        raise DataError(f"{source}, line {done + 1}: a quote is opened and not closed ({error}).") from None


def split_table(lines: list[str], separator: str, source: str) -> Grid:
    """The records that are not empty. `lines` is used up, so that a large file is not held twice."""
    quoted = [index for index, line in enumerate(lines) if '"' in line]
    if not _quotes_are_idle([lines[index] for index in quoted], separator):
        records = split_lines(lines, separator, source)
        return Grid.of_records(source, (record for record in records if "".join(record[1]).strip()))
    for index in quoted:
        lines[index] = lines[index].replace('"', "")
    blank = f"{separator} \t\f\u00a0"
    is_filled = [bool(line.strip(blank)) for line in lines]
    lines[:] = compress(lines, is_filled)
    return Grid.of_lines(source, np.flatnonzero(is_filled) + 1, lines, separator)


def _quotes_are_idle(lines: list[str], separator: str) -> bool:
    """Whether they only enclose whole fields that would split the same without them."""
    gap, repeat = (r"\s", "+") if separator == WHITESPACE else (rf"\x{{{ord(separator):x}}}", "*")
    field = rf'("[^"{gap}]{repeat}"|[^"{gap}]*)'
    return not pc.match_substring_regex(pa.array(lines, pa.string()), f"^{field}({gap}{field})*$").false_count
