"""Finding the totals and notes below a table."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from elmbench.data.cells import RawCell
from elmbench.data.notation import is_missing, is_number, read_number
from elmbench.data.raw import RawTable
from elmbench.data.readers.grid import Grid
from elmbench.data.wording import quoted, setting

_STATISTICS: dict[str, Any] = {
    "((grand|sub) ?)?(totals?|sum|summe|gesamt)": np.sum,
    "mean|average|avg": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    r"st\.? ?d(ev)?|sd": partial(np.std, ddof=1),
    "count": len,
}
_MAX_ROWS = 20
_MOST_CHECKED = 50_000
"""Below more rows than this, a total is taken at its word."""


def without_footer(table: RawTable, body: Grid, width: int) -> Grid:
    """A row named like a statistic goes only if it is one: SD is also a state, and Max a person."""
    first = max(0, len(body) - _MAX_ROWS - 1)
    rows = dict(enumerate(body[first:].rows(), first))
    end = len(body)
    for row in range(len(body) - 1, first, -1):
        known = [cell for cell in rows[row] if not is_missing(cell)]
        if not known or is_number(known[0]):
            break
        among_numbers = is_number(rows[first][rows[row].index(known[0])])
        alone = rows[row].count("") == len(rows[row]) - 1 > 0
        lone_note = alone and (among_numbers or not str(known[0]).isalnum())
        if statistic := _statistic(known[0]):
            if (
                among_numbers
                or (row > _MOST_CHECKED and statistic is np.sum)
                or _summarises(body, row, statistic)
            ):
                end = row
            elif statistic in (np.sum, np.mean) and end == len(body):
                cure = setting("skip_footer", len(body) - row)
                table.warnings.append(
                    f"{body.place(row)}: {known[0]!r} is read as data. If it is not, set {cure}."
                )
        elif not any(map(is_number, known)) and (body.lengths[row] != width or lone_note):
            end = row
        else:
            break
    if end < len(body):
        text = next(cell for cell in rows[end] if cell != "")
        table.warnings.append(
            f"{body.source}, {body[end:].span()}: skipped as a total or a note ({quoted(text)}). "
            f"If that is data, set {setting('skip_footer', 0)}."
        )
    return body[:end]


def _statistic(name: RawCell) -> Callable[..., float] | None:
    return next((f for p, f in _STATISTICS.items() if re.fullmatch(f"({p})[.:]?", str(name), re.I)), None)


def _summarises(body: Grid, row: int, statistic: Callable[..., float]) -> bool:
    """Whether half of the row's numbers are that statistic of the rows above, with either decimal mark."""
    agree = []
    for cells in body.columns[:12]:
        readings = np.array([read_number(cell)[:2] for cell in cells[: row + 1].tolist()])
        pairs = [(values[:-1][np.isfinite(values[:-1])], values[-1]) for values in readings.T]
        if pairs := [(above, stated) for above, stated in pairs if len(above) > 1 and np.isfinite(stated)]:
            agree.append(any(np.isclose(statistic(above), stated, rtol=0.05) for above, stated in pairs))
    return sum(agree) * 2 >= len(agree)
