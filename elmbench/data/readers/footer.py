"""Finding the totals and notes below a table."""

import re
from typing import Any

import numpy as np

from elmbench.data.cells import cell_at
from elmbench.data.notation import is_missing, is_number, read_number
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


def without_footer(body: Grid, width: int, warnings: list[str]) -> Grid:
    """A row named like a statistic goes only if it is one: SD is also a state, and Max a person."""
    end, said = len(body), list[str]()
    for row in reversed(range(len(body))[1:][-_MAX_ROWS:]):
        cells = body[row : row + 1].rows()[0]
        known = [cell for cell in cells if not is_missing(cell)]
        if not known or is_number(known[0]):
            break
        name, above = str(known[0]), body.columns[cells.index(known[0])][:row]
        among_numbers = is_number(cell_at(above, 0))
        statistic = next((f for p, f in _STATISTICS.items() if re.fullmatch(f"({p})[.:]?", name, re.I)), None)
        lone_note = cells.count("") == len(cells) - 1 > 0 and (among_numbers or said or not name.isalnum())
        is_note = lone_note or (body.lengths[row] != width and not any(map(is_number, known)))
        if not (is_note or statistic):
            break
        if is_note or among_numbers or _summarises(body[: row + 1], statistic, name in above.tolist()):
            end, cure = row, f"If that is data, set {setting('skip_footer', 0)}."
            said = [f"{body[row:].span()}: skipped as a total or a note ({quoted(name)}). {cure}"]
        elif statistic in (np.sum, np.mean) and name not in above.tolist():
            cure = f"If it is not, set {setting('skip_footer', len(body) - row)}."
            said.append(f"{body[row : row + 1].span()}: {name!r} is read as data. {cure}")
    warnings += [f"{body.source}, {warning}" for warning in said]
    return body[:end]


def _summarises(rows: Grid, statistic: Any, name_recurs: bool) -> bool:
    """Whether half of the last row's numbers are that statistic of the others, with either decimal mark."""
    if len(rows) > _MOST_CHECKED:
        return not name_recurs
    # Totals and means are printed rounded, and are seldom anything else.
    agree, slack = [], 0.05 if statistic in (np.sum, np.mean) and not name_recurs else 0.003
    for cells in rows.columns[:12]:
        readings = [np.array([read_number(cell, mark)[0] for cell in cells.tolist()]) for mark in ".,"]
        pairs = [(values[:-1][np.isfinite(values[:-1])], values[-1]) for values in readings]
        if pairs := [(above, last) for above, last in pairs if len(above) > 1 and np.isfinite(last)]:
            agree.append(
                any(np.isclose(statistic(a), last, slack, slack * a.std()).any() for a, last in pairs)
            )
    return any(agree) and sum(agree) * 2 >= len(agree)
