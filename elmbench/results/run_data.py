"""A run's manifest and records as data frames. No user's code is ever imported to read them."""

from collections import ChainMap, Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.arrays import Vector
from elmbench.errors import ConfigError, suggest
from elmbench.results.columns import TIMES, measure_columns
from elmbench.results.manifest import SECONDS, DatasetInfo, Manifest, MetricInfo
from elmbench.results.records import Records, TaskRecord
from elmbench.results.repetitions import cell_rows, pooled_rounds, row_frame


@dataclass(frozen=True, eq=False)
class RunData:
    """The names, metrics and scores that a run's cells have in common. It knows a cell by its position."""

    path: Path
    manifest: Manifest
    records: Records

    def dataset(self, name: str) -> DatasetInfo:
        return self._datasets[name]

    @cached_property
    def _datasets(self) -> dict[str, DatasetInfo]:
        return {info.name: info for info in self.manifest.datasets}

    def repetitions(self, dataset: str) -> int:
        return self.dataset(dataset).repetitions or self.manifest.repetitions

    def tasks(self, key: str | None, dataset: str) -> list[TaskRecord]:
        """Return the records that hold the cell with this key, failures too, in the order of repetitions."""
        found = self.records.by_cell.get(key or "", {})
        return [found[number] for number in sorted(found) if number <= self.repetitions(dataset)]

    @cached_property
    def varying_options(self) -> dict[tuple[str, str], list[str]]:
        """For each data set and label, the options that tell its cells apart."""
        grouped: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for cell in self.manifest.cells:
            grouped.setdefault((cell.dataset, cell.model), []).append(cell.options)
        return {group: _varying(options) for group, options in grouped.items()}

    @cached_property
    def given_names(self) -> dict[str, str]:
        """The `names` of its layouts. Where two disagree, the first holds."""
        return dict(ChainMap(*(layout.get("names", {}) for layout in self.manifest.tables)))

    @cached_property
    def _shown_names(self) -> dict[str, str]:
        """Two models or data sets that would get one name keep their own beside it."""
        names, distinct, cells = self.given_names, dict(self.given_names), self.manifest.cells
        for group in ({cell.model for cell in cells}, {cell.dataset for cell in cells}):
            uses = Counter(names.get(own, own) for own in group)
            shared = (own for own in group if names.get(own, own) != own and uses[names[own]] > 1)
            distinct |= {own: f"{names[own]} ({own})" for own in shared}
        return distinct

    def shown(self, name: str) -> str:
        """What tables and figures print for a label or a data set."""
        return self._shown_names.get(name, name)

    @cached_property
    def scenario_keys(self) -> list[str]:
        return list(dict.fromkeys(key for cell in self.manifest.cells for key in cell.scenario))

    @cached_property
    def varying_scenario_keys(self) -> list[str]:
        return _varying([cell.scenario for cell in self.manifest.cells])

    @cached_property
    def score_columns(self) -> tuple[str, ...]:
        return tuple(column for metric in self.manifest.metrics for column in metric.columns)

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        """Those that models can be ranked by. The first is the one to show when none is asked for."""
        ranking = [metric for metric in self.manifest.metrics if metric.greater_is_better is not None]
        return {m.name: m for m in sorted([SECONDS, *ranking], key=lambda metric: not metric.always)}

    @property
    def interval_metrics(self) -> list[MetricInfo]:
        """Those that describe a model's intervals, and rank no model."""
        return [metric for metric in self.manifest.metrics if metric.greater_is_better is None]

    def metric(self, name: str | None) -> MetricInfo:
        """The metric of this name, or without one, the first."""
        if name is None:
            return next(iter(self.metrics.values()))
        if found := self.metrics.get(name) or self.metrics.get(name.lower()):
            return found
        raise ConfigError(
            f"{self.path} has no metric {name!r}. {suggest(name, self.metrics)} "
            "To add one, list it under `metrics` in the config and run that again."
        )

    @cached_property
    def measures(self) -> list[str]:
        """The numeric columns of `rows` that this run has."""
        tunes = any("select" in cell.options for cell in self.manifest.cells)
        return measure_columns(self.manifest.metrics, [t for t in TIMES if tunes or t != "select_seconds"])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row for each cell and repetition, without the options. `cell` is the cell's position.

        A failed fit has its `error`, and NaN for every measure. `selected` holds what `select` chose.
        """
        rows: list[dict[str, Any]] = []
        for position, cell in enumerate(self.manifest.cells):
            rows += cell_rows(self.manifest, position, self.tasks(cell.key, cell.dataset))
        return row_frame(rows, self.manifest.metrics)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """What statistics are taken over: the measures of the fits that worked, with small folds pooled."""
        rows = self.rows[self.rows["error"] == ""]
        parts = []
        for info in self.manifest.datasets:
            if info.split.pooled and (own := rows["dataset"] == info.name).any():
                parts.append(pooled_rounds(rows[own], self.measures, self.metrics, info.split.folds))
                rows = rows[~own]
        parts += [rows[["cell", "repetition", *self.measures]]] if len(rows) or not parts else []
        return pd.concat(parts, ignore_index=True)

    def by_repetition(self, measure: str, by_fold: bool = False) -> pd.DataFrame:
        """A row for each repetition and a column for each cell's position; NaN where a fit failed or is due.

        Small folds are pooled into a row for each round, unless `by_fold`.
        """
        if (measure, by_fold) not in self._pivots:
            rows = self.rows if by_fold else self.scores
            wide = rows.pivot(index="repetition", columns="cell", values=measure)
            positions = range(len(self.manifest.cells))
            self._pivots[measure, by_fold] = wide.reindex(columns=positions).astype(float)
        return self._pivots[measure, by_fold]

    def statistics(self, measure: str, stat: str) -> Vector:
        """The `median`, `mean`, `std` or `count` of each column of `by_repetition`."""
        if (measure, stat) not in self._statistics:
            self._statistics[measure, stat] = getattr(self.by_repetition(measure), stat)().to_numpy(float)
        return self._statistics[measure, stat]

    @cached_property
    def _statistics(self) -> dict[tuple[str, str], Vector]:
        return {}

    @cached_property
    def _pivots(self) -> dict[tuple[str, bool], pd.DataFrame]:
        return {}


def _varying(settings: list[dict[str, Any]]) -> list[str]:
    names = dict.fromkeys(name for values in settings for name in values)
    return [name for name in names if any(values.get(name) != settings[0].get(name) for values in settings)]
