"""The plan of a run: what run.json will say, and the tasks that a folder still lacks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from elmbench.experiment.load import Experiment
from elmbench.experiment.tasks import PlannedCell, Task, splitter_id
from elmbench.models.sharing import sharing_groups
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.results.manifest import CellInfo, DatasetInfo, Manifest, MetricInfo
from elmbench.results.records import Records, lacks_score


@dataclass
class Plan:
    experiment: Experiment
    datasets: list[DatasetInfo] = field(default_factory=list)
    listed: list[CellInfo] = field(default_factory=list)
    """All the config's cells, for run.json."""
    cells: list[PlannedCell] = field(default_factory=list)
    """Those of them that this run is asked for."""
    payloads: dict[str, Any] = field(default_factory=dict)
    """What workers must hold, by name: each data set's splitter, and users' code."""
    unavailable: list[str] = field(default_factory=list)
    """The data sets that could not be had."""
    metrics: list[Metric] = field(default_factory=list)
    """Those that the kind of target always has, and then those that the config asks for."""

    @property
    def repetitions(self) -> int:
        return self.experiment.repetitions_for()

    def metrics_for(self, dataset: str) -> list[Metric]:
        positive = self.payloads[splitter_id(dataset)].dataset.positive
        return [metric.with_positive(positive) for metric in self.metrics]

    def distinct_cells(self) -> Iterator[list[PlannedCell]]:
        """By data set and scenario. Two labels, names of a data set or scenarios may be one cell."""
        by_key: dict[str, PlannedCell] = {}
        for cell in sorted(self.cells, key=lambda cell: -len(cell.repetitions)):
            by_key.setdefault(cell.key, cell)
        return (list(cells) for _, cells in groupby(by_key.values(), attrgetter("dataset", "scenario")))

    def tasks(self, records: Records, stale: Collection[str] = ()) -> Iterator[Task]:
        """Yield the tasks that `records` lack, and those of the cells whose keys are `stale`.

        They come repetition by repetition, so that a stopped run has some of everything. For a cell under
        `select: test` they only score the grid, and `chosen_fits` follows.
        """
        groups = [
            [replace(cells[at], key=cells[at].grid_key or cells[at].key) for at in group]
            for cells in self.distinct_cells()
            for group in sharing_groups([cell.model for cell in cells])
        ]
        for repetition in max((cell.repetitions for cell in self.cells), key=len, default=()):
            for cells in groups:
                if repetition in cells[0].repetitions:
                    task = self.task(repetition, cells)
                    if due := [cell for cell in cells if cell.key in stale or is_due(task, cell, records)]:
                        yield replace(task, cells=due)

    def task(self, repetition: int, cells: list[PlannedCell]) -> Task:
        pooled = cells[0].pooled_folds is not None
        if cells[0].scores_grid:
            return Task(repetition, cells)
        metrics = [m for m in self.metrics_for(cells[0].dataset) if not pooled or m.pooling != "predictions"]
        saving = self.experiment.settings.save_predictions or pooled or cells[0].has_time
        return Task(repetition, cells, saving, metrics)

    def manifest(self, environments: list[dict[str, Any]]) -> Manifest:
        return Manifest(
            name=self.experiment.settings.name,
            seed=self.experiment.settings.seed,
            repetitions=self.repetitions,
            config=self.experiment.resolved,
            tables=[
                layout.model_dump(mode="json", exclude_defaults=True) for layout in self.experiment.layouts
            ],
            environments=environments,
            metrics=list(map(MetricInfo.of, self.metrics)),
            datasets=self.datasets,
            cells=self.listed,
        )


def is_due(task: Task, cell: PlannedCell, records: Records) -> bool:
    if not records.has(cell.key, task.repetition, with_predictions=task.save_predictions):
        return True
    entry = records.entry(cell.key, task.repetition) or {}
    return "predictions" not in entry and any(lacks_score(entry, metric) for metric in task.metrics)
