"""The series of a table, each on even steps, and the reasons why some cannot be forecast."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data import limits
from elmbench.data.assemble.spacing import Spacing, UnevenTimesError, spacing_of
from elmbench.data.dataset import Timeline
from elmbench.data.raw import RawTable
from elmbench.data.wording import counted
from elmbench.errors import DataError
from elmbench.forecasting.layout import Layout
from elmbench.forecasting.observations import Observations
from elmbench.forecasting.repeats import fitting_period, repeat_advice, repeat_message
from elmbench.forecasting.request import Request

FEWEST_VALUES = 4
_MANY_ABSENT = 0.1  # of the steps
_SPARSEST = 1000  # steps for each value. Beyond that a time is mistyped.


@dataclass(eq=False, slots=True)
class Series:
    number: int
    """Its row in `Panel.names`."""
    spacing: Spacing
    first: int
    """The step of `spacing` at which it starts."""
    values: Vector
    """One for each step, with NaN for a gap. The first and the last are known."""
    entries: slice
    """Its part of the observations."""
    inputs: Matrix | None = None
    """What is known ahead of each step, and of each step to forecast."""

    def times(self, steps: Indices) -> Timeline:
        return self.spacing.at(self.first + steps)


@dataclass
class Panel:
    table: RawTable
    found: Observations
    series: list[Series] = field(default_factory=list)

    @property
    def names(self) -> pd.DataFrame:
        return self.found.names

    @property
    def faults(self) -> dict[int, str]:
        return self.found.faults

    def name(self, number: int) -> str:
        return " / ".join(map(str, self.names.iloc[number]))

    def about(self, number: int) -> str:
        """Return the words for a series in a message."""
        return f"the series {self.name(number)!r}" if len(self.names.columns) else "the series"

    def steps_of(self, series: Series) -> Indices:
        """Return the step, from the series' first, of each of its observations."""
        instants = self.found.time.taken(self.found.moments[series.entries]).instants
        return series.spacing.steps[np.searchsorted(series.spacing.time.instants, instants)] - series.first

    def place(self, series: Series, step: int) -> str:
        """Name the file and line of a series' first observation from this step on."""
        rows = self.found.rows[series.entries]
        return self.table.place(rows[min(int(np.searchsorted(self.steps_of(series), step)), len(rows) - 1)])

    def without_faults(self) -> None:
        """Drop the series that have a fault. If none is left, the first fault is the error."""
        self.series = [one for one in self.series if one.number not in self.faults]
        if not self.series:
            raise DataError(next(iter(self.faults.values())))


class _Spacings:
    """Finds each series' steps: those of all the table's times if they suit it, and otherwise its own."""

    def __init__(self, panel: Panel, request: Request) -> None:
        self._panel, self._is_sparse = panel, request.gaps is not None
        self._own: dict[bytes, Spacing] = {}
        self._common, self._is_combined = None, request.every is not None
        with suppress(UnevenTimesError):
            self._common = self._found(panel.found.time, None)

    def _found(self, time: Timeline, rows: Indices | None) -> Spacing:
        table = self._panel.table

        def place(at: int) -> str:
            return table.source if rows is None else table.place(rows[at])

        if len(time.local) < 2:
            raise UnevenTimesError(table.source)
        try:
            return spacing_of(time, place)
        except UnevenTimesError as error:
            advice = " Correct it."
            if time.are_dates:
                advice = f" Correct it, or add up the rows of each period with --every {fitting_period(time)}"
            with suppress(UnevenTimesError):
                sparse = spacing_of(time, place, is_sparse=True)
                if self._is_sparse:
                    return sparse
                advice = " Correct it or, if many steps are absent, give --gaps zero or --gaps unknown."
            raise UnevenTimesError(f"{error}{advice}") from None

    def of(self, entries: slice) -> tuple[Spacing, Indices]:
        """Return the spacing of these observations, and the step of each."""
        found = self._panel.found
        moments = found.moments[entries]
        if common := self._common:
            steps = common.steps[moments]
            if self._is_combined or len(steps) < FEWEST_VALUES or (steps[1:] - steps[:-1]).min() == 1:
                return common, steps
        try:
            if (key := moments.tobytes()) not in self._own:
                self._own[key] = self._found(found.time.taken(moments), found.rows[entries])
            own = self._own[key]
            # A monthly series among daily ones has steps of its own, but one that seldom sells has not.
            if not common or len(moments) > (1 - _MANY_ABSENT) * own.steps[-1]:
                return own, own.steps
        except UnevenTimesError:
            if not common:
                raise
        return common, steps


def _refuse_repeats(panel: Panel, layout: Layout) -> None:
    """Give a fault to each series that has a time twice. If most do, the table is misread."""
    found = panel.found
    if not (repeats := np.flatnonzero((np.diff(found.series) == 0) & (np.diff(found.moments) == 0)) + 1).size:
        return
    numbers, firsts = np.unique(found.series[repeats], return_index=True)
    if len(numbers) * 2 > len(panel.names):
        advice = repeat_advice(panel.table, layout, found, len(repeats))
        raise DataError(f"{repeat_message(panel.table, found, repeats[0])} {advice}")
    for number, entry in zip(numbers.tolist(), repeats[firsts], strict=True):
        panel.faults.setdefault(number, repeat_message(panel.table, found, entry))


def _each_series(panel: Panel, request: Request) -> Iterator[Series]:
    found, source, spacings = panel.found, panel.table.source, _Spacings(panel, request)
    bounds, cells = np.searchsorted(found.series, np.arange(len(panel.names) + 1)).tolist(), 0
    is_known = ~np.isnan(found.values)
    last_moment = found.moments[is_known].max(initial=0)
    for number in range(len(panel.names)):
        entries = slice(bounds[number], bounds[number + 1])
        if number in panel.faults:
            continue
        count = int(np.count_nonzero(known := is_known[entries]))
        if count >= (1 if request.absent_is_zero else FEWEST_VALUES):
            try:
                spacing, steps = spacings.of(entries)
            except UnevenTimesError as error:
                if count >= FEWEST_VALUES:
                    panel.faults[number] = str(error)
                    continue
            else:
                steps = steps[known]
                is_common = spacing.time is found.time
                last = spacing.steps[last_moment] if request.absent_is_zero and is_common else steps[-1]
                length = int(last - steps[0]) + 1
                if steps[-1] - steps[0] > _SPARSEST * count:
                    times = spacing.at(steps[np.diff(steps).argmax() :][:2])
                    panel.faults[number] = (
                        f"{source}: the time leaps from {times.text(0)} to {times.text(1)}. Correct it."
                    )
                    continue
                limits.check_shape(f"{source}, with its absent times", cells := cells + length, 1)
                values = np.full(length, 0.0 if request.absent_is_zero else np.nan)
                values[steps - steps[0]] = found.values[entries][known]
                if (count := length if request.absent_is_zero else count) >= FEWEST_VALUES:
                    yield Series(number, spacing, int(steps[0]), values, entries)
                    continue
        panel.faults[number] = (
            f"{source}: the series has only {counted(count, 'value')}. A forecast needs {FEWEST_VALUES}."
        )


def _check_gaps(panel: Panel, request: Request) -> None:
    """Warn of gaps, or refuse them where they may well mean that nothing was sold or counted."""
    gaps = np.array([np.count_nonzero(np.isnan(one.values)) for one in panel.series])
    if request.gaps or not gaps.any():
        return
    steps, values = sum(len(one.values) for one in panel.series), panel.found.values
    absent = sum(max(len(one.values) - (one.entries.stop - one.entries.start), 0) for one in panel.series)
    if absent > _MANY_ABSENT * steps and not request.every and not ((values % 1 > 0) | (values == 0)).any():
        raise panel.table.error(
            f"{absent:,} of {steps:,} times are absent, and no value is 0. If an absent time means 0, give "
            "--gaps zero. If its value is not known, give --gaps unknown."
        )
    series = panel.series[gaps.argmax()]
    known = np.flatnonzero(~np.isnan(series.values))
    after = known[(skips := np.diff(known) - 1).argmax() + 1]
    among = f" of {np.count_nonzero(gaps):,} series" if np.count_nonzero(gaps) > 1 else ""
    panel.table.warnings.append(
        f"{panel.place(series, after)}: {panel.about(series.number)} skips {counted(skips.max(), 'step')} "
        f"before {series.times(np.array([after])).text(0)}. In all, {counted(gaps.sum(), 'value')}{among} "
        "will be taken as unknown. If they are 0, give --gaps zero."
    )


def make_panel(table: RawTable, layout: Layout, found: Observations, request: Request) -> Panel:
    panel = Panel(table, found)
    _refuse_repeats(panel, layout)
    panel.series = list(_each_series(panel, request))
    panel.without_faults()
    _check_gaps(panel, request)
    return panel
