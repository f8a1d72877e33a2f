"""Splitting a text table's lines into fields."""

import csv
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.data.readers.grid import BLOCK_ROWS, Block, in_blocks
from elmbench.data.spec import WHITESPACE
from elmbench.errors import DataError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)')
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # U+3000 is the last


def split_lines(
    lines: list[str], separator: str, source: str, continued: list[int] | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line, numbered from 1, and its fields. Its other lines go to `continued`."""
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
                if continued is not None:
                    continued.extend(range(done + 2, reader.line_num + 1))
            yield done + 1, fields
            done = reader.line_num
    except csv.Error as error:
        raise DataError(f"{source}, line {done + 1}: a quote is opened and not closed ({error}).") from None


def filled_blocks(lines: list[str], separator: str, source: str, continued: list[int]) -> Iterator[Block]:
    """Yield the records that are not empty. Arrow splits them, unless their quotes need `split_lines`."""
    quoted = pa.array([line for line in lines if '"' in line], pa.string())
    if not _quotes_can_be_removed(quoted, separator):
        records = split_lines(lines, separator, source, continued)
        yield from in_blocks(row for row in records if "".join(row[1]).strip())
        return
    for start in range(0, len(lines), BLOCK_ROWS):
        block = pa.array(lines[start : start + BLOCK_ROWS], pa.string())
        lines[start : start + BLOCK_ROWS] = [""] * len(block)  # so that a large file is not held twice
        if len(quoted):
            block = pc.replace_substring(block, '"', "")
        keep = np.flatnonzero(pc.binary_length(pc.utf8_trim(block, separator + _SPACES)))
        if separator == WHITESPACE:
            yield start + 1 + keep, pc.ascii_split_whitespace(pc.ascii_trim_whitespace(block.take(keep)))
        else:
            yield start + 1 + keep, pc.split_pattern(block.take(keep), separator)


def _quotes_can_be_removed(lines: pa.Array, separator: str) -> bool:
    """Whether every quote in the lines encloses a whole field that would split the same without it."""
    gap, repeat = (r"\s", "+") if separator == WHITESPACE else (rf"\x{{{ord(separator):x}}}", "*")
    field = rf'("[^"{gap}]{repeat}"|[^"{gap}]*)'
    return not pc.match_substring_regex(lines, f"^{field}({gap}{field})*$").false_count
