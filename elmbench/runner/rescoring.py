"""Scoring saved predictions by a metric that their records lack, with no fitting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Vector
from elmbench.experiment.tasks import PlannedCell, splitter_id
from elmbench.numerics.probabilities import AnyPrediction
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.protocol.targets import target_kind
from elmbench.results.packing import unpack_floats
from elmbench.results.records import CellEntry, Records, TaskRecord, lacks_score
from elmbench.runner.plan import Plan
from elmbench.runner.scoring import ANY_ERROR, add_score, metric_seed

_ARRAYS = ("predictions", "stds", "probabilities", "decisions")


def _joined(holders: list[CellEntry], name: str) -> Vector:
    return np.concatenate([unpack_floats(holder[name]) for holder in holders])


@dataclass(frozen=True)
class Rescoring:
    """A task that scores saved predictions by one metric."""

    metric: Metric
    seed: int
    repetitions: list[int]
    """One, or the folds of a round, whose predictions are scored together."""
    targets: Vector
    predictions: dict[str, AnyPrediction]
    """By the cell's key."""
    unit: float = 1.0
    """What the score is divided by."""

    @property
    def needs(self) -> set[str]:
        return {self.metric.part.code_id} if self.metric.part else set()

    def run(self, progress: Callable[[float], None], raise_errors: bool) -> TaskRecord:
        progress(0.0)
        caught = () if raise_errors else ANY_ERROR
        scores = {key: CellEntry() for key in self.predictions}
        with np.errstate(all="ignore"):
            for key, prediction in self.predictions.items():
                add_score(
                    scores[key], self.metric, self.targets, prediction, self.seed, caught, unit=self.unit
                )
        return {"repetitions": self.repetitions, "scores": scores}

    def failed(self, error: str) -> TaskRecord:
        scores = {key: {"metric_errors": {self.metric.key: error}} for key in self.predictions}
        return {"repetitions": self.repetitions, "scores": scores}


def _scored_together(cell: PlannedCell, metric: Metric) -> Iterator[list[int]]:
    repetitions = cell.repetitions
    size = (cell.pooled_folds or 1) if metric.pooling == "predictions" else 1
    return (list(repetitions[start : start + size]) for start in range(0, len(repetitions), size))


def rescorings(plan: Plan, records: Records) -> Iterator[Rescoring]:
    """Find the saved predictions in `records` that lack a score by one of the plan's metrics."""
    for cells in plan.distinct_cells():
        splitter = plan.payloads[splitter_id(cells[0].dataset)]
        dataset = splitter.dataset
        target = target_kind(dataset).fit(dataset, np.arange(dataset.rows), splitter.protocol)
        for metric in plan.metrics_for(cells[0].dataset):
            for repetitions in _scored_together(cells[0], metric):
                due = {}
                for cell in cells:
                    entries = [records.entry(cell.key, repetition) or {} for repetition in repetitions]
                    if all("predictions" in e for e in entries) and any(
                        lacks_score(e, metric) for e in entries
                    ):
                        arrays = {name: _joined(entries, name) for name in _ARRAYS if name in entries[0]}
                        due[cell.key] = target.restored(arrays)
                if due:
                    tasks = [records.by_cell[next(iter(due))][repetition] for repetition in repetitions]
                    seed = metric_seed(plan.experiment.settings.seed, repetitions[0])
                    yield Rescoring(
                        metric,
                        seed,
                        repetitions,
                        _joined(tasks, "targets"),
                        due,
                        tasks[0]["naive_error"] if metric.relative else 1.0,
                    )
