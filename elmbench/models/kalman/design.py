"""Which of a filter's states add up to the value at each step: those of its season, calendar and inputs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.kalman.filters import AR, CORE, LEVEL, Effect
from elmbench.models.kalman.history import History

_LONGEST_SEASON, _SEASON_KNOTS = 60, 48  # a longer season is a line through so many points
_YEAR_KNOTS = _WEEKEND_KNOTS = 12
_YEAR, _SATURDAY = 365.25, 2  # 3 January 1970 was a Saturday


class Term(NamedTuple):
    """An effect, with a row for each step: which of its states count then, and by how much."""

    effect: Effect
    places: Indices
    loads: Matrix


def _chosen(effect: Effect, places: Indices) -> Term:
    return Term(effect, places[:, None], np.ones((len(places), 1)))


def _interpolated(effect: Effect, shares: Vector) -> Term:
    """Give each step the two knots of a cycle that it lies between. `shares` are positions in the cycle."""
    before, beyond = np.divmod(shares * effect.size, 1)
    return Term(effect, np.c_[before, before + 1].astype(np.intp) % effect.size, np.c_[1 - beyond, beyond])


def _days_of_month(days: Vector) -> Indices:
    """Count from 0. A month's first step is 0 and its last 30, so that working days have ends too."""
    dates = days.astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    places, is_new = (dates - months).astype(np.intp), months[1:] != months[:-1]
    places[:-1][is_new], places[1:][is_new] = 30, 0
    places[-1] = 30 if dates[-1] + 1 == months[-1] + 1 else places[-1]
    return places


def days_a_step(history: History) -> float:
    """Return the usual length of a step in days, which is infinite if the times are not dates."""
    return np.inf if history.days is None else float(np.median(np.diff(history.days[:20])))


def _calendar_terms(history: History, season: int, steps: int) -> Iterator[Term]:
    """Yield the cycles beside the season that the series is fine enough and long enough to show."""
    assert history.days is not None
    days, step = history.days[:steps] + 1e-9, days_a_step(history)
    span, weekdays = days[len(history.training) - 1] - days[0], (days.astype(np.intp) - _SATURDAY) % 7
    if span > 8 and step < 0.9:
        weekend = _interpolated(Effect("weekend", _WEEKEND_KNOTS), days % 1)
        yield weekend._replace(loads=weekend.loads * (weekdays < 2)[:, None])
    if span > 8 and (step < 0.9 or not 5 <= season <= 7):
        yield _chosen(Effect("weekday", 7), weekdays)
    if span > 3 * 28 and step >= 0.9:
        yield _chosen(Effect("day of month", 31), _days_of_month(days))
    if span > 1.1 * _YEAR:
        yield _interpolated(Effect("year", _YEAR_KNOTS), days / _YEAR % 1)


def _input_term(history: History, steps: int) -> Iterator[Term]:
    """Yield the inputs that vary, as changes from their median, scaled so that a usual change is 1."""
    assert history.inputs is not None
    known = history.inputs[: len(history.training)]
    if (varies := np.ptp(known, axis=0) > 0).any():
        usual = np.quantile(known[:, varies], 0.5, axis=0, method="lower")
        changes = known[:, varies] - usual
        units = np.sqrt(np.sum(changes**2, axis=0) / np.count_nonzero(changes, axis=0))
        loads = (history.inputs[:steps, varies] - usual) / units
        yield Term(Effect("inputs", len(units)), np.tile(np.arange(len(units)), (steps, 1)), loads)


def has_calendar(history: History) -> bool:
    """Whether a step is a day or less, so that the dates themselves may matter."""
    return history.days is not None and history.days[1] - history.days[0] < 4.5 and days_a_step(history) < 1.1


def design(history: History, season: int, steps: int) -> tuple[tuple[Effect, ...], Indices, Matrix]:
    """Return a series' effects and, for each of so many steps, the states that count and their loads."""
    terms, phases = [], np.arange(steps) % season
    if season > _LONGEST_SEASON:
        terms.append(_interpolated(Effect("season", _SEASON_KNOTS), phases / season))
    elif season > 1:
        terms.append(_chosen(Effect("season", season), phases))
    if has_calendar(history):
        terms += _calendar_terms(history, season, steps)
    if history.inputs is not None:
        terms += _input_term(history, steps)
    firsts = CORE + np.cumsum([0, *(term.effect.size for term in terms)])
    places = [
        np.tile([LEVEL, AR], (steps, 1)),
        *(first + one.places for first, one in zip(firsts, terms, strict=False)),
    ]
    loads = [np.ones((steps, 2)), *(term.loads for term in terms)]
    return tuple(term.effect for term in terms), np.hstack(places), np.hstack(loads)
