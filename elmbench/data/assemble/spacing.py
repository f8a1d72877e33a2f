"""The even steps that a series' times lie on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import mode

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.data.columns.dates import as_moments
from elmbench.data.dataset import Timeline
from elmbench.errors import DataError

_JITTER = 0.1  # of a step: a logger may be this early or late
_FEWEST_FOR_A_RULE = 10  # times: with fewer, a weekend may be absent by chance
_SECONDS = 86_400  # in a day
_CYCLES = (1, 7, 365.25)  # in days
_HOUR = 1.001 / 24  # in days, with room for rounding


class UnevenTimesError(DataError):
    """A series' times do not lie on even steps."""


@dataclass(frozen=True)
class Scale:
    """A way to count time, in which a series is evenly spaced."""

    positions: Vector
    cycles: tuple[float, ...] = ()
    """The lengths of a day, a week or a year, shortest first."""
    to_times: Callable[[Vector], Vector] | None = None
    """From positions to local times. None where they differ only by a zone's offset."""


@dataclass(frozen=True, eq=False)
class Spacing:
    """Some times, and the even steps that they lie on."""

    time: Timeline
    steps: Indices
    """How many steps each time lies after the first."""
    scale: Scale
    step: float

    @property
    def cycles(self) -> list[int]:
        """The steps to a day, a week and a year, of those that hold several."""
        return [round(cycle / self.step) for cycle in self.scale.cycles if cycle / self.step > 1.5]

    @property
    def season(self) -> int:
        return next(iter(self.cycles), 1)

    def long_cycle(self, season: int) -> int:
        """Return the steps to the next longer cycle than this season, in whole seasons, or 0."""
        return next((cycle // season * season for cycle in self.cycles if cycle >= 2 * season > 2), 0)

    def at(self, steps: Indices) -> Timeline:
        """Return the times of any steps from 0 on. An absent one goes on from the last time before it."""
        before = np.searchsorted(self.steps, steps, side="right") - 1
        known, beyond = self.time.taken(before), self.step * (steps - self.steps[before])
        if self.scale.to_times is None:
            return replace(known, local=known.local + beyond)
        made = self.scale.to_times(self.scale.positions[before] + beyond)
        return replace(known, local=np.where(beyond > 0, made, known.local))


def _by_months(local: Vector, usual_gap: float) -> Scale | None:
    """Count in months, for times on one day of the month or on two. A weekend may move them a little."""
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
    """Count in opening times, for times that keep to some days of the week or some hours of the day."""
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


def _evenness(times: Vector) -> float:
    """Return the share of the gaps that have the commonest length, to the second."""
    return np.unique(np.round(np.diff(times) * _SECONDS), return_counts=True)[1].max() / (len(times) - 1)


def _by_calendar(local: Vector, usual_gap: float) -> Scale | None:
    return _by_months(local, usual_gap) or _by_timetable(local, usual_gap)


def _by_whole_days(local: Vector, usual_gap: float) -> Scale | None:
    """Count in whole days, for dates that were written in UTC, where a change of the clocks moves them."""
    shift = local[-1] - round(local[-1])
    days = np.round(local - shift)
    moves = np.unique(np.round(np.abs(local - shift - days) * _SECONDS))
    if usual_gap < 1 - _HOUR or moves.tolist() != [0, 3600]:
        return None
    scale = _by_calendar(days, float(np.median(np.diff(days)))) or Scale(days, _CYCLES)
    to_days = scale.to_times or np.asarray
    return replace(scale, to_times=lambda positions: to_days(positions) + shift)


def _scale(time: Timeline) -> Scale:
    if not time.are_dates:
        return Scale(time.instants)
    usual_gap = float(np.median(np.diff(time.local)))
    # A day is a day by the local clock, even when the clocks change. Shorter steps may keep to either clock.
    is_local = usual_gap >= 1 or _evenness(time.local) > _evenness(time.instants)
    plain = Scale(time.local if is_local else time.instants, _CYCLES)
    return _by_whole_days(time.local, usual_gap) or _by_calendar(time.local, usual_gap) or plain


def _step(gaps: Vector, are_dates: bool, is_sparse: bool) -> float:
    """Return the length of a step, from the gaps that are about one step long."""
    usual = gaps.min() if is_sparse else np.sort(gaps)[(len(gaps) - 1) // 2]
    single = gaps[np.abs(gaps / usual - 1) < 2 * _JITTER]
    # The mean undoes a logger's jitter and rounding. Where nearly all gaps agree, the others are exceptions.
    is_exact = are_dates and np.mean(np.isclose(single, np.median(single))) > 0.8
    step = float(np.median(single) if is_exact else single.mean())
    return round(step * _SECONDS) / _SECONDS if are_dates and step * _SECONDS >= 1 else step


def spacing_of(time: Timeline, place: Callable[[int], str], is_sparse: bool = False) -> Spacing:
    """Find the even steps that two or more times lie on, or raise UnevenTimesError.

    Args:
        time: The times, in order.
        place: Names the file and line of a time, for messages.
        is_sparse: Whether most steps may be absent. The shortest gap is then a step, and not the usual one.
    """
    scale = _scale(time)
    gaps = np.diff(scale.positions)
    if (twice := np.flatnonzero(gaps <= 0)).size:
        raise UnevenTimesError(
            f"{place(twice[0] + 1)}: {time.name!r} is {time.text(twice[0] + 1)}, as it is at "
            f"{place(twice[0])}. A series has one row for each time, so remove one. "
            "If the clocks went back, give the times their zone, as in 02:30+01:00."
        )
    step = _step(gaps, time.are_dates, is_sparse)
    counts = np.round(gaps / step)
    if (uneven := np.flatnonzero((np.abs(gaps / step - counts) > 2 * _JITTER) | (counts == 0))).size:
        row = uneven[0] + 1
        raise UnevenTimesError(
            f"{place(row)}: {time.name!r} is {time.text(row)}, which is {gaps[row - 1] / step:.2g} steps "
            f"after {time.text(row - 1)}. A series needs evenly spaced times."
        )
    return Spacing(time, np.r_[0, counts.cumsum()].astype(np.intp), scale, step)
