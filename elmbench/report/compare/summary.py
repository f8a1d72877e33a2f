"""The one table for a paper: data sets by models, with the ranks and tests below."""

import math
from collections.abc import Sequence

import numpy as np

from elmbench.data.wording import listed
from elmbench.experiment.config import Layout
from elmbench.report.compare.entrants import GRID_NOTE, Entrant
from elmbench.report.compare.findings import (
    p_text,
    power_notes,
    rank_notes,
    same_source_notes,
    wilcoxon_method,
)
from elmbench.report.compare.pairs import paired_tests
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import LEVEL, holm
from elmbench.report.names import shown_cell, shown_name
from elmbench.report.samples import samples, shared_times
from elmbench.report.tables.captions import contents, failure_notes, metric_failure_notes, protocol_notes
from elmbench.report.tables.numbers import PARTIAL_NOTE, error_text, time_marks
from elmbench.report.tables.paper import latex_label
from elmbench.report.tables.quotes import Quote, quote_notes, quoted_name, quotes, with_quotes
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number

BETTER, WORSE, ALIKE = "+", "−", "≈"
_MOST_GRID_COLUMNS = 20


class _Summary:
    def __init__(self, standings: Standings, reported: bool) -> None:
        self.standings, self.run, self.criterion = standings, standings.run, standings.criterion
        self.entrants = self._shown_entrants()
        self.quoted = self._quoted() if reported else {}
        self.samples = samples(self.run, self.criterion.column)
        self.fits = samples(self.run, "test_mae", by_fold=True).count()
        self.marks, self.untested = self._marks()
        self.mark_notes: set[str] = set()

    def _shown_entrants(self) -> list[Entrant]:
        """Of one model's large grid, the best by rank."""
        standings, cells = self.standings, self.run.manifest.cells
        if len({cells[p].model for positions in standings.cells.values() for p in positions}) > 1:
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
                heading = quoted_name(shown_cell(with_quotes(self.run)[0], cell))
                found.setdefault(heading, {})[cell.dataset] = quote
        return found

    def _marks(self) -> tuple[dict[int, str], list[str]]:
        """By position, how each cell differs from the baseline's; and the data sets that have no test."""
        marks, untested, baseline = {}, [], self.standings.baseline
        for dataset, base in baseline.cells.items() if baseline else ():
            rivals = [
                one.cells[dataset] for one in self.entrants if one is not baseline and dataset in one.cells
            ]
            pairs = paired_tests(self.run, [(rival, base) for rival in rivals], self.criterion.metric.name)
            gains = -self.criterion.metric.sign * pairs["difference"]
            for rival, gain, p in zip(rivals, gains, holm(pairs["p"].to_numpy(float)), strict=True):
                if not np.isnan(p):
                    marks[rival] = ALIKE if p >= LEVEL else BETTER if gain > 0 else WORSE
            if rivals and pairs["p"].isna().all():
                untested.append(shown_name(self.run, dataset))
        return marks, untested

    def _text(self, position: int) -> str:
        cell, column, digits = self.run.manifest.cells[position], self.criterion.column, self.criterion.digits
        values, info = self.samples[position], self.run.dataset(cell.dataset)
        text = error_text(values.agg(self.criterion.stat), digits, column, info)
        if self.criterion.stat == "mean" and values.count() > 1:
            text += f" ± {error_text(values.std(), digits, column, info)}"
        marks = time_marks(column, cell, position in shared_times(self.run))
        if self.fits[position] < (repetitions := self.run.repetitions(cell.dataset)):
            marks[f"[{self.fits[position]}]"] = PARTIAL_NOTE.format(repetitions)
        self.mark_notes.update(marks.values())
        return " ".join([text, *marks])

    def _row(self, dataset: str) -> list[Entry]:
        measure, sign = self.criterion.measure, self.criterion.metric.sign
        found = []
        for entrant in self.entrants:
            position, loss = entrant.cells.get(dataset), self.standings.losses.at[dataset, entrant.shown]
            found.append(
                (loss, "–", "")
                if position is None
                else (loss, self._text(position), self.marks.get(position, ""))
            )
        for by_dataset in self.quoted.values():
            quote, spread = by_dataset.get(dataset), self.criterion.stat == "mean"
            found.append(
                (sign * quote.value(measure), quote.text(measure, spread), "")
                if quote
                else (math.nan, "–", "")
            )
        printed = [
            math.nan if math.isnan(loss) else float(number(loss, self.criterion.digits)) for loss, *_ in found
        ]
        best = np.nanmin(printed) if np.isfinite(printed).sum() > 1 else None
        entries = [
            Entry(text, value == best, mark) for value, (_, text, mark) in zip(printed, found, strict=True)
        ]
        return [Entry(shown_name(self.run, dataset)), *entries]

    def _foot(self) -> list[list[Entry]]:
        tests = self.standings.tests.loc[[entrant.shown for entrant in self.entrants]]
        lines: dict[str, list[Entry]] = {}
        if self.standings.ranking:
            ranks = tests["mean_rank"]
            lines["Mean rank"] = [Entry(number(rank, 2), rank == ranks.min()) for rank in ranks]
        if baseline := self.standings.baseline:
            counts = (f"{row.wins}/{row.ties}/{row.losses}" for row in tests.itertuples())
            texts = {
                "W/T/L": counts,
                "p": map(p_text, tests["p_wilcoxon"]),
                "p (Holm)": map(p_text, tests["p_holm"]),
            }
            for heading, line in texts.items():
                own = "baseline" if heading == "W/T/L" else ""
                if heading == "W/T/L" or tests["p_holm"].count():
                    lines[heading] = [
                        Entry(own if e is baseline else t) for e, t in zip(self.entrants, line, strict=True)
                    ]
        return [[Entry(heading), *line, *[Entry("")] * len(self.quoted)] for heading, line in lines.items()]

    def _test_notes(self) -> list[str]:
        standings, notes = self.standings, []
        if standings.baseline and self.marks:
            notes.append(
                f"{BETTER} better and {WORSE} worse in the mean than {standings.baseline.shown}, "
                f"{ALIKE} no difference shown: the Nadeau–Bengio corrected t-test at {LEVEL:.0%}, "
                "with Holm's correction within a data set."
            )
        if self.untested:
            notes.append(f"Too few different splits for a test on {listed(self.untested, 5)}.")
        if standings.baseline:
            notes += [wilcoxon_method(standings), *power_notes(standings)]
        elif standings.named_baseline and len(standings.entrants) > 1:
            notes.append(f"The baseline, {standings.named_baseline}, is not one of these columns.")
        if standings.ranking:
            notes += [f"Ranks are by the unrounded {self.criterion.stat}.", *rank_notes(standings.ranking)]
            notes += same_source_notes(self.run, standings.cells)
        return notes

    def _notes(self, wanted: Sequence[int]) -> list[str]:
        run, notes = self.run, self._test_notes()
        cells = [run.manifest.cells[position] for position in wanted]
        if any(entrant.is_grid for entrant in self.entrants):
            notes.append(GRID_NOTE)
        if len(self.entrants) < len(self.standings.entrants):
            notes.append(
                f"The best {len(self.entrants)} of {len(self.standings.entrants):,} cells are shown."
            )
        notes += notes_for_marks(entrant.shown for entrant in self.entrants) + sorted(self.mark_notes)
        quoted = (quote for by_dataset in self.quoted.values() for quote in by_dataset.values())
        notes += quote_notes(quote.rows[self.criterion.measure] for quote in quoted)
        notes += protocol_notes(run, cells) + failure_notes(run, wanted, limit=3)
        return notes + metric_failure_notes(run, cells, self.criterion.metric)

    def table(self, wanted: Sequence[int], label: str) -> Table:
        standings, cells = self.standings, self.run.manifest.cells
        layout = Layout(spread=self.criterion.stat == "mean", **self.criterion.layout_keys())
        title = ", with ".join(filter(None, [contents(self.run, layout, True), standings.scenario_name]))
        rows = list(map(self._row, standings.cells))
        return Table(
            title[0].upper() + title[1:],
            ["Data set", *(entrant.shown for entrant in self.entrants), *self.quoted],
            rows + self._foot(),
            breaks={len(rows)},
            notes=self._notes([p for p in wanted if cells[p].scenario == standings.scenario]),
            folds=True,
            latex_label=latex_label(label, standings.scenario_name),
        )


def summary_table(
    standings: Standings, wanted: Sequence[int], reported: bool = True, label: str | None = None
) -> Table:
    """`wanted` are the cells asked for, with or without results. A scenario's name is added to the label."""
    label = latex_label(label or "") or latex_label("tab:summary", standings.run.manifest.name)
    return _Summary(standings, reported).table(wanted, label)
