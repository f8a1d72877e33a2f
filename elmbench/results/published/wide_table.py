"""Reading a table as a paper prints it: data sets down, models across, and perhaps ± in the cells.

The readers of data files find a table by its numbers, and "85.3 ± 1.2" is none, so they do not serve here.
"""

import csv
import io
import logging
import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.data.columns.notation import is_number
from elmbench.data.readers.decoding import decode
from elmbench.data.wording import listed, quoted
from elmbench.errors import ConfigError
from elmbench.results.published.printed import MAX_VALUES, has_decimal_comma, printed_number, raise_problems
from elmbench.results.published.workbook import is_xlsx, shown_cells

logger = logging.getLogger(__name__)
MAX_DATASETS, MAX_BYTES = 1000, 2_000_000
_LAYOUT = "The table needs the data sets' names in its first column, and a column of figures for each model."
_PLUS_MINUS = re.compile(r"\s*(?:±|\+/?[-−]|\$?\\pm\$?)\s*")
_STATISTIC = re.compile(
    r"\b(average|avg|mean|median|overall|total|rank(s|ing)?|wins?|w/t/l)\b", re.IGNORECASE
)


class _Sheet(NamedTuple):
    cells: dict[tuple[int, int], str]
    """The text of each cell, by its line and column."""
    line_name: str
    separator: str | None = None


def _text_sheet(text: str) -> _Sheet:
    lines = [line for line in text.splitlines() if line.strip()]
    separator = next((mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ",")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    cells = {(reader.line_num, column): cell for line in reader for column, cell in enumerate(line)}
    return _Sheet(cells, "line", separator)


def _read_sheet(path: Path) -> _Sheet:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path}: a typed table may have {MAX_BYTES:,} bytes, and this has more.")
        content = path.read_bytes()
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from None
    try:
        if is_xlsx(content):
            return _Sheet(shown_cells(content), "row")
        if "\0" not in (text := decode(content, None).text):
            return _text_sheet(text)
        cause = "it is not text"
    except Exception as error:  # openpyxl raises almost anything on a damaged file
        cause = str(error)[:200]
    raise ConfigError(f"{path}: cannot be read as CSV or xlsx: {cause}. Save it again as one of those.")


def _grid(sheet: _Sheet, path: Path) -> pd.DataFrame:
    """Return the header and the rows below it, indexed by their places. A title above them is passed over."""
    lines: dict[int, dict[int, str]] = {}
    for (line, column), cell in sorted(sheet.cells.items()):
        if text := " ".join(cell.split()):
            lines.setdefault(line, {})[column] = text
    rows = dict(dropwhile(lambda item: len(item[1]) < 2, lines.items()))
    columns = sorted({column for row in rows.values() for column in row})
    if len(rows) - 1 > MAX_DATASETS or (len(rows) - 1) * (len(columns) - 1) > MAX_VALUES:
        raise ConfigError(
            f"{path}: {len(rows) - 1:,} rows of {len(columns) - 1:,} models pass the limit of "
            f"{MAX_DATASETS:,} data sets and {MAX_VALUES:,} values."
        )
    if len(rows) < 2 or len(columns) < 3:
        raise ConfigError(f"{path}: there are no two models to compare on a data set. {_LAYOUT}")
    texts = [[row.get(column, "") for column in columns] for row in rows.values()]
    return pd.DataFrame(texts, [f"{path}, {sheet.line_name} {line}" for line in rows], dtype=object)


def _without_statistics(body: pd.DataFrame) -> pd.DataFrame:
    """Leave out the paper's own means and ranks below the table, which would pass for further data sets."""
    count, names = len(body), list(body[0])
    while count > 1 and _STATISTIC.search(names[count - 1]):
        count -= 1
    if count < len(body):
        message = "%s: left out as statistics, and not data sets: %s. To keep a row, rename it."
        logger.warning(message, body.index[count], listed(map(quoted, names[count:])))
    return body[:count]


def _name_problems(header: pd.Series, body: pd.DataFrame) -> Iterator[str]:
    models, names = header[1:], body[0]
    for column, model in models.items():
        if not model:
            place = body.index[(body[column] != "").argmax()]
            yield f"{place}: a cell has no model's name above it. A decimal comma needs quotes or semicolons."
    if all(is_number(_parts(model)[0]) for model in models):
        yield f"{header.name}: these are figures, where the models' names should be. Add their line."
    if all(is_number(_parts(name)[0]) for name in names) and not all(map(str.isdecimal, names)):
        yield f"{names.index[0]}: the first column holds figures. {_LAYOUT}"
    yield from (f"{header.name}: two columns are called {m!r}." for m in models[models.duplicated()] if m)
    yield from (f"{place}: the data set has no name." for place in names.index[names == ""])
    for place, name in names[names.duplicated() & (names != "")][:1].items():
        yield f"{place}: {quoted(name)} has a row already. {_LAYOUT}"


def _parts(cell: str) -> list[str]:
    """Split a cell into its value and its spread, without percent signs: 85.3% is compared as 85.3."""
    value, spread = [*_PLUS_MINUS.split(cell, maxsplit=1), ""][:2]
    return [value.rstrip("% "), spread.rstrip("% ")]


def _figures(cell: str, decimal_comma: bool, among_percentages: bool) -> tuple[str, str]:
    if not cell:
        raise ValueError("the cell is blank. Fill it in, or remove its row or column.")
    value, spread = _parts(cell)
    value = printed_number(value, "value", decimal_comma)
    if among_percentages and "%" not in cell and 0 < float(value) <= 1:
        raise ValueError(f"{quoted(cell)} may be a share, where other cells have a % sign. Give it one too.")
    return value, spread and printed_number(spread, "spread", decimal_comma)


def read_wide_table(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the values and the spreads as text, with a row for each data set. A lacking spread is empty."""
    grid = _grid(sheet := _read_sheet(path), path)
    header, body = grid.iloc[0], _without_statistics(grid[1:])
    raise_problems(_name_problems(header, body))
    models, cells = list(header[1:]), body.iloc[:, 1:].to_numpy()
    decimal_comma = has_decimal_comma(sheet.separator, *zip(*map(_parts, cells.flat), strict=True))
    among_percentages = any("%" in cell for cell in cells.flat)
    values, spreads, problems = cells.copy(), cells.copy(), []
    for (row, column), cell in np.ndenumerate(cells):
        try:
            values[row, column], spreads[row, column] = _figures(cell, decimal_comma, among_percentages)
        except ValueError as error:
            problems.append(f"{body.index[row]}, column {models[column]!r}: {error}")
    raise_problems(problems)
    return pd.DataFrame(values, list(body[0]), models), pd.DataFrame(spreads, list(body[0]), models)
