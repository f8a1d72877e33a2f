"""Whether a run's tasks fit in memory, and how many at once."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from elmbench.data.dataset import Dataset
from elmbench.data.wording import counted, setting
from elmbench.errors import ConfigError
from elmbench.experiment.tasks import Task
from elmbench.models.base import Model
from elmbench.models.memory import FLOAT, Need, gigabytes, shared_memory
from elmbench.processes import usable_cores
from elmbench.protocol.preprocessing.encoding import most_levels
from elmbench.protocol.splitters import Splitter
from elmbench.runner.plan import Plan

logger = logging.getLogger(__name__)
_WORKER_BYTES = 2e8  # Python and the libraries
_RAW_COPIES = 3  # a worker's own, the message that brought it, and a split's rows


def _data_advice(dataset: Dataset, widths: dict[int, int], is_tested: bool) -> str:
    fewer_rows = "fewer rows with `subsample`" + (" and `max_test`" if is_tested else "")
    widest = max(widths, key=widths.__getitem__, default=None)
    if widest is None or widths[widest] < len(dataset.input_names):
        return f"Use {fewer_rows}."
    name = dataset.input_names[widest]
    cure = f"leave it out with {setting('drop', name)}, or use {fewer_rows}"
    return f"The text column {name!r} becomes {widths[widest]:,} inputs: {cure}."


def fit_need(models: Sequence[Model], dataset: Dataset, train: int, test: int) -> Need:
    """Of the data and of models that share work, with advice on the larger of the two."""
    most = most_levels(models[0].informed_encoding, train)
    widths = {position: min(len(levels), most) for position, levels in dataset.levels.items()}
    inputs = len(dataset.input_names) + sum(widths.values()) - len(widths)
    data = FLOAT * (train + test) * inputs + _RAW_COPIES * dataset.inputs.nbytes
    need = max(model.memory(train, inputs) for model in models)
    own = need.bytes + models[0].shared_bytes(models, train, test)
    advice = need.advice if own > data and need.advice else _data_advice(dataset, widths, test > 0)
    return replace(need, bytes=own + data, advice=advice)


def _task_need(task: Task, splitter: Splitter) -> Need:
    dataset, protocol, whole = splitter.dataset, splitter.protocol, splitter.training_rows
    test = dataset.rows - whole
    if protocol.max_test and protocol.scale_on == "train":
        test = min(test, protocol.max_test)
    return fit_need([cell.model for cell in task.cells], dataset, task.scenario.sample_size(whole), test)


def _distinct(tasks: Iterable[Task]) -> Iterator[Task]:
    """Repetitions are alike in size."""
    seen: set[str] = set()
    for task in tasks:
        if task.cells[0].key not in seen:
            seen.add(task.cells[0].key)
            yield task


def affordable_jobs(plan: Plan, tasks: Iterable[Task], asked: int | None) -> int:
    """Raises ConfigError if a task would not fit even alone."""
    jobs, largest, problems = asked or usable_cores(), 0.0, []
    for task in _distinct(tasks):
        need = _task_need(task, plan.payloads[task.splitter_id])
        if need.bytes > largest or need.bytes > need.limit:
            try:
                need.check(f"{task.cells[0].label} on {task.dataset}")
                largest = need.bytes
            except ValueError as error:
                problems.append(str(error))
    if problems:
        raise ConfigError("\n".join(list(dict.fromkeys(problems))[:10]))
    affordable = max(int(shared_memory() // (largest + _WORKER_BYTES)), 1) if largest else jobs
    if affordable < jobs:
        logger.warning(
            "a task needs about %s of memory, so this run uses %s, not %d",
            gigabytes(largest),
            counted(affordable, "job"),
            jobs,
        )
    return min(jobs, affordable)
