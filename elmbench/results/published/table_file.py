"""The file of a published table: a row for each value. See docs/published.md."""

import csv
import io
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from elmbench.data.columns.notation import plain_number
from elmbench.data.readers.detect import read_file
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted
from elmbench.errors import ConfigError, suggest
from elmbench.results.published.printed import (
    MAX_VALUES,
    column_texts,
    has_decimal_comma,
    printed_number,
    raise_problems,
)

logger = logging.getLogger(__name__)
REQUIRED = ("dataset", "model", "measure", "value")
OPTIONAL = ("spread", "note", "misprint", "interval")
INTERVALS = ("sampling", "bootstrap", "splits")
_FIGURES = ("value", "spread")
_NOT_MISPRINTED = ("", "no", "n", "false", "0")


@dataclass(frozen=True)
class PublishedRow:
    dataset: str
    model: str
    options: Mapping[str, str] = field(hash=False)
    """The options and scenario keys that the row fills, as text."""
    measure: str
    """A column of `table --format csv`, such as test_rmse_mean."""
    printed: str
    """The value with the digits that the paper gives it, and a decimal point."""
    spread: str = ""
    """What the paper prints after ±."""
    note: str = ""
    misprint: bool = False
    interval: str = INTERVALS[0]
    place: str = field(default="", compare=False)
    """The file and line, for messages."""

    @property
    def value(self) -> float:
        return float(self.printed)


def _row(cells: dict[str, str], place: str, decimal_comma: bool) -> PublishedRow:
    if empty := [name for name in REQUIRED if not cells[name]]:
        raise ValueError(f"the {empty[0]} is empty. Fill it in, or remove the row.")
    note, interval = cells.get("note", ""), cells.get("interval", "").lower() or INTERVALS[0]
    if interval not in INTERVALS:
        raise ValueError(f"unknown interval {quoted(interval)}. {suggest(interval, INTERVALS)}")
    if cells["value"].lstrip("-").isdecimal() and note.isdecimal():
        raise ValueError(f"is the value {cells['value']},{note}? Write it with a point, or reword the note.")
    spread = cells.get("spread", "").lstrip("± ")
    options = {name: text for name, text in cells.items() if text and name not in REQUIRED + OPTIONAL}
    return PublishedRow(
        dataset=cells["dataset"],
        model=cells["model"],
        options={
            name: text.replace(",", ".") if decimal_comma and plain_number(text) else text
            for name, text in options.items()
        },
        measure=cells["measure"],
        printed=printed_number(cells["value"], "value", decimal_comma),
        spread=spread and printed_number(spread, "spread", decimal_comma).lstrip("-"),
        note=note,
        misprint=cells.get("misprint", "").lower() not in _NOT_MISPRINTED,
        interval=interval,
        place=place,
    )


def _header(names: Sequence[str], source: str) -> list[str]:
    """Our own names in any letter case. An option keeps its case, since `C` is not `c`."""
    header = [name.lower() if name.lower() in REQUIRED + OPTIONAL else name for name in names]
    problems = [f"{source}: two columns are called {name!r}." for name in header if header.count(name) > 1]
    for name in (name for name in REQUIRED if name not in header):
        hint = suggest(name, header).replace("Did you mean", "Is it").replace("Choose from", "It has")
        problems.append(f"{source}: the header needs a column {name!r}. {hint}")
    raise_problems(problems)
    return header


def read_rows(path: Path) -> list[PublishedRow]:
    table = read_file(path, spec := TableSpec(header=True))
    for warning in table.warnings:
        logger.warning("%s", warning)
    header = _header(table.names, table.source)
    if table.main_rows > MAX_VALUES:
        raise ConfigError(f"{table.source}: {table.main_rows:,} values pass the limit of {MAX_VALUES:,}.")
    figures = [header.index(name) for name in _FIGURES if name in header]
    lines = zip(*column_texts(path, table, spec, figures), strict=True)
    cells = [dict(zip(header, line, strict=True)) for line in lines]
    values, spreads = ([row.get(name, "") for row in cells] for name in _FIGURES)
    decimal_comma = has_decimal_comma(table.separator, values, spreads)
    rows, problems = [], []
    for position, row in enumerate(cells):
        try:
            rows.append(_row(row, table.place(position), decimal_comma))
        except ValueError as error:
            problems.append(f"{table.place(position)}: {error}")
    raise_problems(problems)
    return rows


def option_names(rows: Iterable[PublishedRow]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.options))


def rows_as_csv(rows: Sequence[PublishedRow]) -> str:
    """What `read_rows` reads back the same, whatever the first file's format."""
    lines = [
        {
            "dataset": row.dataset,
            "model": row.model,
            **row.options,
            "measure": row.measure,
            "value": row.printed,
            "spread": row.spread,
            "note": row.note,
            "misprint": "yes" if row.misprint else "",
            "interval": "" if row.interval == INTERVALS[0] else row.interval,
        }
        for row in rows
    ]
    filled = [name for name in OPTIONAL if name == "note" or any(line[name] for line in lines)]
    text = io.StringIO()
    header = [*REQUIRED[:2], *option_names(rows), *REQUIRED[2:], *filled]
    writer = csv.DictWriter(text, header, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()
