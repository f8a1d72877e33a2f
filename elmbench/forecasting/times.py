"""Each row's time, from one column or from several."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.dates import UnreadDatesError, digits_format
from elmbench.data.columns.notation import mostly_numbers
from elmbench.data.columns.numbers import Values
from elmbench.data.dataset import Timeline
from elmbench.data.raw import RawColumn, RawTable, folded, label, mapped
from elmbench.data.spec import TableSpec
from elmbench.data.wording import setting

_PARTS = ("year", "quarter", "month", "week", "day", "date", "time", "hour", "minute")
_OTHER_NAMES = {"yyyy": "year", "yr": "year", "qtr": "quarter", "mon": "month", "mm": "month", "hr": "hour"}
_UNIX_SECONDS = (6e8, 4.2e9)  # from 1989 to 2103


@dataclass(frozen=True)
class Times:
    time: Timeline
    """Each row's time, which is NaN where it has none."""
    style: str | None
    """The dates' format or order, for another file to follow."""
    error: UnreadDatesError | None
    """It names the rows whose cells are not dates, if there are any."""


def _part(name: str) -> str | None:
    """Return the part of a time that a column of this name holds, if the name tells."""
    word = _OTHER_NAMES.get(folded(name), folded(name))
    return word if word in _PARTS else None


def named_parts(table: RawTable) -> list[int]:
    """Return the columns that are named as parts of a time, the largest part first."""
    parts = {part: at for at, name in enumerate(table.names) if (part := _part(name))}
    return [parts[part] for part in _PARTS if part in parts]


def _from_unix(numbers: Vector) -> Vector | None:
    """Return days since 1970, if all the numbers are Unix times in seconds, or in thousandths of those."""
    for unit in (1, 1e3, 1e6, 1e9):
        if _UNIX_SECONDS[0] < np.nanmin(numbers) / unit and np.nanmax(numbers) / unit < _UNIX_SECONDS[1]:
            return np.round(numbers / unit, 3) / 86_400
    return None


def _numbers_or_dates(table: RawTable, spec: TableSpec, position: int, style: str | None) -> Values:
    reader, name = ColumnReader(table, spec), table.names[position]
    if reader.holds_dates(position):
        if (dates := reader.dates(position, style)) is None:
            raise table.error(
                f"{name!r} holds times of day alone. Name the dates first, with another --time."
            )
        return dates
    if not mostly_numbers(table.columns[position].cells):
        raise table.error(
            f"the time {name!r} holds neither dates nor numbers. If it holds dates, say how they are "
            f"written, as in {setting('date_format', '%d.%m.%Y')}."
        )
    values = reader.quantity(position, dates=False, units=False)
    if spec.numeric is not None or values.gaps.all():
        return values
    if digits := digits_format(values.numbers):
        raise table.error(
            f"the time {name!r} looks like dates in digits. If it is, set {setting('date_format', digits)}, "
            f"and if not, {setting('numeric', name)}."
        )
    return values if (days := _from_unix(values.numbers)) is None else Values(days, unit="dates")


def _joined(table: RawTable, positions: list[int]) -> tuple[RawColumn, list[int]]:
    """Write a year and its month, day and so on, or a date and its time of day, as one column of text.

    Also return the columns that hold hours and minutes as numbers, which are left for the caller to add.
    """
    texts = [pd.Series(mapped(table.columns[at].cells, label, object), dtype=object) for at in positions]
    joined, rest = texts[0], list(zip(positions[1:], texts[1:], strict=True))
    if joined.iloc[0].isdecimal() and len(joined.iloc[0]) == 4:
        part, second = _part(table.names[rest[0][0]]), rest.pop(0)[1]
        mark = {"quarter": "Q", "week": "W"}.get(part or "", "")
        if second.iloc[0].isdecimal():
            second = mark + (second if mark == "Q" else second.str.zfill(2))
        has_day = bool(rest) and not second.iloc[0].startswith("Q")
        if has_day and second.iloc[0].isalpha():
            joined = rest.pop(0)[1] + " " + second + " " + joined
        else:
            joined = joined + "-" + second + ("-" + rest.pop(0)[1] if has_day else "")
    if rest and ":" in rest[0][1].iloc[0]:
        joined = joined.str.replace(r"[T ]00:00(:00)?$", "", regex=True) + " " + rest.pop(0)[1]
    is_whole = np.all([text != "" for text in texts], axis=0)
    name = " and ".join(table.names[at] for at in positions)
    return RawColumn(name, np.where(is_whole, joined, "").astype(object), "date"), [at for at, _ in rest]


def read_times(table: RawTable, spec: TableSpec, positions: list[int], style: str | None = None) -> Times:
    """Read the time from these columns. Several go by their names, or else from large to small."""
    if set(positions) <= set(parts := named_parts(table)):
        positions = sorted(positions, key=parts.index)
    name, clock, error = table.names[positions[0]], list[int](), None
    try:
        if len(positions) == 1:
            values = _numbers_or_dates(table, spec, positions[0], style)
        else:
            column, clock = _joined(table, positions)
            keys = TableSpec(date_format=spec.date_format, missing_marks=spec.missing_marks)
            name, values = column.name, _numbers_or_dates(replace(table, columns=[column]), keys, 0, style)
    except UnreadDatesError as unread:
        values, error = unread.dates, unread
    days = values.numbers
    for at, in_a_day in zip(clock, (24, 24 * 60, 24 * 3600), strict=False):
        days = days + ColumnReader(table, spec).quantity(at, dates=False, units=False).numbers / in_a_day
    time = Timeline(name, days, values.unit == "dates", values.offsets)
    return Times(time, values.style, error)
