"""The one table for a paper: data sets by models, with the ranks and tests below."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from elmbench.data.wording import listed
from elmbench.experiment.config import Layout
from elmbench.report.compare.entrants import Entrant
from elmbench.report.compare.findings import pair_test_name, percent, power_notes
from elmbench.report.compare.ranking_tables import MARKS, entrant_notes, summary_foot, summary_foot_notes
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.tunings import find_tunings
from elmbench.report.tables.captions import contents, failure_notes, protocol_notes, unscored_notes
from elmbench.report.tables.latex import latex_label
from elmbench.report.tables.marks import error_text, value_marks
from elmbench.report.tables.quotes import Quote, quote_notes, quoted_name, quotes
from elmbench.report.tables.table import Entry, Table, number
from elmbench.results.cell import Cell

_MOST_GRID_COLUMNS = 20
_ABSENT = math.nan, Entry("–")


class _Summary:
    def __init__(self, standings: Standings, reported: bool) -> None:
        self.standings, self.run, self.criterion = standings, standings.run, standings.criterion
        self.entrants = self._shown_entrants()
        self.quoted = self._quoted() if reported else {}
        self.marks = {cell: MARKS[outcome] for cell, outcome in standings.outcomes.items()}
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
        return self.standings.dataset_losses.at[dataset, entrant.shown], entry

    def _theirs(self, quote: Quote | None) -> tuple[float, Entry]:
        if quote is None:
            return _ABSENT
        measure, with_spread = self.criterion.measure, self.criterion.stat == "mean"
        return self.criterion.metric.sign * quote.value(measure), Entry(quote.text(measure, with_spread))

    def _with_best_in_bold(self, found: list[tuple[float, Entry]]) -> list[Entry]:
        printed = {
            loss: float(number(loss * self.criterion.metric.factor, self.criterion.digits))
            for loss, _ in found
            if not math.isnan(loss)
        }
        contested = sum(loss in printed for loss, _ in found) > 1
        best = {loss for loss in printed if contested and printed[loss] == min(printed.values())}
        return [replace(entry, bold=loss in best) for loss, entry in found]

    def _row(self, dataset: str) -> list[Entry]:
        found = [self._ours(entrant, dataset) for entrant in self.entrants]
        found += [self._theirs(by_dataset.get(dataset)) for by_dataset in self.quoted.values()]
        return [Entry(self.run.shown(dataset)), *self._with_best_in_bold(found)]

    def _mean_row(self) -> list[Entry]:
        standings, sign = self.standings, self.criterion.metric.sign
        means = [standings.means[one.shown] for one in self.entrants]
        for by_dataset in self.quoted.values():
            means.append(sign * fmean(self._theirs(by_dataset.get(name))[0] for name in standings.cells))
        found = [(sign * mean, Entry(standings.mean_text(mean))) for mean in means]
        return [Entry("Mean"), *self._with_best_in_bold(found)]

    def _foot(self) -> list[list[Entry]]:
        lines, blanks = summary_foot(self.standings, self.entrants), [Entry("")] * len(self.quoted)
        means = [self._mean_row()] if len(self.standings.cells) > 1 else []
        return means + [[Entry(heading), *line, *blanks] for heading, line in lines.items()]

    def _test_notes(self) -> list[str]:
        standings, notes = self.standings, []
        if standings.baseline and self.marks:
            notes.append(
                f"{MARKS[1]} better and {MARKS[-1]} worse in the mean than {standings.baseline.shown}, "
                f"{MARKS[0]} no difference shown: {pair_test_name(self.run)} at {percent(standings.alpha)}, "
                "with Holm's correction over all pairs on a data set."
            )
        if standings.friedman:
            notes.append(f"Ranks are by the unrounded {self.criterion.stat}.")
        tunings = find_tunings(standings)
        return notes + summary_foot_notes(standings) + ([tunings.finding] if tunings else [])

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
        run, notes = self.run, self._test_notes() + entrant_notes(self.entrants)
        if len(self.entrants) < len(self.standings.entrants):
            notes.append(
                f"The best {len(self.entrants)} of {len(self.standings.entrants):,} cells are shown."
            )
        notes += sorted(self.mark_notes)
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
