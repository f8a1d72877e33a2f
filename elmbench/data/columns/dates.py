"""Dates as people write them, read by pandas as days since 1970."""

import warnings

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Vector
from elmbench.data.columns.numbers import Values
from elmbench.data.raw import RawColumn, RawTable
from elmbench.data.wording import counted, setting
from elmbench.errors import DataError

DAY_FIRST, MONTH_FIRST = "day first", "month first"
_EPOCH, _DAY = np.datetime64("1970-01-01"), np.timedelta64(1, "D")
_TWO_NUMBERS = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)(?!\d)"
_ZONE = r"(?i)^(.*:\d\d(?:[.,]\d+)?(?: ?[ap]m)?) ?(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)$"
_NAMED_ZONE = r"(?<=[\dM]) (?!GMT)[A-Z]{2,4}T$"  # such names are ambiguous, so only the clock is read
_DATE_AND_CLOCK = r"^(.*?),?[T ]+(\d\d?:\d\d.*)$"
_END_OF_DAY = r"(?<=[T ])24(?=:00(?::00)?$)"
_HAS_DATE = r"(?i)\d[-/.]\d+[-/.]\d|\d{4}|[a-z]{3}[-. ]"
_WEEK = r"(?i)^(\d{4})[- ]?W(\d\d?)(?:-?([1-7]))?$"
# Months and quarters, and how pandas wants them written.
_PERIODS = {
    r"(?i)^([a-z]{3,9})[- ](\d\d)$": r"1 \1 \2",
    r"(?i)^(\d{4})[- ]?M(\d\d?)$": r"\1-\2",
    r"(?i)^Q([1-4])[- /]?(\d{4})$": r"\2Q\1",
    r"(?i)^(\d{4})[- /]Q([1-4])$": r"\1Q\2",
}
_IN_DIGITS = {"%Y%m": r"\d\d", "%Y%m%d": r"\d{4}", "%Y.%m": r"\.\d\d?"}  # what follows the year
_FIRST_SHORT_YEAR = 1940


class UnreadDatesError(DataError):
    """Some cells of a column are not dates. It carries their rows, and the dates of the others."""

    def __init__(self, fault: str, name: str, rows: Indices, dates: Values) -> None:
        super().__init__(fault, name, rows, dates)
        self.fault, self.name, self.rows, self.dates = fault, name, rows, dates

    def __str__(self) -> str:
        return f"{self.fault} Correct it, or leave the column out with {setting('drop', self.name)}."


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
    """Return the format in which all of these numbers are dates, as 202401, 20240131 and 2024.01 are."""
    texts = pd.Series(np.unique(numbers[~np.isnan(numbers)])).map("{:.15g}".format)
    for style, rest in _IN_DIGITS.items():
        if texts.str.fullmatch(rf"(19|20)\d\d{rest}").all() and not np.isnan(_by_format(texts, style)).any():
            return style
    return None


def _by_format(texts: pd.Series, style: str) -> Vector:
    """Read the texts that have this format. A time of day may follow a format that has none."""
    style = style.replace("%z", "").strip()
    if style == "%Y.%m" and texts.str.contains(r"\.0").any():  # saved as a number, October has lost its 0
        texts = texts.str.ljust(7, "0")
    days = _parsed(texts, format=style)
    if (others := np.isnan(days)).any():
        parts = texts[others].str.extract(_DATE_AND_CLOCK).fillna("")
        dates = as_moments(_parsed(parts[0], format=style)).strftime("%Y-%m-%d ")
        days[others] = _parsed(parts[1].radd(dates.fillna("no date ").tolist()), format="mixed")
    return days


def _by_any_format(texts: pd.Series, day_first: bool) -> Vector:
    for pattern, written in _PERIODS.items():
        texts = texts.str.replace(pattern, written, regex=True)
    is_year_first, days = texts.str.match(r"\d{4}", na=False).to_numpy(bool), np.full(len(texts), np.nan)
    days[is_year_first] = _parsed(texts[is_year_first], format="mixed")
    days[~is_year_first] = _parsed(texts[~is_year_first], format="mixed", dayfirst=day_first)
    weeks = texts.str.extract(_WEEK).fillna({2: "1"})
    if (is_week := weeks[0].notna().to_numpy()).any():
        days[is_week] = _parsed(weeks[is_week].agg(" ".join, axis="columns"), format="%G %V %u")
    return days


def _are_clock_times(texts: pd.Series) -> bool:
    """Tell whether all the texts could be times such as 13.45.00, and some of them cannot be dates."""
    if not texts.str.fullmatch(r"([01]?\d|2[0-3])(\.[0-5]\d){2}").all():
        return False
    lesser = texts.str.split(".", expand=True)[[0, 1]].astype(int).min(axis="columns")
    return not lesser.between(1, 12).all()


def _refuse_year_first(table: RawTable, column: RawColumn, texts: pd.Series) -> None:
    """Raise DataError for dates such as 23-01-31, if they lie closer together with the year first."""
    parts = texts.str.extract(_TWO_NUMBERS)
    if parts[0].isna().any() or (parts[0].str.len() != 2).any() or (parts[3].str.len() != 2).any():
        return
    year_first, day_first = (parts[1].iloc[0].join(one) for one in (("%y", "%m", "%d"), ("%d", "%m", "%y")))
    spans = [np.ptp(_in_one_century(_by_format(texts, style))) for style in (year_first, day_first)]
    if spans[0] < np.nan_to_num(spans[1], nan=np.inf):
        raise DataError(
            f"{table.cell(column, texts.index[0])} could have its year first or last. "
            f"Set {setting('date_format', year_first)} or {setting('date_format', day_first)}."
        )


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
    if usual or (first == second).all():
        return usual
    row = parts.index[first != second][0]
    mark, year = parts.at[row, 1], "%Y" if len(parts.at[row, 3]) == 4 else "%y"
    day_first, month_first = (
        setting("date_format", mark.join([*two, year])) for two in (("%d", "%m"), ("%m", "%d"))
    )
    raise DataError(
        f"{table.cell(column, row)} could have its day or its month first, and no other cell tells which. "
        f"Set {day_first} or {month_first}."
    )


def _in_one_century(days: Vector) -> Vector:
    """Put dates whose years had two digits between 1940 and 2039, or earlier if they run on from 39 to 40.

    The parsers' own rules differ, and one of them moves with today's date.
    """
    moments, first = as_moments(days), _FIRST_SHORT_YEAR
    years = np.unique((moments.year.dropna().to_numpy(int) - first) % 100) + first
    if len(years) > 2 and years[-1] - years[0] == 99:
        first = years[np.diff(years).argmax() + 1] - 100
    for century in np.unique(centuries := (moments.year - first) // 100):
        if century and not np.isnan(century):
            moved = moments - pd.DateOffset(years=100 * int(century))
            days = np.where(centuries == century, (moved.to_numpy() - _EPOCH) / _DAY, days)
    return days


def _local_days(
    table: RawTable, column: RawColumn, texts: pd.Series, style: str | None
) -> tuple[Vector, str | None] | None:
    """Read different texts without zones. Also return the format or the order that they have."""
    if style and "%" in style and not np.isnan(days := _by_format(texts, style)).all():
        # The format is obeyed. Only a date that starts with its whole year can mean nothing else.
        others = np.isnan(days) & texts.str.match(r"\d{4}[-/]\d\d?[-/]").to_numpy(bool)
        days[others] = _parsed(texts[others], format="mixed")
        return days, style
    if not (is_dated := texts.str.contains(_HAS_DATE)).any() or _are_clock_times(texts):
        return None
    if style is None:
        _refuse_year_first(table, column, texts)
    elif "%" in style:  # no cell has the format, which may be that of another column or file
        has_order = "%d" in style and "%m" in style
        style = (DAY_FIRST if style.index("%d") < style.index("%m") else MONTH_FIRST) if has_order else None
    style = _day_order(table, column, texts, style)
    return _by_any_format(texts.where(is_dated), style == DAY_FIRST), style


def read_dates(table: RawTable, column: RawColumn, texts: pd.Series, style: str | None) -> Values | None:
    """Read a column of dates, as the clocks showed them. None if it holds only times of day or durations.

    Args:
        table: The file, for messages.
        column: The column, for messages.
        texts: Its filled cells, indexed by row.
        style: A format as for `strptime`, or the order that the training file had, if either is known.
    """
    codes, different = pd.factorize(texts)[0], texts.drop_duplicates()
    zones = different.str.extract(_ZONE)
    local = zones[0].fillna(different).str.replace(_NAMED_ZONE, "", regex=True)
    ends_day = local.str.contains(_END_OF_DAY).to_numpy(bool)
    if (found := _local_days(table, column, local.str.replace(_END_OF_DAY, "00", regex=True), style)) is None:
        return None
    days, style = found
    is_short = ~local.str.contains(r"\d{4}").to_numpy(bool) | ("%y" in (style or ""))
    days[is_short] = _in_one_century(days[is_short])
    numbers, offsets = np.full(len(column.cells), np.nan), None
    numbers[texts.index] = (days + ends_day)[codes]
    if zones[0].notna().any():
        hours = zones[2].astype(float).fillna(0) + zones[3].astype(float).fillna(0) / 60
        offsets = np.full(len(column.cells), np.nan)
        offsets[texts.index] = hours.where(zones[1] != "-", -hours).to_numpy()[codes] / 24
    dates = Values(numbers, unit="dates", offsets=offsets, style=style)
    if len(wrong := texts.index[np.isnan(days)[codes]].to_numpy()):
        form = f" of the form {style}" if "%" in (style or "") else ""
        others = f" ({counted(len(wrong) - 1, 'more cell')} like it)" if len(wrong) > 1 else ""
        fault = f"{table.cell(column, wrong[0])} is not a date{form}{others}."
        raise UnreadDatesError(fault, column.name, wrong, dates)
    return dates
