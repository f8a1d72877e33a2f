"""The one table for a paper: data sets by models, with the ranks and tests below."""

import math
from collections.abc import Sequence
from dataclasses import replace

from elmbench.data.wording import listed
from elmbench.experiment.config import Layout
from elmbench.report.compare.entrants import GRID_NOTE, Entrant
from elmbench.report.compare.findings import (
    p_text,
    pair_test_name,
    power_notes,
    rank_notes,
    reversal_notes,
    same_source_notes,
    wilcoxon_method,
)
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import LEVEL
from elmbench.report.tables.captions import contents, failure_notes, protocol_notes, unscored_notes
from elmbench.report.tables.latex import latex_label
from elmbench.report.tables.marks import error_text, value_marks
from elmbench.report.tables.quotes import Quote, quote_notes, quoted_name, quotes
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number
from elmbench.results.cell import Cell

BETTER, WORSE, ALIKE = "+", "−", "≈"
_MARKS = {1: BETTER, -1: WORSE, 0: ALIKE}
_MOST_GRID_COLUMNS = 20
_ABSENT = math.nan, Entry("–")


class _Summary:
    def __init__(self, standings: Standings, reported: bool) -> None:
        self.standings, self.run, self.criterion = standings, standings.run, standings.criterion
        self.entrants = self._shown_entrants()
        self.quoted = self._quoted() if reported else {}
        self.marks = {cell: _MARKS[outcome] for cell, outcome in standings.outcomes.items()}
        self.mark_notes: set[str] = set()

    def _shown_entrants(self) -> list[Entrant]:
        """Of one model's large grid, the best by rank."""
        standings = self.standings
        if len({cell.model for cell in standings.all_cells}) > 1:
            return standings.entrants
        best = {one.shown for one in standings.by_rank[:_MOST_GRID_COLUMNS]}
        return [one for one in standings.entrants if one.shown in best or one is standings.baseline]

    def _quoted(self) -> dict[str, dict[str, Quote]]:
        """By heading and data set."""
        found: dict[str, dict[str, Quote]] = {}
        for quote in quotes(self.run):
            cell = quote.cell
            here = cell.scenario == self.standings.scenario and cell.dataset in self.standings.cells
            if here and self.criterion.measure in quote.rows:
                heading = quoted_name(cell.shown_name())
                found.setdefault(heading, {})[cell.dataset] = quote
        return found

    def _text(self, cell: Cell) -> str:
        column, digits = self.criterion.column, self.criterion.digits
        text = error_text(self.criterion.value(cell), digits, column, cell)
        if self.criterion.stat == "mean" and cell.statistic(column, "count") > 1:
            text += f" ± {error_text(cell.statistic(column, 'std'), digits, column, cell)}"
        marks = value_marks(column, cell)
        self.mark_notes.update(marks.values())
        return " ".join([text, *marks])

    def _ours(self, entrant: Entrant, dataset: str) -> tuple[float, Entry]:
        """The loss, and the entry."""
        if (cell := entrant.cells.get(dataset)) is None:
            return _ABSENT
        entry = Entry(self._text(cell), mark=self.marks.get(cell, ""))
        return self.standings.losses.at[dataset, entrant.shown], entry

    def _theirs(self, quote: Quote | None) -> tuple[float, Entry]:
        if quote is None:
            return _ABSENT
        measure, with_spread = self.criterion.measure, self.criterion.stat == "mean"
        return self.criterion.metric.sign * quote.value(measure), Entry(quote.text(measure, with_spread))

    def _row(self, dataset: str) -> list[Entry]:
        found = [self._ours(entrant, dataset) for entrant in self.entrants]
        found += [self._theirs(by_dataset.get(dataset)) for by_dataset in self.quoted.values()]
        printed = {
            loss: float(number(loss * self.criterion.metric.factor, self.criterion.digits))
            for loss, _ in found
            if not math.isnan(loss)
        }
        contested = sum(loss in printed for loss, _ in found) > 1
        best = {loss for loss in printed if contested and printed[loss] == min(printed.values())}
        return [Entry(self.run.shown(dataset)), *(replace(e, bold=loss in best) for loss, e in found)]

    def _foot(self) -> list[list[Entry]]:
        tests = self.standings.tests.loc[[one.shown for one in self.entrants]]
        baseline = self.standings.baseline
        lines: dict[str, list[Entry]] = {}
        if self.standings.friedman:
            ranks = tests["mean_rank"]
            lines["Mean rank"] = [Entry(number(rank, 2), rank == ranks.min()) for rank in ranks]
        if baseline and len(self.standings.cells) > 1:
            counts = {row.Index: f"{row.wins}/{row.ties}/{row.losses}" for row in tests.itertuples()}
            lines["W/T/L"] = list(map(Entry, (counts | {baseline.shown: "baseline"}).values()))
            for heading, column in (("p", tests["p_wilcoxon"]), ("p (Holm)", tests["p_holm"])):
                if column.count() and self.standings.wilcoxon_applies:
                    lines[heading] = [
                        Entry("" if name == baseline.shown else p_text(p)) for name, p in column.items()
                    ]
        return [[Entry(heading), *line, *(Entry("") for _ in self.quoted)] for heading, line in lines.items()]

    def _test_notes(self) -> list[str]:
        standings, notes = self.standings, []
        if standings.baseline and self.marks:
            notes.append(
                f"{BETTER} better and {WORSE} worse in the mean than {standings.baseline.shown}, "
                f"{ALIKE} no difference shown: {pair_test_name(self.run)} at {LEVEL:.0%}, "
                "with Holm's correction over all pairs on a data set."
            )
        if standings.baseline and len(standings.cells) > 1:
            notes += [wilcoxon_method(standings), *reversal_notes(standings)]
        if standings.friedman:
            notes += [f"Ranks are by the unrounded {self.criterion.stat}.", *rank_notes(standings.friedman)]
        if standings.wilcoxon_applies:
            notes += same_source_notes(self.run, standings.cells)
        return notes

    def _cautions(self) -> list[str]:
        standings, cautions = self.standings, power_notes(self.standings)
        untested = [
            self.run.shown(dataset)
            for dataset, cells in standings.cells.items()
            if standings.baseline and dataset in standings.baseline.cells
            if len(cells) > 1 and self.marks.keys().isdisjoint(cells)
        ]
        if untested:
            cautions.append(f"Too few different splits for a test on {listed(untested, 5)}.")
        if not standings.baseline and standings.named_baseline and len(standings.entrants) > 1:
            cautions.append(f"The baseline, {standings.named_baseline}, is not one of these columns.")
        return cautions

    def _absence_notes(self, wanted: Sequence[Cell]) -> list[str]:
        """On the models and data sets that have no column or row."""
        models, datasets = {cell.model for cell in self.standings.all_cells}, self.standings.cells
        absent = [cell.model for cell in wanted if cell.model not in models]
        absent += [cell.dataset for cell in wanted if cell.dataset not in datasets]
        names = [self.run.shown(name) for name in dict.fromkeys(absent)]
        return [f"No {self.criterion.metric.label} for {listed(names)}."] if names else []

    def _notes(self, cells: Sequence[Cell]) -> list[str]:
        run, notes = self.run, self._test_notes()
        if any(entrant.is_grid for entrant in self.entrants):
            notes.append(GRID_NOTE)
        if len(self.entrants) < len(self.standings.entrants):
            notes.append(
                f"The best {len(self.entrants)} of {len(self.standings.entrants):,} cells are shown."
            )
        notes += notes_for_marks(entrant.shown for entrant in self.entrants) + sorted(self.mark_notes)
        quoted = (quote for by_dataset in self.quoted.values() for quote in by_dataset.values())
        notes += quote_notes(quote.rows[self.criterion.measure] for quote in quoted)
        notes += self._absence_notes(cells)
        notes += protocol_notes(run, cells) + failure_notes(run, cells, limit=3)
        return notes + unscored_notes(cells, self.criterion.metric)

    def table(self, wanted: Sequence[Cell], label: str) -> Table:
        standings = self.standings
        layout = Layout(spread=self.criterion.stat == "mean", **self.criterion.layout_keys())
        title = ", with ".join(filter(None, [contents(self.run, layout, True), standings.scenario_name]))
        rows = list(map(self._row, standings.cells))
        return Table(
            title[0].upper() + title[1:],
            ["Data set", *(entrant.shown for entrant in self.entrants), *self.quoted],
            rows + self._foot(),
            breaks={len(rows)},
            notes=self._notes([cell for cell in wanted if cell.scenario == standings.scenario]),
            cautions=self._cautions(),
            folds=True,
            latex_label=latex_label(label, standings.scenario_name),
        )


def summary_table(
    standings: Standings, wanted: Sequence[Cell], reported: bool = True, label: str | None = None
) -> Table:
    """`wanted` are the cells asked for, with or without results. A scenario's name is added to the label."""
    label = latex_label(label or "") or latex_label("tab:summary", standings.run.manifest.name)
    return _Summary(standings, reported).table(wanted, label)
