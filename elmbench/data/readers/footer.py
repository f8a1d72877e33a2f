"""Finding the totals and notes below a table, and the subtotals inside it."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.data.columns.notation import is_missing, is_number, mostly_numbers, read_number
from elmbench.data.raw import Cells
from elmbench.data.readers.grid import Grid
from elmbench.data.wording import counted, quoted, setting

_STATISTICS: dict[str, Any] = {
    "((grand|sub) ?)?(totals?|sum|summe|gesamt)": np.sum,
    "mean|average|avg": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    r"st\.? ?d(ev)?|sd": lambda values: [values.std(), values.std(ddof=1)],
    "count": len,
}
_SUBTOTAL = r"\b((?:grand ?|sub ?)?(?:totals?|sum|summe|gesamt)|mean|average|avg|median)\b"
_MAX_ROWS = 20
_MOST_CHECKED = 50_000
"""Below more rows than this, a total or a mean is taken at its word."""


def without_footer(body: Grid, width: int, warnings: list[str]) -> Grid:
    """Cut the totals and notes off the end of `body`, whose rows have `width` fields.

    A row named like a statistic goes only if it is one: SD is also a state, and Max a person.
    """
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
            end, advice = row, f"If that is data, set {setting('skip_footer', 0)}."
            said = [f"{body[row:].span()}: skipped as a total or a note ({quoted(name)}). {advice}"]
        elif likely:
            advice = f"If it is not, set {setting('skip_footer', len(body) - row)}."
            said.append(f"{body[row : row + 1].span()}: {name!r} is read as data. {advice}")
    warnings += [f"{body.source}, {warning}" for warning in said]
    return body[:end]


def subtotal_warnings(body: Grid) -> list[str]:
    """Warn of rows called Total or Average that are that statistic of the block of rows above them."""
    if len(body) > _MOST_CHECKED:
        return []
    for position, cells in enumerate(body.columns[:12]):
        if position > 1 and mostly_numbers(cells):
            continue
        rows = _rows_named_as_subtotals(cells)
        blocks = [(above + 1, row) for above, row in pairwise([-1, *rows]) if row - above > 2][:5]
        agreeing = [
            row
            for start, row in blocks
            if row < len(body) - 1 and _is_subtotal(body[start : row + 1], str(cells[row]))
        ]
        if agreeing and len(agreeing) * 2 >= len(blocks):
            return [
                f"{body.place(agreeing[0])}: {quoted(cells[agreeing[0]])} seems to sum up the rows above it, "
                f"but is read as data ({counted(len(rows), 'such row')}). Remove the subtotals from the file."
            ]
    return []


def _rows_named_as_subtotals(cells: Cells) -> np.ndarray:
    if isinstance(cells, np.ndarray):
        cells = [cell if isinstance(cell, str) else "" for cell in cells]
    return np.flatnonzero(pc.match_substring_regex(pa.array(cells, pa.string()), _SUBTOTAL, ignore_case=True))


def _is_subtotal(block: Grid, name: str) -> bool:
    word = re.search(_SUBTOTAL, name, re.IGNORECASE | re.ASCII)
    return bool(word and _summarises(block, _statistic(word[1]), likely=True))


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
