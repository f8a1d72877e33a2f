"""The file of a published table: a row for each value. See docs/published.md."""

import csv
import io
import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from elmbench.data.columns.notation import plain_number, shown_mark
from elmbench.data.raw import RawTable
from elmbench.data.readers.detect import read_content, read_file
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted
from elmbench.errors import ConfigError, suggest
from elmbench.results.published.workbook import is_xlsx, with_numbers_as_shown

logger = logging.getLogger(__name__)
REQUIRED = ("dataset", "model", "measure", "value")
OPTIONAL = ("spread", "note", "misprint", "interval")
INTERVALS = ("sampling", "bootstrap", "splits")
MAX_ROWS = 20_000
_FIGURES = ("value", "spread")
_MAX_PROBLEMS = 20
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


def decimals(printed: str) -> int:
    """Trailing zeros count: 3 for 0.080, 4 for 1.2e-3, and −2 for 1.2e3."""
    return -int(Decimal(printed).as_tuple().exponent)


def raise_problems(problems: Iterable[str]) -> None:
    if found := list(dict.fromkeys(problems)):
        rest = [f"… and {len(found) - _MAX_PROBLEMS} more"] if len(found) > _MAX_PROBLEMS else []
        raise ConfigError("\n".join(found[:_MAX_PROBLEMS] + rest))


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return "" if math.isnan(cell) else f"{cell:.15g}"


def _has_decimal_comma(cells: Iterable[str]) -> bool:
    return any(shown_mark([cell]) == "," for cell in cells if "." not in cell)


def _number(text: str, column: str, decimal_comma: bool) -> str:
    if not (number := plain_number(text)) or number.unit not in ("", "%"):
        advice = " What follows ± goes in a column `spread`." if "±" in text else ""
        raise ValueError(f"the {column} {quoted(text)} is not a number.{advice}")
    plain = number.plain.removeprefix("+")
    if "." in plain and "," in plain:  # the first of the two groups thousands
        plain = plain.replace(min(".,", key=plain.index), "")
    elif ("." if decimal_comma else ",") in plain:
        raise ValueError(
            f"the {column} {quoted(text)} can be read in two ways. Write it with no mark between "
            "thousands, and use one decimal mark throughout."
        )
    plain = plain.replace(",", ".")
    if not math.isfinite(float(plain)) or abs(decimals(plain)) > 300:
        raise ValueError(f"the {column} {quoted(text)} is out of range.")
    return f"{Decimal(plain).scaleb(-2):f}" if number.unit else plain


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
        printed=_number(cells["value"], "value", decimal_comma),
        spread=spread and _number(spread, "spread", decimal_comma).lstrip("-"),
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


def _column_texts(path: Path, table: RawTable, header: list[str]) -> list[list[str]]:
    """Return each column's cells as text. A figure stored as a number gets the digits that it shows."""
    columns = [column.cells.tolist() for column in table.columns]
    figures = [header.index(name) for name in _FIGURES if name in header]
    if any(
        not isinstance(cell, str) and not math.isnan(cell) for place in figures for cell in columns[place]
    ):
        if not is_xlsx(content := path.read_bytes()):
            raise ConfigError(
                f"{table.source}: this kind of file does not tell 0.080 from 0.08, and a verdict depends on "
                "the digits. Save it as xlsx or CSV."
            )
        shown = read_content(with_numbers_as_shown(content), table.source, TableSpec(header=True))
        for place in figures:
            columns[place] = shown.columns[place].cells.tolist()
    return [list(map(_text, cells)) for cells in columns]


def read_rows(path: Path) -> list[PublishedRow]:
    table = read_file(path, TableSpec(header=True))
    for warning in table.warnings:
        logger.warning("%s", warning)
    header = _header(table.names, table.source)
    if table.main_rows > MAX_ROWS:
        raise ConfigError(f"{table.source}: {table.main_rows:,} values pass the limit of {MAX_ROWS:,}.")
    lines = zip(*_column_texts(path, table, header), strict=True)
    cells = [dict(zip(header, line, strict=True)) for line in lines]
    decimal_comma = table.separator == ";" and not any("." in row["value"] for row in cells)
    decimal_comma |= _has_decimal_comma(row.get(name, "") for row in cells for name in _FIGURES)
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
