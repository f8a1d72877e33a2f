"""Finding the totals and notes below a table."""

import re
from typing import Any

import numpy as np

from elmbench.data.notation import is_missing, is_number, mostly_numbers, read_number
from elmbench.data.readers.grid import Grid
from elmbench.data.wording import quoted, setting

_STATISTICS: dict[str, Any] = {
    "((grand|sub) ?)?(totals?|sum|summe|gesamt)": np.sum,
    "mean|average|avg": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    r"st\.? ?d(ev)?|sd": lambda values: [values.std(), values.std(ddof=1)],
    "count": len,
}
_MAX_ROWS = 20
_MOST_CHECKED = 50_000
"""Below more rows than this, a total or a mean is taken at its word."""


def without_footer(body: Grid, width: int, warnings: list[str]) -> Grid:
    """A row named like a statistic goes only if it is one: SD is also a state, and Max a person."""
    end, said = len(body), list[str]()
    for row in reversed(range(len(body))[1:][-_MAX_ROWS:]):
        cells = body[row : row + 1].rows()[0]
        known = [cell for cell in cells if not is_missing(cell)]
        if not known or is_number(known[0]):
            break
        name, above = str(known[0]), body.columns[cells.index(known[0])][:row]
        out_of_place = mostly_numbers(above)
        statistic = _statistic(name)
        may_be_data = name.isalnum() and not out_of_place and end == len(body)
        alone = cells.count("") == len(cells) - 1 > 0 and not may_be_data
        is_note = alone or (body.lengths[row] != width and not any(map(is_number, known)))
        if not (is_note or statistic):
            break
        is_category = name.lower() == "average" and name in above.tolist()
        likely = statistic in (np.sum, np.mean) and not is_category
        if is_note or out_of_place or _summarises(body[: row + 1], statistic, likely):
            end, cure = row, f"If that is data, set {setting('skip_footer', 0)}."
            said = [f"{body[row:].span()}: skipped as a total or a note ({quoted(name)}). {cure}"]
        elif likely:
            cure = f"If it is not, set {setting('skip_footer', len(body) - row)}."
            said.append(f"{body[row : row + 1].span()}: {name!r} is read as data. {cure}")
    warnings += [f"{body.source}, {warning}" for warning in said]
    return body[:end]


def _statistic(name: str) -> Any:
    return next((f for p, f in _STATISTICS.items() if re.fullmatch(f"({p})[.:]?", name, re.I)), None)


def _summarises(rows: Grid, statistic: Any, likely: bool) -> bool:
    """Whether half of the last row's numbers are that statistic of the others, with either decimal mark."""
    if len(rows) > _MOST_CHECKED:
        return likely
    agree, slack = [], 0.05 if likely else 0.003
    for cells in rows.columns[:12]:
        readings = [np.array([read_number(cell, mark)[0] for cell in cells.tolist()]) for mark in ".,"]
        pairs = [(values[:-1][np.isfinite(values[:-1])], values[-1]) for values in readings]
        if pairs := [(above, last) for above, last in pairs if len(above) > 1 and np.isfinite(last)]:
            near = (np.isclose(statistic(a), last, rtol=slack, atol=slack * a.std()) for a, last in pairs)
            agree.append(any(map(np.any, near)))
    return any(agree) and sum(agree) * 2 >= len(agree)
