"""Arranging a run's cells on the page as a layout asks."""

import math
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.report.samples import marked
from elmbench.report.tables.captions import caption, failure_notes, metric_failure_notes, protocol_notes
from elmbench.report.tables.table import TEST_NOTE, Entry, Table, number
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, MetricInfo
from elmbench.results.records import ERRORS
from elmbench.results.run import Run

_ABSENT = "–"
SHARED_MARK = "‡"
_SHARED_NOTE = f"{SHARED_MARK} The time of the whole task, which this cell shares with others."
_PARTIAL_NOTE = "[n] Only n of the {} repetitions are in; the others failed or have not run."

Summary = list[dict[str, Any]]
"""The rows of `summarise`."""


@dataclass(frozen=True)
class Statistic:
    heading: str
    measure: str
    stat: str
    digits: int

    def value(self, statistics: dict[str, Any]) -> float:
        return statistics[f"{self.measure}_{self.stat}"]


def _columns(layout: Layout, metric: MetricInfo) -> dict[str, Statistic]:
    """Each measure that a layout can name, where the metric has it."""
    name, stat, digits = metric.title, layout.stat, layout.digits
    units = "_original" if layout.units == "original" else ""
    columns = {
        "neurons": Statistic("Neurons", "active_neurons", "median", 0),
        "coverage": Statistic("95% coverage", "coverage", stat, 3),
        "interval_width": Statistic("Interval width", f"interval_width{units}", stat, digits),
        "seconds": Statistic("Seconds", "seconds", stat, 3),
    }
    if metric.name == "seconds":
        return columns | {"test": Statistic("Seconds", "seconds", stat, digits)}
    if metric.column not in ERRORS:
        return columns | {"test": Statistic(f"Test {name}", metric.column, stat, digits)}
    suffix = metric.name + units
    return columns | {
        s: Statistic(f"{s.title()} {name}", f"{s}_{suffix}", stat, digits) for s in ("train", "test")
    }


def _wanted(run: Run, cells: dict[int, CellInfo], layout: Layout) -> tuple[dict[int, CellInfo], list[str]]:
    """The cells whose values `rows` lists, and the option values that this hides."""
    hidden = []
    for name, wanted in layout.rows.items():
        settings = {p: run.settings(c) | {"dataset": c.dataset, "model": c.model} for p, c in cells.items()}
        values = {position: own[name] for position, own in settings.items() if name in own}
        unwanted = {p: value for p, value in values.items() if wanted is not None and value not in wanted}
        if 0 < len(unwanted) < len(values):  # a list that matches nothing, as after --set, hides nothing
            cells = {position: cell for position, cell in cells.items() if position not in unwanted}
            if name not in ("dataset", "model"):
                hidden.append(f"{name} {', '.join(dict.fromkeys(map(option_text, unwanted.values())))}")
    return cells, hidden


class Arrangement:
    """One layout over the cells at `positions` of a run's manifest."""

    def __init__(self, run: Run, summary: Summary, layout: Layout, positions: Collection[int]) -> None:
        self.run, self.summary, self.layout = run, summary, layout
        cells = {position: run.manifest.cells[position] for position in positions}
        self.cells, self.hidden = _wanted(run, cells, layout)
        self.metric = run.metric(layout.metric)
        self.across = layout.columns
        self.down = [name for name in layout.rows if name not in ("dataset", "model", self.across)]
        unplaced = [key for key in run.varying_scenario_keys if key not in (*self.down, self.across)]
        self.parts = [part for part in ("dataset", *unplaced, "model", *self.down) if part != self.across]
        known = _columns(layout, self.metric)
        self.test = known["test"]
        usual = ("test",) if self.across else ("train", "test", "neurons", "coverage", "seconds")
        by_measure = {known[m].measure: known[m] for m in layout.measures or usual if m in known}
        filled = [column for column in by_measure.values() if self._tells_something(column)]
        self.columns = filled or [self.test]
        self.contests = self._contests()
        self.marks: set[str] = set()

    def _tells_something(self, column: Statistic) -> bool:
        if column.measure == "active_neurons" and not self.layout.measures:
            return any(self.summary[position]["active_neurons_std"] > 0 for position in self.cells)
        values = (column.value(self.summary[position]) for position in self.cells)
        return column == self.test or not all(map(math.isnan, values))

    def _name(self, name: str) -> str:
        return self.layout.names.get(name, name)

    def _label(self, cell: CellInfo, part: str) -> str:
        if part == "dataset":
            return self._name(cell.dataset)
        if part == "model":
            name = self.run.cell_name(cell, (*self.down, self.across or ""), self._name(cell.model))
            return marked(name, cell.looks_at_test)
        settings = self.run.settings(cell)
        return option_text(settings[part]) if part in settings else _ABSENT

    def _contests(self) -> dict[Hashable, list[int]]:
        """The cells with the best test value, as printed, among those that stand for the same setting."""
        setting = [
            name
            for name in (*self.down, self.across)
            if name not in (None, "dataset", "model", *self.run.scenario_keys)
        ]
        sign = self.metric.sign
        entrants: dict[tuple[str, ...], dict[int, float]] = {}
        for position, cell in self.cells.items():
            value = self.test.value(self.summary[position])
            if not math.isnan(value):
                key = (self.run.problem(cell), *(self._label(cell, name or "") for name in setting))
                entrants.setdefault(key, {})[position] = sign * float(number(value, self.test.digits))
        # A model with none of the options, such as a user's own beside a grid, meets every setting.
        for key in [key for key in entrants if set(key[1:]) == {_ABSENT}]:
            rivals = [other for other in entrants if other != key and other[0] == key[0]]
            for other in rivals:
                entrants[other] |= entrants[key]
            if rivals:
                del entrants[key]
        best = {key: min(values.values()) for key, values in entrants.items() if len(values) > 1}
        return {key: [p for p, value in entrants[key].items() if value == best[key]] for key in best}

    def _wins_note(self) -> str:
        wins = Counter(self.cells[best[0]].model for best in self.contests.values() if len(best) == 1)
        labels = dict.fromkeys(cell.model for cell in self.cells.values())
        counts = ", ".join(f"{self._name(label)} {wins[label]}" for label in labels)
        ties = len(self.contests) - wins.total()
        return (
            f"Wins in {len(self.contests)} comparisons at {self.test.digits} decimals: {counts}; ties {ties}."
        )

    def _number(self, value: float, digits: int, column: Statistic) -> str:
        """A scaled error in the thousands is a blow-up, whose decimals would only widen the table."""
        scaled = column.measure in ERRORS and self.run.manifest.config["protocol"]["scale"] != "none"
        return f"{value:.1e}" if scaled and value >= 1000 else number(value, digits)

    def _entry(self, position: int | None, column: Statistic, best: set[int]) -> Entry:
        if position is None:
            return Entry("")
        statistics = self.summary[position]
        if not statistics["repetitions"]:
            return Entry("failed" if statistics["failed"] else "not run")
        value, spread = column.value(statistics), statistics[f"{column.measure}_std"]
        whole = column.measure == "active_neurons"
        text = self._number(value, int(value % 1 > 0) if whole else column.digits, column)
        if self.layout.spread and not math.isnan(spread) and not (whole and spread == 0):
            text += f" ± {self._number(spread, 2 if whole else column.digits, column)}"
        if column.measure == "seconds" and statistics["seconds_shared"]:
            text += f" {SHARED_MARK}"
            self.marks.add(_SHARED_NOTE)
        if statistics["missing"] and not math.isnan(value):
            text += f" [{statistics['repetitions']}]"
            self.marks.add(_PARTIAL_NOTE.format(self.run.repetitions(self.cells[position].dataset)))
        return Entry(text, bold=column == self.test and position in best)

    def _grid(self, parts: list[str]) -> dict[tuple[str, ...], dict[str, int]]:
        """Each row's labels, and its cells by column."""
        grid: dict[tuple[str, ...], dict[str, int]] = {}
        for position, cell in self.cells.items():
            row = tuple(self._label(cell, part) for part in parts)
            column = self._label(cell, self.across) if self.across else ""
            while column in grid.get(row, {}):  # two cells that differ in nothing shown
                row = (*row[:-1], f"{row[-1]}'")
            grid.setdefault(row, {})[column] = position
        return grid

    def _block(
        self, parts: list[str], grid: dict[tuple[str, ...], dict[str, int]], values: list[str]
    ) -> Table:
        best = {p for positions in self.contests.values() for p in positions if self.layout.bold_best}
        table = Table("", [_heading(part) for part in parts], [], label_columns=len(parts))
        if self.across and len(self.columns) == 1:
            table.header += values
            if self.across not in ("dataset", "model"):
                table.spans = [(_heading(self.across), len(values))]
        else:
            table.header += [column.heading for _ in values for column in self.columns]
            prefix = "" if self.across in ("dataset", "model") else f"{self.across} = "
            table.spans = [(prefix + value, len(self.columns)) for value in values if self.across]
        above: tuple[str, ...] = ()
        for labels, cells in grid.items():
            if not cells.keys() & values:
                continue
            if len(parts) > 1 and labels[:1] != above[:1]:
                table.breaks.add(len(table.rows))
            shown = ["" if labels[: i + 1] == above[: i + 1] else label for i, label in enumerate(labels)]
            numbers = [self._entry(cells.get(value), c, best) for value in values for c in self.columns]
            table.rows.append([*map(Entry, shown), *numbers])
            above = labels
        return table

    def tables(self) -> list[Table]:
        parts = self.parts
        grid = self._grid(parts)
        values = list(dict.fromkeys(value for cells in grid.values() for value in cells))
        width = self.layout.wrap or len(values)
        blocks = [self._block(parts, grid, values[i : i + width]) for i in range(0, len(values), width)]
        blocks[0].title = caption(self.run, self.layout, self.columns == [self.test])
        if len(self.columns) == 1 and self.columns != [self.test]:
            blocks[0].title = caption(self.run, self.layout, False, self.columns[0].heading)
        notes = blocks[-1].notes
        notes += [self._wins_note()] if self.layout.wins and self.contests else []
        if any(cell.looks_at_test for cell in self.cells.values()):
            notes.append(TEST_NOTE)
        if self.layout.stat != "median" and any(c.measure == "active_neurons" for c in self.columns):
            notes.append("Neurons: the median number of active neurons.")
        notes += sorted(self.marks) + protocol_notes(self.run, list(self.cells.values()))
        notes += [f"Not shown, but in the CSV: {'; '.join(self.hidden)}."] if self.hidden else []
        notes += failure_notes(self.run, list(self.cells))
        notes += metric_failure_notes(self.run, list(self.cells.values()), self.metric)
        return blocks


def _heading(part: str) -> str:
    return {"dataset": "Data set", "model": "Model", "neurons": "Neurons", "members": "Members"}.get(
        part, part
    )
