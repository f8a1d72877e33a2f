"""Running one task, wherever that happens: split, scenario, preprocessor, fit, predict, metrics, record."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from elmbench.data.dataset import Dataset
from elmbench.errors import noting_convergence
from elmbench.experiment.tasks import Task
from elmbench.experiment.user_code import error_line
from elmbench.models.out_of_fold import with_shared_work
from elmbench.models.training import ignore_progress
from elmbench.parts import using_parts
from elmbench.protocol.prepared_split import Split, make_split
from elmbench.protocol.splitters import Splitter
from elmbench.results.packing import pack_floats, pack_rows
from elmbench.results.records import TaskRecord, failed_record
from elmbench.runner.grid_scores import grid_entry
from elmbench.runner.scoring import ANY_ERROR, Scorer, metric_seed
from elmbench.stopwatch import Stopwatch


def run_task(
    task: Task,
    payloads: Mapping[str, Any],
    progress: Callable[[float], None] = ignore_progress,
    *,
    raise_errors: bool = False,
) -> TaskRecord:
    """Fit and score the task's cells on its repetition, and return their record.

    Args:
        task: The cells and the repetition.
        payloads: What the worker holds. Among them is the data set, inside its splitter.
        progress: Hears the share of the work that is done, starting with 0 once the code is loaded.
        raise_errors: Raise a model's error. By default it goes into the record: one in a cell's own fit
            fails that cell, and one in the split or the shared work fails all the task's cells.
    """
    caught = () if raise_errors else ANY_ERROR
    splitter: Splitter = payloads[task.splitter_id]
    models, stopwatch = [cell.model for cell in task.cells], Stopwatch()
    first = models[0]
    part_seed, shared_warnings = splitter.streams(task.repetition).integer("parts"), list[str]()
    try:
        load_code(task)
        progress(0.0)
        # This divides the rows, applies the scenario, and fits the preprocessor to the training rows.
        split = make_split(splitter, task.repetition, task.scenario, first.informed_encoding, first.has_state)
        training = split.training.with_context(progress=progress, stopwatch=stopwatch)
        # Committees fit their members here, once for all the cells. Most models share nothing.
        with using_parts(first, part_seed), noting_convergence(shared_warnings), stopwatch.timing("fit"):
            training = with_shared_work(models, training)
    except caught as error:
        return failed_record(task, error_line(error))

    targets, seed = splitter.dataset.target[split.test], metric_seed(splitter.seed, task.repetition)
    scorer = Scorer(
        split, targets, task.metrics, task.save_predictions, seed, caught, stopwatch, splitter.dataset
    )
    entries = {}
    for cell in task.cells:
        model, warnings = cell.model, list(shared_warnings)
        given = training.with_context(test=(split.x_test, split.y_test)) if model.looks_at_test else training
        try:
            with using_parts(model, part_seed), noting_convergence(warnings):
                if cell.scores_grid:
                    entry = grid_entry(model, training, scorer)
                else:
                    with stopwatch.timing("fit"):
                        fitted = model.fit(given)
                    entry = scorer.entry(fitted)  # this calls `fitted.predict`, and then each metric
            entries[cell.key] = entry | ({"warning": warnings[-1]} if warnings else {})
        except caught as error:
            entries[cell.key] = {"error": error_line(error)}
    if task.select_seconds:
        stopwatch.seconds["select"] += task.select_seconds
    labels = {"dataset": task.dataset, "repetition": task.repetition}
    return labels | _times(stopwatch) | _split_facts(task, splitter.dataset, split) | {"cells": entries}


def load_code(task: Task) -> None:
    """Importing and compiling are not fitting, so they come before any clock starts."""
    for part in task.parts:
        with suppress(*ANY_ERROR):  # the error comes again where the part is used, and is recorded there
            part.load()
    for cell in task.cells:
        cell.model.warm_up()


def _split_facts(task: Task, dataset: Dataset, split: Split) -> TaskRecord:
    targets = dataset.target[split.test]
    facts: TaskRecord = {
        "target_unit": split.error_unit,
        **split.preprocessor.target.summary(targets, split.error_unit),
        "train_rows": len(split.train),
        "test_rows": len(split.test),
        "test_mask": pack_rows(split.test, dataset.rows),
    }
    if len(split.train) + len(split.test) < dataset.rows:
        facts["train_mask"] = pack_rows(split.train, dataset.rows)
    if dataset.time:
        facts["times"] = pack_floats(dataset.time.local[split.test])
    if split.naive_error is not None:
        facts["naive_error"] = split.naive_error
    if task.save_predictions:
        facts["targets"] = pack_floats(targets)
    return facts


def _times(stopwatch: Stopwatch) -> TaskRecord:
    times = {
        f"{phase}_seconds": round(taken, 6)
        for phase, taken in stopwatch.seconds.items()
        if phase != "untimed"
    }
    return {"seconds": round(sum(times.values()), 6), **times}
