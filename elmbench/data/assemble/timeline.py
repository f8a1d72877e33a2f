"""Choosing the column that puts a table's rows in time order."""

import numpy as np

from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.dates import digits_format
from elmbench.data.columns.numbers import Values
from elmbench.data.raw import RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, listed, setting

_MOST_UNDATED = 0.1  # of the rows


def time_position(
    table: RawTable, spec: TableSpec, reader: ColumnReader, inputs: dict[int, Values], keep: np.ndarray
) -> int | None:
    """Return the position of the input that orders the rows, if any. Only the rows in `keep` count."""
    if spec.time is True and spec.group is None:
        return _chosen_dates(
            table, {at: values for at, values in inputs.items() if reader.gives_calendar(at, values)}, keep
        )
    if spec.time is None or isinstance(spec.time, bool):
        return None
    if (position := table.find(spec.time, "time")) not in inputs or inputs[position].levels is not None:
        raise table.error(
            f"the time {table.names[position]!r} must be an input that holds dates or numbers. "
            f"If it holds dates, say how they are written, as in {setting('date_format', '%d.%m.%Y')}."
        )
    is_number = inputs[position].unit != "dates" and spec.numeric is None
    if is_number and (style := digits_format(inputs[position].numbers)):
        raise table.error(
            f"the time {table.names[position]!r} looks like dates in digits. If it is, set "
            f"{setting('date_format', style)}, and if not, {setting('numeric', table.names[position])}."
        )
    return position


def _chosen_dates(table: RawTable, dated: dict[int, Values], keep: np.ndarray) -> int | None:
    """Choose the column of dates by which the file is sorted, or else the first.

    A column cannot order the rows if all its dates are equal, or if too many rows would be dropped for
    lacking one.
    """
    names = table.names
    sparse = [at for at, dates in dated.items() if dates.gaps[keep].mean() > _MOST_UNDATED]
    steps = {at: _steps(dates, keep) for at, dates in dated.items() if at not in sparse}
    if not (usable := [at for at in steps if steps[at].any()]):
        for at in sparse:
            table.warn(
                f"{names[at]!r} is blank in {counted(dated[at].gaps[keep].sum(), 'row')}, so the rows are "
                "taken as independent. If they follow one another in time, the scores are too good: "
                f"set {setting('time', names[at])}."
            )
        return None
    in_order = [at for at in usable if (steps[at] >= 0).all() or (steps[at] <= 0).all()]
    time = (in_order or usable)[0]
    if others := [names[at] for at in dated if at != time]:
        table.warn(
            f"the rows are put in the order of {names[time]!r}, not of {listed(map(repr, others))}. "
            f"To choose another time, set {setting('time', others[0])}."
        )
    return time


def _steps(dates: Values, keep: np.ndarray) -> np.ndarray:
    """Return the milliseconds from each dated row to the next, whatever a change of the clocks shows."""
    instants = dates.numbers if dates.offsets is None else dates.numbers - np.nan_to_num(dates.offsets)
    return np.diff(np.round(instants[keep & ~dates.gaps] * 864e5))
