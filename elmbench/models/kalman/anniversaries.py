"""Leaps of a daily series that come back on the same date each year, as on the day before Christmas."""

import numpy as np

from elmbench.arrays import Indices, Vector

_LEAP = 6.0  # times the mean size of the one-step errors


def expected_leaps(days: Vector, errors: Vector, learnt: int, origins: Indices, targets: Indices) -> Vector:
    """Return what to add to each forecast: the mean leap on its date, if the last two years both had one.

    Args:
        days: The time of each step, up to the last target.
        errors: The filters' one-step errors. A leap is clipped in the state, so all of it shows here.
        learnt: How many of the first errors say what size is usual.
        origins: The last step that each forecast may use.
        targets: The step that it is for.
    """
    found = np.zeros(len(targets))
    leaps = np.where(np.abs(errors) > _LEAP * np.abs(errors[:learnt]).mean(), errors, 0)
    dates = (days + 1e-9).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    of_year = 31 * (months.astype(int) % 12) + (dates - months).astype(int)
    leap_dates, counts = np.unique(of_year[np.flatnonzero(leaps)], return_counts=True)
    for date in leap_dates[counts > 1]:
        steps, rows = np.flatnonzero(of_year[: len(errors)] == date), np.flatnonzero(of_year[targets] == date)
        sizes, seen = np.r_[0, 0, leaps[steps]], np.searchsorted(steps, origins[rows], side="right")
        found[rows] = (sizes[seen] * sizes[seen + 1] > 0) * (sizes[seen] + sizes[seen + 1]) / 2
    return found
