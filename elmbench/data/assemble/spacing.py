"""The even steps that a series' times lie on."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import mode

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.data.columns.dates import as_moments
from elmbench.data.dataset import Dataset, Timeline
from elmbench.errors import DataError

_JITTER = 0.1  # of a step: a logger may be this early or late
_FEWEST_FOR_A_RULE = 10  # times: with fewer, a weekend may be absent by chance
_SECONDS = 86_400  # in a day


@dataclass(frozen=True)
class Scale:
    """A way to count time, in which a series is evenly spaced."""

    positions: Vector
    cycles: tuple[float, ...] = ()
    """The lengths of a day, a week or a year, shortest first."""
    to_times: Callable[[Vector], Vector] | None = None
    """From positions to local times. None where they differ only by a zone's offset."""


@dataclass(frozen=True)
class Spacing:
    scale: Scale
    step: float

    @property
    def season(self) -> int:
        """The steps to a day, a week or a year, whichever is the shortest that holds several. Otherwise 1."""
        steps = (cycle / self.step for cycle in self.scale.cycles)
        return next((round(count) for count in steps if count > 1.5), 1)

    def after(self, last: float, count: int) -> Vector:
        """Return the `count` times that follow the series' last, which is `last`."""
        steps, scale = self.step * np.arange(1, count + 1), self.scale
        return last + steps if scale.to_times is None else scale.to_times(scale.positions[-1] + steps)


def _by_months(local: Vector, usual_gap: float) -> Scale | None:
    """For times on one day of the month, or on two. A weekend may move them to a working day."""
    moments = as_moments(local)
    days = np.where(moments.is_month_end, 31, moments.day)
    if usual_gap >= 28 and np.ptp(moments.day) <= 5:
        marks, ranks = np.array([mode(days)]), np.zeros(len(days), np.intp)
    elif 13 <= usual_gap <= 17 and len(np.unique(days)) == 2 < len(days):
        marks, ranks = np.unique(days, return_inverse=True)
    else:
        return None
    avoids_weekends = len(local) >= _FEWEST_FOR_A_RULE and np.ptp(days) > 0 and moments.day_of_week.max() < 5

    def to_times(positions: Vector) -> Vector:
        counts, places = np.divmod(np.round(positions).astype(int), len(marks))
        months = counts.astype("datetime64[M]")
        ends = (months + 1).astype("datetime64[D]") - 1
        dates = np.minimum(months.astype("datetime64[D]") + (marks[places] - 1), ends)
        if avoids_weekends:
            dates = np.busday_offset(dates, 0, roll="modifiedfollowing")
        return dates.astype(float) + local[-1] % 1

    months = moments.to_numpy().astype("datetime64[M]").astype(float)
    return Scale(len(marks) * months + ranks, (12 * len(marks),), to_times)


def _by_timetable(local: Vector, usual_gap: float) -> Scale | None:
    """For times that keep to some days of the week or some hours of the day, as a shop's do."""
    seconds = np.round(local * _SECONDS).astype(np.int64)
    days, clocks = np.divmod(seconds, _SECONDS)
    weekdays, hours = np.unique(days % 7), np.unique(clocks)
    # A rule must have been kept for long enough, and few rows may share a time of day by chance.
    if np.ptp(days) < 11:
        weekdays = np.arange(7)
    is_whole_day = len(hours) == 1 or len(hours) * usual_gap > 0.999
    is_rule = usual_gap < 6 and len(local) >= max(_FEWEST_FOR_A_RULE, 3 * len(hours))
    has_clock_changes = (np.diff(seconds) <= 0).any()
    if not is_rule or has_clock_changes or (len(weekdays) == 7 and is_whole_day):
        return None
    slots = (_SECONDS * weekdays[:, None] + hours).ravel()
    weeks, within = np.divmod(seconds, 7 * _SECONDS)
    positions = len(slots) * weeks + np.searchsorted(slots, within)
    if np.mean(np.diff(positions) == 1) < 0.8:
        return None

    def to_times(positions: Vector) -> Vector:
        weeks, places = np.divmod(np.round(positions).astype(int), len(slots))
        return 7 * weeks + slots[places] / _SECONDS

    return Scale(positions.astype(float), (len(hours), len(slots)), to_times)


def _scale(time: Timeline) -> Scale:
    if not time.are_dates:
        return Scale(time.instants)
    usual_gap = float(np.median(np.diff(time.local)))
    # A day is a day by the local clock, even when the clocks change.
    plain = Scale(time.local if usual_gap >= 1 else time.instants, (1, 7, 365.25))
    return _by_months(time.local, usual_gap) or _by_timetable(time.local, usual_gap) or plain


def steps_of(dataset: Dataset, time: Timeline) -> tuple[Spacing, Indices]:
    """Find the spacing of rows that are in time order, and how many steps each lies after the first."""
    scale = _scale(time)
    gaps = np.diff(scale.positions)
    if (twice := np.flatnonzero(gaps == 0)).size:
        raise DataError(
            f"{dataset.place(twice[0] + 1)}: {time.name!r} is {time.text(twice[0] + 1)}, as it is at "
            f"{dataset.place(twice[0])}. Lags need one row for each time, so remove one. "
            "If the time of day has a column of its own, join the two. "
            "If the clocks went back, give the times their zone, as in 02:30+01:00."
        )
    # Most gaps are one step. Their mean is the step, whatever a logger's jitter or rounding did to each.
    lower_middle = np.sort(gaps)[(len(gaps) - 1) // 2]
    step = float(gaps[np.abs(gaps / lower_middle - 1) < 2 * _JITTER].mean())
    if time.are_dates and step * _SECONDS >= 1:
        step = round(step * _SECONDS) / _SECONDS
    counts = np.round(gaps / step)
    if (uneven := np.flatnonzero((np.abs(gaps / step - counts) > 2 * _JITTER) | (counts == 0))).size:
        row = uneven[0] + 1
        raise DataError(
            f"{dataset.place(row)}: {time.name!r} is {time.text(row)}, "
            f"which is {gaps[row - 1] / step:.2g} steps "
            f"after {time.text(row - 1)}. Lags need evenly spaced times: correct it, or resample the series."
        )
    return Spacing(scale, step), np.r_[0, counts.cumsum()].astype(np.intp)
