"""What a worker can be given, and how it travels there."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from elmbench.experiment.tasks import Task
from elmbench.models.external import UserModel
from elmbench.parts import parts_in
from elmbench.results.records import TaskRecord, failed_record
from elmbench.runner.pickling import pack, unpack
from elmbench.runner.rescoring import Rescoring
from elmbench.runner.task import run_task

AnyTask = Task | Rescoring


def run_any_task(
    task: AnyTask,
    payloads: Mapping[str, Any],
    progress: Callable[[float], None],
    *,
    raise_errors: bool = False,
) -> TaskRecord:
    """Run a task that fits or one that rescores. The arguments are those of `run_task`."""
    if isinstance(task, Rescoring):
        return task.run(progress, raise_errors)
    return run_task(task, payloads, progress, raise_errors=raise_errors)


def crash_record(task: AnyTask, error: str) -> TaskRecord:
    """Make the record of a task whose worker died or timed out, as `error` says."""
    if isinstance(task, Rescoring):
        parts = {task.metric.part}
    else:  # a user's model is named by its row
        parts = {*parts_in([cell.model for cell in task.cells if not isinstance(cell.model, UserModel)])}
    if names := sorted(part.name for part in parts if part):
        error += f", which runs {', '.join(names)}"
    return (
        task.failed(error) if isinstance(task, Rescoring) else failed_record(task, error) | {"crashed": True}
    )


def pack_task(task: AnyTask) -> bytes:
    """Pickle a task without users' code, which goes to each worker once, as a payload."""
    return pack(task, task.needs)


def run_packed_task(payloads: Mapping[str, Any], progress: Callable[[float], None], packed: bytes) -> str:
    """Run a task in a worker. The record goes back as JSON, so that it can hold nothing of a user's class."""
    return json.dumps(run_any_task(unpack(packed, payloads), payloads, progress))
