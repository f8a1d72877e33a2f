"""Splitting a text table's lines into fields."""

import csv
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from elmbench.data.cells import filled
from elmbench.data.readers.grid import BLOCK_ROWS, SAMPLE_ROWS, Grid
from elmbench.data.spec import WHITESPACE
from elmbench.errors import DataError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)')


def split_lines(
    lines: list[str], separator: str, source: str, start: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, numbered from 1, and its fields."""
    rest = (lines[index] for index in range(start, len(lines)))
    if separator == WHITESPACE:
        for number, line in enumerate(rest, start + 1):
            yield number, [bare or in_quotes.replace('""', '"') for in_quotes, bare in _WORD.findall(line)]
        return
    reader = csv.reader((f"{line}\n" for line in rest), delimiter=separator, skipinitialspace=True)
    done = start
    try:
        for fields in reader:
            if start + reader.line_num > done + 1:
                # A stray quote swallows the lines after it, which only the strict reader notices.
                list(csv.reader(lines[done : start + reader.line_num], reader.dialect, strict=True))
            yield done + 1, fields
            done = start + reader.line_num
    except csv.Error as error:
        raise DataError(f"{source}, line {done + 1}: a quote is opened and not closed ({error}).") from None


def filled_blocks(lines: list[str], separator: str, source: str) -> Iterator[Grid]:
    """The records that are not empty. Arrow splits the regular blocks, and Python the top and the ragged."""
    start = 0
    while start < len(lines):
        stop = start + (BLOCK_ROWS if start else SAMPLE_ROWS)
        block = _regular_block(lines[start:stop], separator, source, start) if start else None
        if block is None:
            rows = {}
            for number, fields in split_lines(lines, separator, source, start):
                if number > stop:
                    stop = number - 1  # later than planned, if the last record has several lines
                    break
                if fields:
                    rows[number] = fields
            else:
                stop = len(lines)
            block = Grid.of_text(source, rows)
        keep = np.flatnonzero(np.any([filled(cells) for cells in block.columns], axis=0))
        yield block if len(keep) == len(block) else block[keep]
        lines[start:stop] = [""] * len(lines[start:stop])  # frees them
        start = stop


def _regular_block(lines: list[str], separator: str, source: str, start: int) -> Grid | None:
    """None unless each line is one record, all are equally long, and Arrow takes quotes as Python does."""
    text = "\n".join(["", *lines, ""])
    if separator == WHITESPACE:
        if '"' in text or not text.isascii():
            return None
        if any(space in text for space in ("  ", "\t", "\n ", " \n")):
            lines = [" ".join(line.split()) for line in lines]
            text = "\n".join([*lines, ""])
    elif '"' in text and (f'{separator} "' in text or '\n "' in text or '  "' in text or text.count('"') % 2):
        return None
    numbers = start + 1 + np.flatnonzero(list(map(len, lines)))
    content = text.encode()
    most = max(lines[:3], key=len).count(separator) + 1
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(content) + 1, autogenerate_column_names=True
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, quote_char='"' if '"' in text else False),
            pyarrow.csv.ConvertOptions(column_types={f"f{index}": pa.string() for index in range(most)}),
        )
    except ValueError:
        return None
    if table.num_rows != len(numbers) or set(table.schema.types) != {pa.string()}:
        return None
    columns = [cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks() for cells in table.columns]
    if " " in text or "\t" in text or not text.isascii():
        columns = list(map(pc.utf8_trim_whitespace, columns))
    return Grid(source, "line", columns, numbers, np.full(len(numbers), len(columns)))
