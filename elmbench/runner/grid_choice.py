"""The second step of `select: test`: the point with the best mean score is fitted in every repetition.

Its records are then those of any other cell, with all their metrics and predictions.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from elmbench.experiment.tasks import PlannedCell, Task, splitter_id
from elmbench.models.base import Model
from elmbench.results.packing import unpack_floats
from elmbench.results.records import Records, TaskRecord, failed_record
from elmbench.runner.grid_scores import LOSSES, criterion, grid_of
from elmbench.runner.plan import Plan, is_due

_TIE = 1e-12  # means of equal scores can differ by this much of their size, through the order of the sum


def _scored_cells(plan: Plan, records: Records) -> Iterator[tuple[PlannedCell, list[TaskRecord]]]:
    """Yield each cell that is tuned on its test rows, with its grid's records, if it has them all."""
    for cell in chain.from_iterable(plan.distinct_cells()):
        found = records.by_cell.get(cell.grid_key or "", {})
        if all(repetition in found for repetition in cell.repetitions):
            yield cell, [found[repetition] for repetition in cell.repetitions]


def _best_point(plan: Plan, cell: PlannedCell, scored: list[TaskRecord]) -> int:
    """Return the first of the best points, by the mean that a table shows. ValueError says why none is."""
    entries = [record["cells"][cell.grid_key] for record in scored]
    if error := next((entry["error"] for entry in entries if "error" in entry), None):
        raise ValueError(error)
    metric = criterion(grid_of(cell.model), bool(plan.payloads[splitter_id(cell.dataset)].dataset.classes))
    losses = np.array([unpack_floats(entry[LOSSES]) for entry in entries])
    if folds := cell.pooled_folds:
        rows = np.reshape([record["test_rows"] for record in scored], (-1, folds, 1))
        power = 2 if metric.pooling == "root_mean_square" else 1
        sums = np.sum(rows * losses.reshape(len(rows), folds, -1) ** power, axis=1)
        losses = (sums / rows.sum(axis=1)) ** (1 / power)
    means = np.ma.masked_where(np.isnan(losses), losses).mean(axis=0).filled(np.inf)
    if not np.isfinite(least := means.min()):
        cause = f" It is not defined where {metric.undefined_where}." if metric.undefined_where else ""
        raise ValueError(f"select: test found no point with a score by {metric.name}.{cause}")
    return int(np.argmax(means <= least + _TIE * abs(least)))


def _at_point(model: Model, point: int) -> Model:
    grid = grid_of(model).model_copy(update={"chosen": point})
    return grid if model is grid_of(model) else model.model_copy(update={"model": grid})


def chosen_fits(plan: Plan, records: Records, stale: Collection[str] = ()) -> Iterator[Task]:
    """Yield the fits that `records` lack, of the cells whose grids have been scored."""
    for cell, scored in _scored_cells(plan, records):
        try:
            chosen = replace(cell, model=_at_point(cell.model, _best_point(plan, cell, scored)))
        except ValueError:  # `failed_choices` records it
            continue
        for record in scored:
            task = replace(plan.task(record["repetition"], [chosen]), select_seconds=record["seconds"])
            if cell.key in stale or is_due(task, cell, records):
                yield task


def failed_choices(plan: Plan, records: Records) -> Iterator[TaskRecord]:
    """Yield a failure for each repetition of the cells whose point could not be chosen."""
    for cell, scored in _scored_cells(plan, records):
        try:
            _best_point(plan, cell, scored)
        except ValueError as error:
            yield from (failed_record(plan.task(number, [cell]), str(error)) for number in cell.repetitions)
