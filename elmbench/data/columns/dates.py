"""Dates as people write them, read by pandas as days since 1970."""

import warnings

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.columns.numbers import Values
from elmbench.data.raw import RawColumn, RawTable
from elmbench.data.wording import counted, setting
from elmbench.errors import DataError

DAY_FIRST, MONTH_FIRST = "day first", "month first"
_EPOCH, _DAY = np.datetime64("1970-01-01"), np.timedelta64(1, "D")
_TWO_NUMBERS = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)(?!\d)"
_ZONE = r"(?i)^(.*:\d\d(?:[.,]\d+)?(?: ?[ap]m)?) ?(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)$"
_HAS_DATE = r"(?i)\d[-/.]\d+[-/.]\d|\d{4}|[a-z]{3}[-. ]"
_MONTH_AND_YEAR = r"(?i)^([a-z]{3,9})[- ](\d\d)$"
_NAMED_ZONE = r"(?<=[\dM]) (?!GMT)[A-Z]{2,4}T$"  # such names are ambiguous, so only the clock is read
_QUARTER_FIRST, _WEEK = r"(?i)^Q([1-4])[- /]?(\d{4})$", r"(?i)^\d{4}-?W[0-5]\d$"
_LAST_SHORT_YEAR_ENDS, _CENTURY = (np.datetime64("2040-01-01") - _EPOCH) / _DAY, 36_525  # in days


def as_moments(days: Vector) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.round(days * 86_400_000).astype("datetime64[ms]"))


def iso_texts(days: Vector, offsets: Vector | None = None) -> list[str]:
    """Write local dates as ISO text, with the time of day if any has one, and with their zones' `offsets`."""
    moments = as_moments(days)
    if offsets is None:
        return list(moments.astype(str).str.replace(" ", "T"))
    minutes = np.round(np.nan_to_num(offsets) * 1440).astype(int).tolist()
    zones = (f"{'-' if one < 0 else '+'}{abs(one) // 60:02}:{abs(one) % 60:02}" for one in minutes)
    return [moment.isoformat() + zone for moment, zone in zip(moments, zones, strict=True)]


def _parsed(texts: pd.Series, **how: object) -> Vector:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        moments = pd.to_datetime(texts, errors="coerce", utc=True, **how).dt.tz_localize(None)
    return (moments.to_numpy() - _EPOCH) / _DAY


def digits_format(numbers: Vector) -> str | None:
    """Return the format in which all of these numbers are dates, as 202401 and 20240131 are."""
    texts = pd.Series(np.unique(numbers[~np.isnan(numbers)])).map("{:.15g}".format)
    for style, digits in (("%Y%m", 4), ("%Y%m%d", 6)):
        if (
            texts.str.fullmatch(rf"(19|20)\d{{{digits}}}").all()
            and not np.isnan(_parsed(texts, format=style)).any()
        ):
            return style
    return None


def _by_any_format(texts: pd.Series, day_first: bool) -> Vector:
    texts = texts.str.replace(_MONTH_AND_YEAR, r"1 \1 \2", regex=True)
    texts = texts.str.replace(_QUARTER_FIRST, r"\2Q\1", regex=True)
    is_week, is_year_first = (texts.str.match(one, na=False).to_numpy(bool) for one in (_WEEK, r"\d{4}"))
    days = np.full(len(texts), np.nan)
    days[is_year_first] = _parsed(texts[is_year_first], format="mixed")
    days[~is_year_first] = _parsed(texts[~is_year_first], format="mixed", dayfirst=day_first)
    days[is_week] = _parsed(texts[is_week].str.replace(r"\D+", " ", regex=True) + " 1", format="%G %V %u")
    return days


def _are_clock_times(texts: pd.Series) -> bool:
    """Whether all could be hours, minutes and seconds with points between them, and some cannot be dates."""
    if not texts.str.fullmatch(r"([01]?\d|2[0-3])(\.[0-5]\d){2}").all():
        return False
    lesser = texts.str.split(".", expand=True)[[0, 1]].astype(int).min(axis="columns")
    return not lesser.between(1, 12).all()


def _day_order(table: RawTable, column: RawColumn, texts: pd.Series, usual: str | None) -> str | None:
    """Say whether the day or the month comes first. None if no cell leaves that open."""
    parts = texts.str.extract(_TWO_NUMBERS).dropna()
    first, second = (parts[at].astype(int) for at in (0, 2))
    days, months = parts.index[first > 12], parts.index[second > 12]
    if len(days) and len(months):
        raise DataError(
            f"{table.cell(column, days[0])} has its day first, but {table.place(months[0])} has its month "
            "first. Write all the dates alike."
        )
    if len(days) or len(months):
        return DAY_FIRST if len(days) else MONTH_FIRST
    if usual in (DAY_FIRST, MONTH_FIRST) or (first == second).all():
        return usual if usual in (DAY_FIRST, MONTH_FIRST) else None
    row = parts.index[first != second][0]
    mark, year = parts.at[row, 1], "%Y" if len(parts.at[row, 3]) == 4 else "%y"
    day_first, month_first = (
        setting("date_format", mark.join([*two, year])) for two in (("%d", "%m"), ("%m", "%d"))
    )
    raise DataError(
        f"{table.cell(column, row)} could have its day or its month first, and no other cell tells which. "
        f"Set {day_first} or {month_first}."
    )


def read_dates(table: RawTable, column: RawColumn, texts: pd.Series, style: str | None) -> Values | None:
    """Read a column of dates, as the clocks showed them. None if it holds only times of day or durations.

    Args:
        table: The file, for messages.
        column: The column, for messages.
        texts: Its filled cells, indexed by row.
        style: A format as for `strptime`, or the order that the training file had, if either is known.
    """
    zones = texts.str.extract(_ZONE)
    local = zones[0].fillna(texts).str.replace(_NAMED_ZONE, "", regex=True)
    days = np.full(len(texts), np.nan)
    has_century = local.str.contains(r"\d{4}").to_numpy(bool) & ("%y" not in (style or ""))
    if style and "%" in style:
        days = _parsed(local, format=style.replace("%z", "").strip())
        # A time of day may follow the format's date.
        if np.isnan(days).any() and "%d" in style and "%m" in style:
            style = DAY_FIRST if style.index("%d") < style.index("%m") else MONTH_FIRST
    if np.isnan(days).any():
        if not (is_dated := local.str.contains(_HAS_DATE)).any() or _are_clock_times(local):
            return None
        style = _day_order(table, column, local, style)
        days = _by_any_format(local.where(is_dated), style == DAY_FIRST)
    # The parsers' own rules for a two-digit year differ, and one of them moves with today's date.
    days = days - _CENTURY * (~has_century & (days >= _LAST_SHORT_YEAR_ENDS))
    if len(wrong := texts.index[np.isnan(days)]):
        others = f" ({counted(len(wrong) - 1, 'more cell')} like it)" if len(wrong) > 1 else ""
        raise DataError(
            f"{table.cell(column, wrong[0])} is not a date{others}. Correct it, or leave the column out with "
            f"{setting('drop', column.name)}."
        )
    numbers, offsets = np.full((2, len(column.cells)), np.nan)
    hours = zones[2].astype(float).fillna(0) + zones[3].astype(float).fillna(0) / 60
    numbers[texts.index], offsets[texts.index] = days, hours.where(zones[1] != "-", -hours) / 24
    return Values(numbers, unit="dates", offsets=offsets if zones[0].notna().any() else None, style=style)
