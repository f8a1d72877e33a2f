"""`--every`: combining the rows of each hour, day, week, month, quarter or year."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.columns.dates import as_moments
from elmbench.data.dataset import Timeline
from elmbench.data.raw import RawTable
from elmbench.forecasting.observations import Observations
from elmbench.forecasting.request import Period, Request

_FREQUENCIES = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_PERIODS = 2_000_000
_NOTICEABLE = 0.05  # of a period


def _start_days(periods: pd.PeriodIndex) -> Vector:
    return (periods.to_timestamp().to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def _periods(time: Timeline, every: Period) -> tuple[pd.PeriodIndex, float | None]:
    """Return each time's period. Hours are counted by one clock, whose offset is returned too."""
    offset = time.offsets[-1] if every == "hour" and time.offsets is not None else None
    local = time.local if offset is None else time.instants + offset
    return as_moments(local).to_period(_FREQUENCIES[every]), offset


def period_starts(time: Timeline, every: Period) -> Timeline:
    """Replace each time by the start of its period. A week starts on Monday."""
    periods, offset = _periods(time, every)
    return Timeline(
        time.name, _start_days(periods), True, None if offset is None else np.full(len(periods), offset)
    )


def _incomplete_ends(time: Timeline, positions: Indices, starts: Vector) -> list[int]:
    """Return the first or last period if its rows start later or stop sooner than those of every other."""
    shares = (time.local - starts[positions]) / np.diff(starts)[positions]
    spans = pd.Series(shares).groupby(positions).agg(["min", "max"])
    if len(inner := spans[1:-1]) < 2:
        return []
    is_late = spans["min"].iloc[0] > inner["min"].max() + _NOTICEABLE
    is_early = spans["max"].iloc[-1] < inner["max"].min() - _NOTICEABLE
    return [0] * int(is_late) + [int(positions[-1])] * int(is_early)


def by_period(
    table: RawTable, found: Observations, inputs: Matrix, request: Request
) -> tuple[Observations, Matrix]:
    """Combine each series' values in each period, and average `inputs`, which have a row for each value."""
    assert request.every
    if not found.time.are_dates:
        raise table.error(f"--every needs dates, and {found.time.name!r} holds numbers.")
    periods, offset = _periods(found.time, request.every)
    positions = periods.asi8 - periods.asi8.min()
    if positions.max() > _MOST_PERIODS:
        raise table.error(f"its times span over {_MOST_PERIODS:,} {request.every}s. Give a longer --every.")
    starts = _start_days(pd.period_range(periods.min(), periods.max() + 1))
    time = Timeline(
        found.time.name, starts[:-1], True, None if offset is None else np.full(len(starts) - 1, offset)
    )
    keep = ~np.isnan(found.values)
    if request.sums and len(known := np.unique(found.moments[keep])):
        for end in _incomplete_ends(
            found.time.taken(known), positions[known] - positions[known[0]], starts[positions[known[0]] :]
        ):
            end += positions[known[0]]
            table.warn(
                f"its rows cover only a part of the {request.every} from {time.text(end)}, which is left out."
            )
            keep &= positions[found.moments] != end
    found, inputs = found.taken(keep), inputs[keep]
    moments = positions[found.moments]
    firsts = np.flatnonzero(np.diff(found.series * len(starts) + moments, prepend=-1))
    counts = np.diff(firsts, append=len(moments))
    # Floating-point sums depend on their order, so the order of the file's rows must not reach them.
    order = np.lexsort((found.values, np.repeat(firsts, counts)))
    totals = np.add.reduceat(np.c_[found.values, inputs][order], firsts)
    values = totals[:, 0] / (1 if request.sums else counts)
    combined = replace(found.taken(firsts), time=time, moments=moments[firsts], values=values)
    return combined, totals[:, 1:] / counts[:, None]
