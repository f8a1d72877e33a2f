"""A results folder as data frames. Only the stored keys are used, and no user's code is ever imported."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.errors import ConfigError, ResultsError, suggest
from elmbench.results.cell import CellResults
from elmbench.results.columns import TIMES, measure_columns, option_text
from elmbench.results.manifest import (
    EARLIER_MANIFEST,
    MANIFEST,
    SECONDS,
    CellInfo,
    DatasetInfo,
    ForeignManifestError,
    Manifest,
    MetricInfo,
    read_manifest,
)
from elmbench.results.records import CellEntry, Records, TaskRecord
from elmbench.results.rows import cell_rows, pooled_rounds, row_frame

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    manifest: Manifest
    records: Records

    @classmethod
    def open(cls, path: Path) -> "Run":
        """`path` is a folder, or the manifest that it keeps of an earlier study."""
        path, name = (path.parent, path.name) if _is_manifest(path) else (path, MANIFEST)
        manifest = read_manifest(path, name)
        try:
            records = Records.read(path)
        except OSError as error:
            raise ResultsError(f"{error.filename}: cannot be read: {error.strerror}") from None
        for message in records.damage_report():
            logger.warning("%s: left out; the next run computes what is lost", message)
        return cls(path, manifest, records)

    @cached_property
    def cells(self) -> list[CellResults]:
        return [CellResults(self, position, info) for position, info in enumerate(self.manifest.cells)]

    def dataset(self, name: str) -> DatasetInfo:
        return self._datasets[name]

    @cached_property
    def _datasets(self) -> dict[str, DatasetInfo]:
        return {info.name: info for info in self.manifest.datasets}

    def repetitions(self, dataset: str) -> int:
        return self.dataset(dataset).repetitions or self.manifest.repetitions

    def tasks(self, cell: CellInfo) -> list[TaskRecord]:
        """The records that hold the cell, failures too, in the order of the first N repetitions."""
        found = self.records.by_cell.get(cell.key or "", {})
        last = self.repetitions(cell.dataset)
        return [found[number] for number in sorted(found) if number <= last]

    def entries(self, cell: CellInfo) -> list[CellEntry]:
        return [task["cells"][cell.key] for task in self.tasks(cell)]

    def curves(self, cell: CellInfo) -> list[dict[str, list[float | None]]]:
        """For each repetition of a search, values by generation: `fitness`, and ANHNA's `active_neurons`."""
        return [entry["curves"] for entry in self.entries(cell) if "curves" in entry]

    @cached_property
    def varying_options(self) -> dict[tuple[str, str], list[str]]:
        """For each data set and label, the options that tell its cells apart."""
        grouped: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for cell in self.manifest.cells:
            grouped.setdefault((cell.dataset, cell.model), []).append(cell.options)
        return {group: _varying(options) for group, options in grouped.items()}

    def cell_name(self, cell: CellInfo, without: tuple[str, ...] = (), label: str | None = None) -> str:
        """The label, with the options that tell this cell from its siblings: `elm (neurons=20)`."""
        names = [n for n in self.varying_options[cell.dataset, cell.model] if n in cell.options]
        options = ", ".join(f"{n}={option_text(cell.options[n])}" for n in names if n not in without)
        return f"{label or cell.model} ({options})" if options else label or cell.model

    def scenario_name(self, cell: CellInfo, without: Collection[str] = ()) -> str:
        """What tells the cell's scenario from the run's others: `outliers=0.1`. Empty if there is one."""
        keys = [key for key in self.varying_scenario_keys if key in cell.scenario and key not in without]
        return ", ".join(f"{key}={option_text(cell.scenario[key])}" for key in keys)

    def problem(self, cell: CellInfo) -> str:
        """The data set with its scenario. Models are compared within a problem, never across."""
        scenario = self.scenario_name(cell)
        return f"{cell.dataset} ({scenario})" if scenario else cell.dataset

    @cached_property
    def scenario_keys(self) -> list[str]:
        return list(dict.fromkeys(key for cell in self.manifest.cells for key in cell.scenario))

    @cached_property
    def varying_scenario_keys(self) -> list[str]:
        return _varying([cell.scenario for cell in self.manifest.cells])

    def settings(self, cell: CellInfo, selected: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The scenario's keys and the options. An option named like one of our columns gets a prefix."""
        return cell.scenario | {
            f"param_{name}" if name in self.scenario_keys or name.startswith(self._scores) else name: value
            for name, value in (cell.options | dict(selected or {})).items()
        }

    @cached_property
    def _scores(self) -> tuple[str, ...]:
        return tuple(column for metric in self.manifest.metrics for column in metric.columns)

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        """Those that models can be ranked by. The first is the one to show when none is asked for."""
        ranking = [metric for metric in self.manifest.metrics if metric.greater_is_better is not None]
        return {m.name: m for m in sorted([SECONDS, *ranking], key=lambda metric: not metric.always)}

    def metric(self, name: str) -> MetricInfo:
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
        """A row for each cell and repetition, without the options. `cell` indexes `manifest.cells`.

        A failed fit has its `error`, and NaN for every measure. `selected` holds what `select` chose.
        """
        metrics, cells = self.manifest.metrics, enumerate(self.manifest.cells)
        return row_frame(
            [row for at, cell in cells for row in cell_rows(at, cell, self.tasks(cell), metrics)], metrics
        )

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
            self._pivots[measure, by_fold] = wide.reindex(columns=range(len(self.cells))).astype(float)
        return self._pivots[measure, by_fold]

    @cached_property
    def _pivots(self) -> dict[tuple[str, bool], pd.DataFrame]:
        return {}


def _varying(settings: list[dict[str, Any]]) -> list[str]:
    names = dict.fromkeys(name for values in settings for name in values)
    return [name for name in names if any(values.get(name) != settings[0].get(name) for values in settings)]


def _is_manifest(path: Path) -> bool:
    return path.match(EARLIER_MANIFEST.format("*")) and path.is_file()


def find_runs(path: Path) -> list[Run]:
    """Every run at or under `path`, in order of name."""
    if _is_manifest(path):
        return [Run.open(path)]
    if not path.is_dir():
        raise ResultsError(f"{path}: there is no such folder. Give one that `elmbench run` wrote to.")
    runs = []
    for folder in sorted(found.parent for found in path.rglob(MANIFEST)):
        try:
            runs.append(Run.open(folder))
        except ForeignManifestError as error:
            logger.warning("%s", error)
    if not runs:
        raise ResultsError(f"{path}: no run is at or under it. `elmbench run` makes one.")
    return runs


def one_run(path: Path) -> Run:
    if (path / MANIFEST).is_file():
        return Run.open(path)
    runs = find_runs(path)
    if len(runs) > 1:
        raise ResultsError(f"{path} holds several runs. Name one: {', '.join(str(run.path) for run in runs)}")
    return runs[0]


def named_runs(path: Path) -> dict[str, Run]:
    """By the `run` column: each run's path relative to the one that the user gave."""
    root = path.parent if _is_manifest(path) else path
    return {run.path.relative_to(root).as_posix(): run for run in find_runs(path)}
