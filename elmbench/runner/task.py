"""Running one task, wherever that happens."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from elmbench.experiment.plan import Task
from elmbench.experiment.user_code import error_line
from elmbench.models.base import Training, Trial, ignore_progress
from elmbench.protocol.splits import make_split, repetition_streams
from elmbench.results.packing import pack_floats, pack_rows
from elmbench.results.records import TaskRecord, failed_record
from elmbench.runner.scoring import score


def _cpu_seconds() -> float:
    """Ours, and that of the processes that a model started and has ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def run_task(
    task: Task,
    payloads: Mapping[str, Any],
    progress: Callable[[float], None] = ignore_progress,
    *,
    raise_errors: bool = False,
) -> TaskRecord:
    """`progress` first hears 0, once the code is loaded and the work begins."""
    caught = () if raise_errors else (Exception, SystemExit)
    try:
        models = [cell.model.ready(payloads) for cell in task.cells]
        progress(0.0)
        dataset = payloads[task.fingerprint]
        split = make_split(dataset, task.protocol, task.seed, task.repetition)
        streams = repetition_streams(task.seed, dataset, task.repetition)
        groups = None if dataset.groups is None else dataset.groups[split.train]
        trial = Trial(Training(split.x_train, split.y_train, streams, groups, progress), split.x_test)
        start = _cpu_seconds()
        prepared = models[0].prepare(models, trial)
        seconds = _cpu_seconds() - start
    except caught as error:
        return failed_record(task, error_line(error))

    cells = {}
    for cell, model in zip(task.cells, models, strict=True):
        try:
            start = _cpu_seconds()
            own_trial = replace(trial, y_test=split.y_test) if model.looks_at_test else trial
            outcome = model.evaluate(own_trial, prepared)
            seconds += _cpu_seconds() - start
            cells[cell.key] = score(outcome, split, task.save_predictions)
        except caught as error:
            cells[cell.key] = {"error": error_line(error)}
    record = {
        "dataset": task.dataset,
        "repetition": task.repetition,
        "seconds": round(seconds, 6),
        "target_unit": float(split.target_scaler.unit),
        "test_variance": float(split.y_test.var()) if split.y_test.min() < split.y_test.max() else 0.0,
        "train_rows": len(split.train),
        "test_rows": len(split.test),
        "test_mask": pack_rows(split.test, dataset.rows),
        "cells": cells,
    }
    if task.save_predictions:
        record["targets"] = pack_floats(dataset.target[split.test])
    return record
