"""The even steps that a series' times lie on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.data.dataset import Dataset, Timeline
from elmbench.data.dates import as_moments
from elmbench.errors import DataError

_JITTER = 0.1  # of a step: a logger may be this early or late
_FEWEST_WORKING_DAYS = 10


@dataclass(frozen=True)
class Spacing:
    unit: Literal["number", "day", "working day", "month", "month end"]
    step: float
    """In that unit."""

    @property
    def season(self) -> int:
        """The steps to a day, a week or a year, whichever is the shortest that holds several. Otherwise 1."""
        cycles = {"number": (), "day": (1, 7, 365.25), "working day": (5,)}.get(self.unit, (12,))
        steps = (cycle / self.step for cycle in cycles)
        return next((round(count) for count in steps if count > 1.5), 1)

    def after(self, last: float, count: int) -> Vector:
        """Return the `count` times that follow `last`."""
        steps = self.step * np.arange(1, count + 1)
        if self.unit in ("number", "day"):
            return last + steps
        day, clock = np.datetime64(int(last // 1), "D"), last % 1
        if self.unit == "working day":
            return np.busday_offset(day, steps.astype(int)).astype(float) + clock
        months = day.astype("datetime64[M]") + steps.astype(int)
        ends = (months + 1).astype("datetime64[D]") - 1
        days = months.astype("datetime64[D]") + (day - day.astype("datetime64[M]").astype("datetime64[D]"))
        return (ends if self.unit == "month end" else np.minimum(days, ends)).astype(float) + clock


def _in_units(time: Timeline) -> tuple[Literal["number", "day", "working day", "month", "month end"], Vector]:
    if not time.are_dates:
        return "number", time.instants
    usual, moments = np.median(np.diff(time.local)), as_moments(time.local)
    if usual >= 28 and (moments.is_month_end.all() or np.ptp(moments.day) <= 3):
        unit: Literal["month", "month end"] = "month end" if moments.is_month_end.all() else "month"
        return unit, np.asarray(12.0 * moments.year + moments.month)
    if round(usual, 3) == 1 and len(moments) >= _FEWEST_WORKING_DAYS and (moments.day_of_week < 5).all():
        return "working day", np.busday_count(np.datetime64(0, "D"), moments.to_numpy("datetime64[D]")) * 1.0
    # A day is a day by the local clock, even when the clocks change.
    return "day", time.local if usual >= 1 else time.instants


def steps_of(dataset: Dataset, time: Timeline) -> tuple[Spacing, Indices]:
    """Find the spacing of rows that are in time order, and how many steps each lies after the first."""
    unit, values = _in_units(time)
    gaps = np.diff(values)
    if (twice := np.flatnonzero(gaps == 0)).size:
        raise DataError(
            f"{dataset.place(twice[0] + 1)}: {time.name!r} is {time.text(twice[0] + 1)}, as it is at "
            f"{dataset.place(twice[0])}. Lags need one row for each time. "
            "Remove one, or if the clocks went back, "
            "give the times their zone, as in 02:30+01:00."
        )
    # Most gaps are one step. Their mean is the step, whatever a logger's jitter or rounding did to each.
    lower_middle = np.sort(gaps)[(len(gaps) - 1) // 2]
    step = float(gaps[np.abs(gaps / lower_middle - 1) < 2 * _JITTER].mean())
    if unit == "day" and step * 86_400 >= 1:
        step = round(step * 86_400) / 86_400
    counts = np.round(gaps / step)
    if (uneven := np.flatnonzero((np.abs(gaps / step - counts) > 2 * _JITTER) | (counts == 0))).size:
        row = uneven[0] + 1
        raise DataError(
            f"{dataset.place(row)}: {time.name!r} is {time.text(row)}, "
            f"which is {gaps[row - 1] / step:.2g} steps "
            f"after {time.text(row - 1)}. Lags need evenly spaced times: correct it, or resample the series."
        )
    return Spacing(unit, step), np.r_[0, counts.cumsum()].astype(np.intp)
