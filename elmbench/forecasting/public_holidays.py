"""`--holidays`: a country's public holidays as known inputs."""

from collections import Counter
from functools import cache

import holidays
import numpy as np

from elmbench.arrays import Matrix
from elmbench.data.assemble.spacing import Spacing
from elmbench.errors import ConfigError, suggest
from elmbench.forecasting.panel import Panel

_MOST_NAMES = 20


def _calendar(code: str) -> holidays.HolidayBase:
    """Return the holidays of a country, such as DE, or of a part of it, such as DE-BY."""
    country, _, part = code.upper().partition("-")
    if country not in (countries := holidays.list_supported_countries()):
        raise ConfigError(
            f"--holidays {code}: give a country's ISO code, such as US or DE. {suggest(country, countries)}"
        )
    if part and part not in countries[country]:
        raise ConfigError(
            f"--holidays {code}: {country} has no such part. {suggest(part, countries[country])}"
        )
    return holidays.country_holidays(country, subdiv=part or None)


def _flags(calendar: holidays.HolidayBase, spacing: Spacing, steps: int) -> Matrix:
    """Count each step's holidays, its days before and after one, and its holidays of each name."""
    starts = np.floor(spacing.at(np.arange(steps + 1)).local + 1e-9).astype(int)
    is_daily = np.median(np.diff(starts)) <= 1
    stops = starts[:-1] + 1 if is_daily else starts[1:]
    dates = np.arange(starts[0] - 1, starts[-1] + 2).astype("datetime64[D]").tolist()
    names = np.array([calendar.get(date, "") for date in dates])
    commonest = [name for name, _ in Counter(names[names != ""]).most_common(_MOST_NAMES)]
    any_holiday = names != ""
    beside = [np.roll(any_holiday, shift) & ~any_holiday for shift in (-1, 1) if is_daily]
    by_day = np.column_stack([any_holiday, *beside, *(names == name for name in commonest)])
    so_far = np.r_[np.zeros((1, by_day.shape[1])), by_day.cumsum(axis=0)]
    return so_far[stops - starts[0] + 1] - so_far[starts[:-1] - starts[0] + 1]


def give_holidays(panel: Panel, code: str, ahead: int) -> None:
    """Add the holidays to each series' `inputs`. A step of over a day is taken to start at its time."""
    if not panel.found.time.are_dates:
        raise panel.table.error(f"--holidays needs dates, and {panel.found.time.name!r} holds numbers.")
    calendar = _calendar(code)
    flags = cache(lambda spacing: _flags(calendar, spacing, spacing.steps[-1] + ahead + 1))
    for series in panel.series:
        own = flags(series.spacing)[series.first :][: len(series.values) + ahead]
        series.inputs = own if series.inputs is None else np.c_[series.inputs, own]
