"""Arranging a run's cells on the page as a layout asks."""

import math
from collections.abc import Iterable, Sequence

from elmbench.experiment.config import Layout
from elmbench.report.tables.best import Score, best_cells, wins_notes
from elmbench.report.tables.captions import caption, failure_notes, protocol_notes, unscored_notes
from elmbench.report.tables.marks import error_text, marked, value_marks
from elmbench.report.tables.measures import Statistic, asked_statistics, known_statistics
from elmbench.report.tables.quotes import QUOTED, quote_notes, quoted_name, quotes
from elmbench.report.tables.shortfall import shortfall_notes
from elmbench.report.tables.table import TEST_NOTE, Entry, Table, number
from elmbench.results.cell import Cell
from elmbench.results.columns import TIMES, option_text
from elmbench.results.run import Run

_ABSENT = "–"


def _wanted(cells: list[Cell], layout: Layout) -> tuple[list[Cell], list[str]]:
    """The cells whose values `rows` lists, and the option values that this hides."""
    hidden = []
    for name, wanted in layout.rows.items():
        settings = {cell: cell.settings() | {"dataset": cell.dataset, "model": cell.model} for cell in cells}
        values = {cell: own[name] for cell, own in settings.items() if name in own}
        unwanted = {
            cell: value for cell, value in values.items() if wanted is not None and value not in wanted
        }
        if 0 < len(unwanted) < len(values):  # a list that matches nothing, as after --set, hides nothing
            cells = [cell for cell in cells if cell not in unwanted]
            if name not in ("dataset", "model"):
                hidden.append(f"{name} {', '.join(dict.fromkeys(map(option_text, unwanted.values())))}")
    return cells, hidden


def _beside_ours(cells: Sequence[Cell], quoted: Iterable[Cell]) -> list[Cell]:
    """Each quoted cell follows the last of ours on its data set and scenario."""
    last = {cell.problem: cell.position for cell in cells}
    places = {cell: cell.position for cell in cells} | {
        c: last[c.problem] for c in quoted if c.problem in last
    }
    return sorted(places, key=places.__getitem__)


class Arrangement:
    """One layout over some cells of a run, with the quotes that it asks for."""

    def __init__(self, run: Run, layout: Layout, cells: Sequence[Cell]) -> None:
        self.run, self.layout, self.metric = run, layout, run.metric(layout.metric)
        self.test, asked = known_statistics(run, layout)["test"], asked_statistics(run, layout)
        found = quotes(run) if layout.reported else []
        quoted = {
            quote.cell: quote for quote in found if any(column.column in quote.rows for column in asked)
        }
        self.cells, self.hidden = _wanted(_beside_ours(cells, quoted), layout)
        self.quotes = {cell: quoted[cell] for cell in self.cells if cell in quoted}
        self.ours = [cell for cell in self.cells if cell not in quoted]
        self.across = layout.columns
        self.down = [name for name in layout.rows if name not in ("dataset", "model", self.across)]
        unplaced = [key for key in run.varying_scenario_keys if key not in (*self.down, self.across)]
        self.parts = [part for part in ("dataset", *unplaced, "model", *self.down) if part != self.across]
        self.columns = [column for column in asked if self._tells_something(column)] or [self.test]
        self.lacks_times = any(column.measure in TIMES[:2] and column not in self.columns for column in asked)
        self.marks: set[str] = set()

    def _value(self, cell: Cell, column: Statistic) -> float:
        if quote := self.quotes.get(cell):
            return quote.value(column.column)
        return (
            cell.statistic(column.measure, column.stat) if column.measure in self.run.measures else math.nan
        )

    def _tells_something(self, column: Statistic) -> bool:
        if column.measure == "active_neurons" and not self.layout.measures:
            return any(cell.statistic(column.measure, "std") > 0 for cell in self.ours)
        return column == self.test or not all(math.isnan(self._value(cell, column)) for cell in self.cells)

    def _name(self, name: str) -> str:
        return self.layout.names.get(name, name)

    def _label(self, cell: Cell, part: str) -> str:
        if part == "dataset":
            return self._name(cell.dataset)
        if part == "model":
            name = cell.name((*self.down, self.across or ""), self._name(cell.model))
            return quoted_name(name) if cell.kind == QUOTED else marked(name, cell.looks_at_test)
        settings = cell.settings()
        return option_text(settings[part]) if part in settings else _ABSENT

    def _scores(self) -> list[Score]:
        ours = ("dataset", "model", *self.run.scenario_keys)
        options = [name for name in (*self.down, self.across) if name and name not in ours]
        scores, sign = [], self.metric.sign
        for cell in self.cells:
            if not math.isnan(value := self._value(cell, self.test)):
                losses = sign * value, sign * float(number(value * self.metric.factor, self.test.digits))
                labels = tuple(self._label(cell, name) for name in options)
                setting = labels if set(labels) - {_ABSENT} else ()
                scores.append(Score(cell, *losses, setting))
        return scores

    def _entry(self, cell: Cell | None, column: Statistic, best: set[Cell]) -> Entry:
        if cell is None:
            return Entry("")
        bold = column == self.test and cell in best
        if cell in self.quotes:
            return Entry(self.quotes[cell].text(column.column, self.layout.spread), bold)
        if not cell.fits:
            return Entry("failed" if cell.tasks else "not run")
        if math.isnan(value := self._value(cell, column)):
            return Entry(_ABSENT)
        whole = column.measure == "active_neurons"
        text = error_text(value, int(value % 1 > 0) if whole else column.digits, column.measure, cell)
        spread = cell.statistic(column.measure, "std") if self.layout.spread else math.nan
        if not math.isnan(spread) and not (whole and spread == 0):
            text += f" ± {error_text(spread, 2 if whole else column.digits, column.measure, cell)}"
        marks = value_marks(column.measure, cell)
        self.marks.update(marks.values())
        return Entry(" ".join([text, *marks]), bold)

    def _grid(self, parts: list[str]) -> dict[tuple[str, ...], dict[str, Cell]]:
        """Each row's labels, and its cells by column."""
        grid: dict[tuple[str, ...], dict[str, Cell]] = {}
        for cell in self.cells:
            row = tuple(self._label(cell, part) for part in parts)
            column = self._label(cell, self.across) if self.across else ""
            while column in grid.get(row, {}):  # two cells that differ in nothing shown
                row = (*row[:-1], f"{row[-1]}'")
            grid.setdefault(row, {})[column] = cell
        return grid

    def _block(
        self,
        parts: list[str],
        grid: dict[tuple[str, ...], dict[str, Cell]],
        values: list[str],
        best: set[Cell],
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
        cells, measures, notes = self.ours, {column.measure for column in self.columns}, []
        if self.layout.wins:
            names = {cell.model: self._name(cell.model) for cell in cells}
            notes += wins_notes([s for s in scores if s.cell not in self.quotes], names, self.test.digits)
        if any(cell.looks_at_test for cell in cells):
            notes.append(TEST_NOTE)
        if self.layout.stat != "median" and "active_neurons" in measures:
            notes.append("Neurons: the median number of active neurons.")
        notes += sorted(self.marks)
        if self.lacks_times and any(cell.fits for cell in cells):
            notes.append("These records are of an earlier format, which kept only the whole time.")
        if any(measures & {*m.columns, *m.original_columns} for m in self.run.interval_metrics):
            for metric in filter(lambda metric: metric.nominal, self.run.interval_metrics):
                notes += shortfall_notes(cells, metric, self.layout.stat, self._name)
        shown = {column.column for column in self.columns}
        notes += quote_notes(r for q in self.quotes.values() for m, r in q.rows.items() if m in shown)
        notes += protocol_notes(self.run, cells)
        return notes + failure_notes(self.run, cells) + unscored_notes(cells, self.metric)

    def tables(self) -> list[Table]:
        parts, scores = self.parts, self._scores()
        grid, best = self._grid(parts), best_cells(scores) if self.layout.bold_best else set()
        values = list(dict.fromkeys(value for cells in grid.values() for value in cells))
        width = self.layout.wrap or len(values)
        blocks = [self._block(parts, grid, values[i : i + width], best) for i in range(0, len(values), width)]
        blocks[0].title = caption(self.run, self.layout, self.columns == [self.test])
        if len(self.columns) == 1 and self.columns != [self.test]:
            blocks[0].title = caption(self.run, self.layout, False, self.columns[0])
        blocks[-1].notes = self._notes(scores)
        if self.hidden:
            blocks[-1].cautions.append(f"Not shown, but in the CSV: {'; '.join(self.hidden)}.")
        return blocks


def _heading(part: str) -> str:
    return {"dataset": "Data set", "model": "Model", "neurons": "Neurons", "members": "Members"}.get(
        part, part
    )
