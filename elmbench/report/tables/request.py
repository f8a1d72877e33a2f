"""What `elmbench table` prints for one run or several."""

import logging
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from elmbench.errors import ConfigError
from elmbench.experiment.config import Layout
from elmbench.report.criterion import criterion_of
from elmbench.report.filters import wanted_cells
from elmbench.report.tables.chosen import (
    chosen_frame,
    chosen_tables,
    commonest_table,
    edge_warnings,
    find_choices,
)
from elmbench.report.tables.escape import csv_text
from elmbench.report.tables.latex import with_labels
from elmbench.report.tables.layouts import run_tables
from elmbench.report.tables.quotes import no_quotes_reason, quoted_criteria, quotes_frame
from elmbench.report.tables.render import for_printing
from elmbench.report.tables.table import Table
from elmbench.results.cell import Cell
from elmbench.results.frames import summary_frame
from elmbench.results.run import Run

logger = logging.getLogger(__name__)


class TableRequest:
    """`changes` override keys of every layout. Empty `datasets` or `models` mean all."""

    def __init__(
        self,
        runs: dict[str, Run],
        changes: Mapping[str, Any],
        datasets: Collection[str],
        models: Collection[str],
    ) -> None:
        self.runs, self.changes, self.datasets = runs, dict(changes), datasets
        self.wanted = wanted_cells([cell for run in runs.values() for cell in run.cells], datasets, models)
        if metric := changes.get("metric"):  # of several runs, those that have it
            self.runs = {
                name: run for name, run in runs.items() if {metric, metric.lower()} & run.metrics.keys()
            }
            self.changes["metric"] = next(iter((self.runs or runs).values())).metric(metric).name

    def _rendered(self, by_run: Mapping[str, list[Table]], output_format: str, label: str | None) -> str:
        for name, tables in by_run.items():
            for table in tables:
                if table.title and len(self.runs) > 1:
                    table.title = f"[{name}] {table.title}"
        tables = [table for tables in by_run.values() for table in tables]
        return for_printing(with_labels(tables, label) if label else tables, output_format)

    def _cells(self, run: Run) -> list[Cell]:
        return [cell for cell in self.wanted if cell.run is run]

    def _frame(self) -> pd.DataFrame:
        frame = summary_frame(self.runs, set(self.wanted))
        if not self.changes.get("reported"):
            return frame
        quoted = quotes_frame(self.runs).assign(quoted=True)
        if self.datasets:
            quoted = quoted[quoted["dataset"].isin({cell.dataset for cell in self.wanted})]
        return pd.concat(
            [frame.assign(quoted=False).astype(object), quoted.astype(object)], ignore_index=True
        )

    def _changes(self, run: Run, times: bool) -> dict[str, Any]:
        if not times:
            return self.changes
        layout = Layout(
            title="Times", metric="seconds", digits=4, stat=criterion_of(run).stat, names=run.given_names
        )
        return layout.model_dump() | self.changes

    def results(self, output_format: str, label: str | None = None, times: bool = False) -> str:
        """With `times`, one table of the times stands in place of the layouts."""
        runs = self.runs.values()
        if self.changes.get("reported") and not any(quoted_criteria(run, self.changes) for run in runs):
            for run in runs:
                logger.warning("%s", no_quotes_reason(run))
        if output_format == "csv":
            return csv_text(self._frame())
        by_run = {
            n: run_tables(run, self._changes(run, times), self._cells(run)) for n, run in self.runs.items()
        }
        if not any(by_run.values()):
            raise ConfigError("no cell has both that data set and that model")
        return self._rendered(by_run, output_format, label)

    def choices(self, output_format: str, label: str | None = None, everything: bool = False) -> str:
        """With `everything`, a table of counts follows for each model and option."""
        found = {name: find_choices(self._cells(run)) for name, run in self.runs.items()}
        if not any(found.values()):
            raise ConfigError(
                "--chosen: no model here has chosen from a grid. Give one `select: cv` and run it."
            )
        for name, run in self.runs.items():
            for warning in edge_warnings(run, found[name]):
                logger.warning("%s", warning)
        if output_format == "csv":
            return csv_text(chosen_frame(found))
        by_run = {
            name: [
                commonest_table(run, found[name]),
                *(chosen_tables(run, found[name]) if everything else ()),
            ]
            for name, run in self.runs.items()
            if found[name]
        }
        return self._rendered(by_run, output_format, label)
