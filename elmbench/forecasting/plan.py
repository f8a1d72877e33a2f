"""`--future`: the inputs that are known ahead, from the data for the past and from a plan for the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.dataset import Timeline
from elmbench.data.raw import RawTable, positions_of
from elmbench.data.spec import TableSpec
from elmbench.data.wording import listed, setting
from elmbench.errors import DataError
from elmbench.forecasting.layout import Layout
from elmbench.forecasting.observations import SERIES, Observations, read_ids
from elmbench.forecasting.panel import Panel, Series
from elmbench.forecasting.periods import period_starts
from elmbench.forecasting.request import Request
from elmbench.forecasting.times import read_times

MOST_INPUTS = 60
"""Each number and each category is a state of every filter, and the work grows as the square of those."""
_FEW_VALUES = 20  # more different numbers than this are measurements, among which a word is a mistake


def shared_columns(table: RawTable, plan: RawTable) -> dict[int, int]:
    """Match columns by name, and return each one's position in the plan by its position in the data."""
    matches = {at: positions_of(name, table.names) for at, name in enumerate(plan.names)}
    return {found[0]: at for at, found in matches.items() if found}


def _encoded(tables: list[RawTable], specs: list[TableSpec], positions: list[int]) -> list[Matrix]:
    """Read one column of the data and of the plan alike: as numbers, or as a flag for each category."""
    readers = [ColumnReader(table, spec) for table, spec in zip(tables, specs, strict=True)]
    if not readers[0].is_declared_text(positions[0]):
        try:
            return [
                one.quantity(at, False, False).numbers[:, None]
                for one, at in zip(readers, positions, strict=True)
            ]
        except DataError:
            numbers = readers[0].numbers.read(tables[0].columns[positions[0]]).numbers
            if len(np.unique(numbers)) > _FEW_VALUES:
                raise
    past = readers[0].categories(positions[0])
    ahead = readers[1].categories(positions[1], known=past.levels or ())
    if len(levels := past.levels or ()) > MOST_INPUTS:
        name = tables[0].names[positions[0]]
        raise tables[1].error(
            f"{name!r} has over {MOST_INPUTS} categories in the data. Remove it from the plan."
        )
    if new := [repr(level) for level in (ahead.levels or ())[len(levels) :] if level]:
        tables[0].warn(f"{tables[0].names[positions[0]]!r} was never {listed(new)}, so that has no effect.")
    codes = np.delete(np.arange(len(levels)), np.bincount(past.numbers.astype(int)).argmax())
    flags = [(one.numbers[:, None] == codes) * 1.0 for one in (past, ahead)]
    if "" not in levels:
        flags[1][ahead.gaps] = np.nan
    return flags


@dataclass(frozen=True)
class Plan:
    table: RawTable
    names: list[str]
    """The inputs' columns."""
    past: Matrix
    """The inputs of each row of the data."""
    ahead: Matrix
    """The inputs of each row of the plan."""
    time: Timeline
    ids: list[str]
    """The columns that tell its series apart. Without any, it holds for all."""
    rows: dict[tuple[str, ...], Indices]
    """The rows for each of those series."""

    @classmethod
    def read(
        cls, plan: RawTable, table: RawTable, spec: TableSpec, layout: Layout, found: Observations
    ) -> "Plan":
        shared = shared_columns(table, plan)
        own = TableSpec(
            **spec.model_dump(include={"date_format", "missing_marks", "decimal"}),
            codes={
                name: codes for name, codes in (spec.codes or {}).items() if positions_of(name, plan.names)
            },
            numeric=spec.numeric and (),
        )
        if lacking := [table.names[at] for at in layout.times if at not in shared]:
            raise plan.error(f"has no column {lacking[0]!r}, which holds the time in {table.source}.")
        ids = {name: at[0] for name in found.names if (at := positions_of(name, plan.names))}
        if strange := [
            name for at, name in enumerate(plan.names) if at not in shared.values() and name != SERIES
        ]:
            raise plan.error(
                f"{strange[0]!r} is not a column of {table.source}, so its effect cannot be learnt."
            )
        dropped = [table.find(ref, "drop") for ref in spec.drop or ()]
        inputs = [at for at in shared if at not in (*layout.times, *layout.ids, *layout.targets, *dropped)]
        if not inputs or not layout.times:
            raise plan.error(f"has no input: no column of {table.source} but times, ids and targets.")
        columns = [_encoded([table, plan], [spec, own], [at, shared[at]]) for at in inputs]
        past, ahead = (np.hstack(side) for side in zip(*columns, strict=True))
        if past.shape[1] > MOST_INPUTS:
            advice = f"Leave some out, as with {setting('drop', table.names[inputs[-1]])}."
            raise plan.error(
                f"its inputs make {past.shape[1]} numbers and categories, over {MOST_INPUTS}. {advice}"
            )
        times = read_times(plan, own, [shared[at] for at in layout.times], found.date_style)
        if times.error:
            raise DataError(f"{times.error.fault} Correct it.")
        owners, names = read_ids(plan, own, list(ids.values()))
        groups = pd.Series(owners).groupby(owners).indices
        rows = {tuple(name): groups[at] for at, name in enumerate(names.to_numpy())}
        return cls(plan, [table.names[at] for at in inputs], past, ahead, times.time, list(ids), rows)

    def _coming(
        self, panel: Panel, series: Series, key: tuple[str, ...], time: Timeline, request: Request
    ) -> Matrix:
        """Return the inputs at the steps to forecast, or raise DataError for what the plan lacks."""
        if (rows := self.rows.get(key)) is None:
            raise self.table.error(f"has no row for {panel.about(series.number)}.")
        wanted = series.times(len(series.values) + np.arange(-1, request.steps))
        has_zones = time.offsets is not None and wanted.offsets is not None
        given, asked = (one.instants if has_zones else one.local for one in (time.taken(rows), wanted))
        # A fifth of a step allows for a logger's jitter, and in daily data for a change of the clocks.
        is_at = np.abs(given - asked[1:, None]) < np.diff(asked).min() / 5
        counts = is_at.sum(axis=1)
        if (wrong := np.flatnonzero((counts == 0) | ((counts > 1) & (request.every is None)))).size:
            how_many, of = (
                "no row" if not counts[wrong[0]] else "several rows",
                f" of {panel.about(series.number)}" * bool(key),
            )
            fewer = f" It reaches as far as --steps {wrong[0]}." * bool(wrong[0] and not counts[wrong[0]])
            raise self.table.error(f"has {how_many} for {wanted.text(wrong[0] + 1)}{of}.{fewer}")
        used = rows[is_at.any(axis=0)]
        if (blank := used[np.isnan(self.ahead[used]).any(axis=1)]).size:
            raise DataError(f"{self.table.place(blank[0])}: an input is empty. A plan must give them all.")
        return is_at[:, is_at.any(axis=0)] @ self.ahead[used] / counts[:, None]

    def give_inputs(self, panel: Panel, observed: Matrix, request: Request) -> None:
        """Set each series' `inputs`. `observed` has those of each of the panel's observations."""
        time = period_starts(self.time, request.every) if request.every else self.time
        keys = panel.names[self.ids].astype(str).to_numpy()
        for series in panel.series:
            steps, past = panel.steps_of(series), np.full((len(series.values), observed.shape[1]), np.nan)
            inside = (steps >= 0) & (steps < len(past))
            past[steps[inside]] = observed[series.entries][inside]
            coming = self._coming(panel, series, tuple(keys[series.number]), time, request)
            series.inputs = np.r_[
                np.apply_along_axis(_filled, 0, past) if np.isnan(past).any() else past, coming
            ]


def _filled(column: Vector) -> Vector:
    """Fill an input's gaps: a flag's with its usual value, and a number's with the value before."""
    values = pd.Series(column)
    usual = values.quantile(0.5, interpolation="lower")
    return (values.fillna(usual) if values.nunique() <= 2 else values.ffill().bfill()).fillna(0).to_numpy()
