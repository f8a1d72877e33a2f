"""What a worker can be given, and how it travels there."""

import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any

from elmbench.experiment.plan import Task
from elmbench.models.external import UserModel
from elmbench.parts import Part, parts_in
from elmbench.results.records import TaskRecord, failed_record
from elmbench.runner.rescoring import Rescoring
from elmbench.runner.task import run_task

Job = Task | Rescoring


def run_job(
    job: Job, payloads: Mapping[str, Any], progress: Callable[[float], None], *, raise_errors: bool = False
) -> TaskRecord:
    """Run a job with the data and code in `payloads`. `progress` and `raise_errors` are as for `run_task`."""
    if isinstance(job, Rescoring):
        return job.run(progress, raise_errors)
    return run_task(job, payloads, progress, raise_errors=raise_errors)


def crash_record(job: Job, error: str) -> TaskRecord:
    """Make the record of a job whose worker died or timed out, as `error` says."""
    if isinstance(job, Rescoring):
        parts = {job.metric.part}
    else:  # a user's model is named by its row
        parts = {*parts_in([cell.model for cell in job.cells if not isinstance(cell.model, UserModel)])}
    if names := sorted(part.name for part in parts if part):
        error += f", which runs {', '.join(names)}"
    return job.failed(error) if isinstance(job, Rescoring) else failed_record(job, error) | {"crashed": True}


class _JobPickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        return (value.name, value.code_id) if isinstance(value, Part) else None


class _JobUnpickler(pickle.Unpickler):
    payloads: Mapping[str, Any]

    def persistent_load(self, name_and_id: tuple[str, str]) -> Part:
        return Part(*name_and_id, self.payloads[name_and_id[1]])


def pack_job(job: Job) -> bytes:
    """Pickle a job without users' code, which goes to each worker once, as a payload."""
    stream = io.BytesIO()
    _JobPickler(stream).dump(job)
    return stream.getvalue()


def unpack_job(packed: bytes, payloads: Mapping[str, Any]) -> Job:
    """Undo `pack_job`, taking users' code from `payloads`."""
    unpickler = _JobUnpickler(io.BytesIO(packed))
    unpickler.payloads = payloads
    return unpickler.load()
