"""Arranging a run's cells on the page as a layout asks."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.report.samples import marked
from elmbench.report.tables.best import Score, best_positions, wins_notes
from elmbench.report.tables.captions import caption, failure_notes, metric_failure_notes, protocol_notes
from elmbench.report.tables.measures import Statistic, asked_statistics, known_statistics
from elmbench.report.tables.numbers import PARTIAL_NOTE, error_text, time_marks
from elmbench.report.tables.quotes import QUOTED, Quote, quote_notes, quoted_name
from elmbench.report.tables.shortfall import shortfall_notes
from elmbench.report.tables.table import TEST_NOTE, Entry, Table, number
from elmbench.results.columns import TIMES, option_text
from elmbench.results.manifest import CellInfo
from elmbench.results.run import Run

_ABSENT = "–"

Summary = list[dict[str, Any]]
"""The rows of `summarise`."""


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
    """One layout over the cells at `positions` of a run's manifest. Some of them may be `quotes`."""

    def __init__(
        self,
        run: Run,
        summary: Summary,
        layout: Layout,
        positions: Collection[int],
        quotes: Mapping[int, Quote] | None = None,
    ) -> None:
        self.run, self.summary, self.layout = run, summary, layout
        self.metric = run.metric(layout.metric)
        self.test = known_statistics(layout, self.metric)["test"]
        asked = asked_statistics(layout, self.metric)
        quotes = quotes or {}
        cells = {
            position: run.manifest.cells[position]
            for position in positions
            if position not in quotes or any(column.column in quotes[position].rows for column in asked)
        }
        self.cells, self.hidden = _wanted(run, cells, layout)
        self.quotes = {position: quotes[position] for position in self.cells if position in quotes}
        self.across = layout.columns
        self.down = [name for name in layout.rows if name not in ("dataset", "model", self.across)]
        unplaced = [key for key in run.varying_scenario_keys if key not in (*self.down, self.across)]
        self.parts = [part for part in ("dataset", *unplaced, "model", *self.down) if part != self.across]
        self.columns = [column for column in asked if self._tells_something(column)] or [self.test]
        self.lacks_times = any(column.measure in TIMES[:2] and column not in self.columns for column in asked)
        self.marks: set[str] = set()

    def _value(self, position: int, column: Statistic) -> float:
        quote = self.quotes.get(position)
        return quote.value(column.column) if quote else column.value(self.summary[position])

    def _tells_something(self, column: Statistic) -> bool:
        if column.measure == "active_neurons" and not self.layout.measures:
            return any(self.summary[p]["active_neurons_std"] > 0 for p in self.cells if p not in self.quotes)
        values = (self._value(position, column) for position in self.cells)
        return column == self.test or not all(map(math.isnan, values))

    def _name(self, name: str) -> str:
        return self.layout.names.get(name, name)

    def _label(self, cell: CellInfo, part: str) -> str:
        if part == "dataset":
            return self._name(cell.dataset)
        if part == "model":
            name = self.run.cell_name(cell, (*self.down, self.across or ""), self._name(cell.model))
            return quoted_name(name) if cell.kind == QUOTED else marked(name, cell.looks_at_test)
        settings = self.run.settings(cell)
        return option_text(settings[part]) if part in settings else _ABSENT

    def _scores(self) -> list[Score]:
        ours = ("dataset", "model", *self.run.scenario_keys)
        options = [name for name in (*self.down, self.across) if name and name not in ours]
        scores, sign = [], self.metric.sign
        for position, cell in self.cells.items():
            if not math.isnan(value := self._value(position, self.test)):
                losses = sign * value, sign * float(number(value, self.test.digits))
                labels = tuple(self._label(cell, name) for name in options)
                setting = labels if set(labels) - {_ABSENT} else ()
                scores.append(Score(position, cell.model, self.run.problem(cell), *losses, setting))
        return scores

    def _entry(self, position: int | None, column: Statistic, best: set[int]) -> Entry:
        if position is None:
            return Entry("")
        bold = column == self.test and position in best
        if position in self.quotes:
            return Entry(self.quotes[position].text(column.column, self.layout.spread), bold)
        cell, statistics = self.cells[position], self.summary[position]
        if not statistics["repetitions"]:
            return Entry("failed" if statistics["failed"] else "not run")
        value, spread = column.value(statistics), statistics.get(f"{column.measure}_std", math.nan)
        if math.isnan(value):
            return Entry(_ABSENT)
        whole, info = column.measure == "active_neurons", self.run.dataset(cell.dataset)
        text = error_text(value, int(value % 1 > 0) if whole else column.digits, column.measure, info)
        if self.layout.spread and not math.isnan(spread) and not (whole and spread == 0):
            text += f" ± {error_text(spread, 2 if whole else column.digits, column.measure, info)}"
        marks = time_marks(column.measure, cell, statistics["seconds_shared"])
        if statistics["missing"]:
            marks[f"[{statistics['repetitions']}]"] = PARTIAL_NOTE.format(self.run.repetitions(cell.dataset))
        self.marks.update(marks.values())
        return Entry(" ".join([text, *marks]), bold)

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
        self, parts: list[str], grid: dict[tuple[str, ...], dict[str, int]], values: list[str], best: set[int]
    ) -> Table:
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

    def _notes(self, scores: list[Score]) -> list[str]:
        ours = {position: cell for position, cell in self.cells.items() if position not in self.quotes}
        cells, measures, notes = list(ours.values()), {column.measure for column in self.columns}, []
        if self.layout.wins:
            names = {cell.model: self._name(cell.model) for cell in cells}
            notes += wins_notes([s for s in scores if s.position in ours], names, self.test.digits)
        if any(cell.looks_at_test for cell in cells):
            notes.append(TEST_NOTE)
        if self.layout.stat != "median" and "active_neurons" in measures:
            notes.append("Neurons: the median number of active neurons.")
        notes += sorted(self.marks)
        if self.lacks_times and any(self.summary[position]["repetitions"] for position in ours):
            notes.append("These records are of an earlier format, which kept only the whole time.")
        if measures & {"coverage", "interval_width", "interval_width_original"}:
            coverages = {p: self.summary[p][f"coverage_{self.layout.stat}"] for p in ours}
            notes += shortfall_notes(self.run, coverages, self._name)
        shown = {column.column for column in self.columns}
        notes += quote_notes(r for q in self.quotes.values() for m, r in q.rows.items() if m in shown)
        notes += protocol_notes(self.run, cells)
        if self.hidden:
            notes.append(f"Not shown, but in the CSV: {'; '.join(self.hidden)}.")
        return (
            notes + failure_notes(self.run, list(ours)) + metric_failure_notes(self.run, cells, self.metric)
        )

    def tables(self) -> list[Table]:
        parts, scores = self.parts, self._scores()
        grid, best = self._grid(parts), best_positions(scores) if self.layout.bold_best else set()
        values = list(dict.fromkeys(value for cells in grid.values() for value in cells))
        width = self.layout.wrap or len(values)
        blocks = [self._block(parts, grid, values[i : i + width], best) for i in range(0, len(values), width)]
        blocks[0].title = caption(self.run, self.layout, self.columns == [self.test])
        if len(self.columns) == 1 and self.columns != [self.test]:
            blocks[0].title = caption(self.run, self.layout, False, self.columns[0].heading)
        blocks[-1].notes = self._notes(scores)
        return blocks


def _heading(part: str) -> str:
    return {"dataset": "Data set", "model": "Model", "neurons": "Neurons", "members": "Members"}.get(
        part, part
    )
