"""The message for a series that has a time twice, with the option that most likely mends it."""

import numpy as np
import pandas as pd

from elmbench.data.dataset import Timeline
from elmbench.data.raw import RawTable
from elmbench.forecasting.layout import Layout, holds_clock
from elmbench.forecasting.observations import Observations
from elmbench.forecasting.request import pasted
from elmbench.forecasting.times import named_parts

_SHORTEST_DAYS = {"year": 365, "quarter": 89, "month": 28, "week": 7, "day": 0.95}
_FEW = 0.05  # of the rows. So few repeats are slips, and no layout.


def fitting_period(time: Timeline) -> str:
    """Return the longest period of --every that the usual gap between the times fills."""
    gap = np.median(np.diff(time.local)) if len(time.local) > 1 else 1
    return next((name for name, days in _SHORTEST_DAYS.items() if gap >= days), "day")


def _advice(table: RawTable, layout: Layout, found: Observations, share: float) -> str:
    keys = pd.DataFrame({"series": found.series, "time": found.moments})
    codes = {at: pd.factorize(table.columns[at].cells)[0][found.rows] for at in layout.unused[:20]}

    def tell_apart(positions: list[int]) -> bool:
        with_them = keys.assign(**{str(at): codes[at] for at in positions})
        return bool(positions) and with_them.duplicated().mean() < share * _FEW

    clock = [at for at in codes if holds_clock(table, at) or at in named_parts(table)]
    if layout.times and tell_apart(clock):
        names = [table.names[at] for at in layout.times + clock]
        return f"If the time has several columns, give {pasted('time', names)}"
    labels = [at for at, own in codes.items() if 0 < own.max() < len(own) / 4 or not layout.times]
    candidates = [[at] for at in labels] + [labels[:count] for count in range(2, len(labels) + 1)]
    if ids := next(filter(tell_apart, candidates), None):
        names = [table.names[at] for at in layout.ids + ids]
        return f"If the file holds several series, give {pasted('id', names)}"
    if found.time.are_dates:
        return f"To add up the rows of each period, give --every {fitting_period(found.time)}"
    return "A series has one row for each time."


def repeat_message(table: RawTable, found: Observations, entry: int) -> str:
    """Say that the value `entry` has the time of the one before it."""
    time = found.time.text(found.moments[entry])
    first, second = map(table.place, found.rows[entry - 1 : entry + 1])
    return f"{second}: {found.time.name!r} is {time}, as it is at {first}."


def repeat_advice(table: RawTable, layout: Layout, found: Observations, repeats: int) -> str:
    if (share := repeats / len(found.rows)) > _FEW:
        return _advice(table, layout, found, share)
    return "Remove one. If the clocks went back, give the times their zone, as in 02:30+01:00."
