"""A table of any layout as one list of values, each with its series and its time."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Vector
from elmbench.data.assemble.suspects import suspicions
from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.dataset import Dataset, Timeline
from elmbench.data.raw import Origin, RawColumn, RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted
from elmbench.errors import DataError
from elmbench.forecasting.layout import Layout
from elmbench.forecasting.times import read_times

SERIES = "series"
"""The column of the output that tells several targets apart, or rows that have no id."""
_LARGEST = 1e100  # the square of a larger value could overflow


@dataclass(frozen=True)
class Observations:
    """The arrays have an entry for each value, sorted by series and then by time."""

    names: pd.DataFrame
    """A row for each series, in the table's order. A lone series without ids has no column."""
    time: Timeline
    """The different times, in order."""
    series: Indices
    moments: Indices
    """Positions in `time`."""
    values: Vector
    """NaN for an empty cell."""
    rows: Indices
    """The row of the table that each came from."""
    faults: dict[int, str]
    """Why some of the series cannot be forecast."""
    date_style: str | None

    def taken(self, entries: np.ndarray) -> Self:
        arrays = {name: getattr(self, name)[entries] for name in ("series", "moments", "values", "rows")}
        return replace(self, **arrays)


def read_ids(table: RawTable, spec: TableSpec, positions: list[int]) -> tuple[Indices, pd.DataFrame]:
    """Return a number for each row's series, and the ids of each series as text."""
    reader, codes = ColumnReader(table, spec), np.zeros(table.main_rows, np.intp)
    columns = {table.names[at]: reader.categories(at, declared=True) for at in positions}
    for column in columns.values():
        codes = pd.factorize(codes * len(column.levels or ()) + column.numbers.astype(np.intp))[0]
    first = np.unique(codes, return_index=True)[1]
    texts = {
        name: np.array(one.levels, object)[one.numbers[first].astype(int)] for name, one in columns.items()
    }
    return codes, pd.DataFrame(texts, index=first)


def _read_values(table: RawTable, spec: TableSpec, position: int, strictly: bool) -> tuple[Vector, Indices]:
    """Return a column's numbers, and the rows that hold something else. `strictly`, those are an error."""
    reader = ColumnReader(table, spec.model_copy(update={"classes": False}))
    try:
        numbers, words = reader.target(position).numbers, np.arange(0)
    except DataError:
        found = reader.numbers.read(table.columns[position])
        numbers, words = found.numbers, found.word_rows
        if strictly or len(words) > table.main_rows / 2:
            raise
    words = np.union1d(words, np.flatnonzero(np.abs(numbers) > _LARGEST))
    numbers[words] = np.nan
    return numbers, words


def _times_across(table: RawTable, spec: TableSpec, layout: Layout) -> Timeline:
    names = np.array([table.names[at] for at in layout.targets], object)
    header = RawTable([RawColumn("the header", names)], [Origin(table.source, "row", [1] * len(names))])
    found = read_times(header, TableSpec(date_format=spec.date_format), [0])
    if found.error:
        raise DataError(f"{found.error.fault} Correct it.")
    return found.time


def _in_order(time: Timeline) -> tuple[Timeline, Indices]:
    """Return the different times in order, and each one's position among those, which is -1 for NaN."""
    moments, different = pd.factorize(time.instants, sort=True)
    examples = np.zeros(len(different) + 1, np.intp)
    examples[moments] = np.arange(len(moments))
    return time.taken(examples[:-1]), moments


def _warn_of_suspects(table: RawTable, position: int, values: Vector) -> None:
    known = values[~np.isnan(values)]
    for suspicion in suspicions(
        Dataset(np.empty((len(known), 0)), known, (), table.names[position]), table.footer_rows
    ):
        if "row number" not in suspicion:  # a series may well count up
            table.warn(suspicion)


def observations(table: RawTable, spec: TableSpec, layout: Layout) -> Observations:
    """Read the table. A cell that cannot be read is an error, or among several series, a fault of its own."""
    rows, count, is_across = np.arange(table.main_rows), len(layout.targets), not layout.times
    owners, names = read_ids(table, spec, layout.ids)
    if is_across and not layout.ids and len(rows) > 1:
        owners, names = rows, pd.DataFrame({SERIES: rows + 1})
    each = 1 if is_across else count  # series to an id
    if taken := set(names) & {"time", "prediction", "low", "high", *[SERIES] * (each > 1)}:
        raise table.error(f"the output has a column {taken.pop()!r} of its own, so rename that id.")
    if each > 1:
        names = names.iloc[np.repeat(range(len(names)), each)]
        names.insert(0, SERIES, [table.names[at] for at in layout.targets] * (len(names) // each))
    series = [owners * each + target % each for target in range(count)]
    faults, style = dict[int, str](), None
    if is_across:
        time, moments = _in_order(_times_across(table, spec, layout))
        moments = np.repeat(moments, len(rows))
    else:
        found = read_times(table, spec, layout.times)
        style, unread = found.style, found.error.rows if found.error else rows[:0]
        if found.error and len(np.unique(owners[unread])) * 2 > owners.max() + 1:
            raise DataError(f"{found.error.fault} Correct it.")
        for row in unread[::-1]:
            fault = f"{table.cell(table.columns[layout.times[0]], row)} is not a date."
            faults |= {int(own[row]): fault for own in series}
        time, moments = _in_order(found.time)
        moments = np.tile(moments, count)
    columns = []
    for own, position in zip(series, layout.targets, strict=True):
        numbers, words = _read_values(table, spec, position, strictly=len(names) == 1)
        for row in words[::-1]:
            faults[int(own[row])] = f"{table.cell(table.columns[position], row)} is not a usable number."
        if not is_across:
            _warn_of_suspects(table, position, numbers)
        columns.append(numbers)
    whole = Observations(
        names,
        time,
        np.concatenate(series),
        moments,
        np.concatenate(columns),
        np.tile(rows, count),
        faults,
        style,
    )
    if (
        undated := whole.rows[(moments < 0) & ~np.isnan(whole.values) & ~np.isin(whole.series, list(faults))]
    ).size:
        lacking = counted(len(set(undated)), "row")
        table.warn(f"dropped {lacking} without a time, the first at {table.place(undated[0])}")
    order = np.argsort(whole.series * (len(time.local) + 1) + moments, kind="stable")
    return whole.taken(order[moments[order] >= 0])
