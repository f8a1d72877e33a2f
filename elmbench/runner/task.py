"""Running one task, wherever that happens: split, scenario, preprocessor, model, metrics, record."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.errors import ConvergenceWarning
from elmbench.experiment.plan import Task
from elmbench.experiment.user_code import error_line
from elmbench.models.base import Training, Trial, ignore_progress
from elmbench.parts import using_parts
from elmbench.protocol.splits import Split, make_split
from elmbench.protocol.splitters import Splitter
from elmbench.results.packing import pack_floats, pack_rows
from elmbench.results.records import TaskRecord, failed_record
from elmbench.runner.scoring import ANY_ERROR, Scorer, metric_seed
from elmbench.stopwatch import Stopwatch


@contextmanager
def noting_convergence(messages: list[str]) -> Iterator[None]:
    """By the warning's name, so that scikit-learn's counts without our importing it."""
    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if any(base.__name__ == "ConvergenceWarning" for base in category.__mro__):
            messages.append(" ".join(str(message).split())[:200])
        else:
            show(message, category, *place, **more)

    with warnings.catch_warnings():  # entering also makes Python forget which it has already shown once
        warnings.showwarning = note
        warnings.simplefilter("default", ConvergenceWarning)  # whatever a user's file has silenced
        yield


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


def run_task(
    task: Task,
    payloads: Mapping[str, Any],
    progress: Callable[[float], None] = ignore_progress,
    *,
    raise_errors: bool = False,
) -> TaskRecord:
    """`progress` first hears 0, once the code is loaded and the work begins."""
    caught = () if raise_errors else ANY_ERROR
    splitter: Splitter = payloads[task.splitter_id]
    models, dataset = [cell.model for cell in task.cells], splitter.dataset
    streams, stopwatch = splitter.streams(task.repetition), Stopwatch()
    part_seed, shared_warnings = streams.integer("parts"), list[str]()
    try:
        load_code(task)
        progress(0.0)
        split = make_split(splitter, task.repetition, task.scenario)
        groups = None if splitter.groups is None else splitter.groups[split.train]
        zero = float(split.preprocessor.target.encode(np.zeros(1))[0])
        training = Training(
            split.x_train,
            split.y_train,
            streams,
            groups,
            progress,
            splitter.ordered,
            stopwatch=stopwatch,
            zero=zero,
        )
        trial = Trial(training, split.x_test)
        with using_parts(models[0], part_seed), noting_convergence(shared_warnings), stopwatch.timing("fit"):
            prepared = models[0].prepare(models, trial)
    except caught as error:
        return failed_record(task, error_line(error))

    scorer = Scorer(
        split,
        dataset.target[split.test],
        task.metrics,
        task.save_predictions,
        metric_seed(splitter.seed, task.repetition),
        caught,
    )
    cells = {}
    for cell in task.cells:
        model, messages = cell.model, list(shared_warnings)
        try:
            with using_parts(model, part_seed), noting_convergence(messages), stopwatch.timing("fit"):
                outcome = model.evaluate(
                    replace(trial, y_test=split.y_test) if model.looks_at_test else trial, prepared
                )
            cells[cell.key] = scorer.entry(outcome) | ({"warning": messages[-1]} if messages else {})
        except caught as error:
            cells[cell.key] = {"error": error_line(error)}
    labels = {"dataset": task.dataset, "repetition": task.repetition}
    return labels | _times(stopwatch) | _split_facts(task, dataset, split) | {"cells": cells}


def load_code(task: Task) -> None:
    """Importing and compiling are not fitting, so they come before any clock starts."""
    for part in task.parts:
        with suppress(*ANY_ERROR):  # it fails again where it is used, and there it fails alone
            part.load()
    for cell in task.cells:
        cell.model.warm_up()
