"""A run from start to end: lock the folder, compute what it lacks, write the tables."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from elmbench.errors import ConfigError, DataUnavailableError, check_names
from elmbench.experiment.load import Experiment
from elmbench.experiment.tasks import PlannedCell, Task
from elmbench.files import safe_name
from elmbench.results.manifest import MANIFEST, Manifest
from elmbench.results.records import Records
from elmbench.results.run import Run
from elmbench.results.store import Store, open_store, previous_manifest
from elmbench.runner.any_task import AnyTask
from elmbench.runner.budget import affordable_jobs
from elmbench.runner.dispatch import dispatch
from elmbench.runner.executors import Executor, InProcessExecutor, LocalExecutor
from elmbench.runner.grid_choice import chosen_fits, failed_choices
from elmbench.runner.plan import Plan
from elmbench.runner.planning import make_plan
from elmbench.runner.progress import Progress
from elmbench.runner.rescoring import rescorings
from elmbench.runner.troubles import report_troubles

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    """How to carry out a run. None of these changes a number; `elmbench.run` describes most of them."""

    datasets: Collection[str] = ()
    models: Collection[str] = ()
    recompute: Collection[str] = ()
    jobs: int | None = None
    scheduler: str | None = None
    timeout: float | None = None
    debug: bool = False
    progress: bool = True
    force: bool = False
    afresh: bool = False
    """Compute every task, even if the folder has its record. Unlike `recompute`, this voids no other."""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise ConfigError(f"--jobs must be 1 or more, not {self.jobs}")
        if self.timeout is not None and not self.timeout > 0:
            raise ConfigError(f"--timeout must be above 0 seconds, not {self.timeout:g}")
        if self.models and (unrun := set(self.recompute) - set(self.models)):
            raise ConfigError(f"--recompute {unrun.pop()}: --model leaves it out")

    @property
    def in_process(self) -> bool:
        return self.debug and self.jobs == 1 and self.scheduler is None and self.timeout is None


@dataclass(frozen=True)
class Finished:
    """A run that has ended, and the texts of the table files that it wrote."""

    run: Run
    files: dict[str, str]
    complete: bool
    """False if any work failed, or any data set could not be had."""

    @property
    def tables(self) -> str:
        return self.files["tables.txt"]


def default_folder(experiment: Experiment, own_data: bool = False) -> Path:
    """Return results/NAME, with the data sets' names added if `own_data` replaced the config's."""
    names = (min(experiment.names_of(entry.name), key=len) for entry in experiment.datasets)
    stems = dict.fromkeys(names) if own_data else {}
    return Path("results") / "-".join(map(safe_name, [experiment.settings.name, *stems]))[:200]


def plan_experiment(experiment: Experiment, folder: Path, options: RunOptions) -> Plan:
    """What `fill_folder` would work from. Writes nothing to the folder."""
    check_names("--recompute", options.recompute, [variant.label for variant in experiment.variants])
    return make_plan(
        experiment, previous_manifest(folder), options.datasets, options.models, not options.afresh
    )


def _keys(cells: Iterable[PlannedCell]) -> set[str]:
    return {key for cell in cells for key in (cell.key, cell.grid_key) if key}


def stale_keys(plan: Plan, options: RunOptions) -> set[str]:
    return _keys(cell for cell in plan.cells if cell.label in options.recompute)


def fill_folder(
    experiment: Experiment,
    folder: Path,
    options: RunOptions,
    files_of: Callable[[Run], dict[str, str]],
    first_files: Mapping[str, str] | None = None,
) -> Finished:
    """Compute what the folder lacks. The caller has checked that its files may be replaced.

    Args:
        experiment: What to compute.
        folder: The results folder, which is made if need be.
        options: How to carry out the run.
        files_of: Gives the texts to write after the last task, by their file names.
        first_files: The texts to write before the first task, by their file names.
    """
    plan, previous = plan_experiment(experiment, folder, options), previous_manifest(folder)
    if not any(info.fingerprint for info in plan.datasets):
        raise DataUnavailableError("no data set could be had, so nothing was computed")
    with open_store(folder) as store:
        environments = list(previous.environments) if previous else []
        stale = stale_keys(plan, options)
        redone = _keys(plan.cells) if options.afresh else set()
        steps = [
            partial(plan.tasks, store.records, redone),
            partial(chosen_fits, plan, store.records, redone),
        ]
        due = plan.tasks(store.records, stale | redone)
        jobs = 1 if options.scheduler else affordable_jobs(plan, due, options.jobs)
        if previous and _is_another_study(previous, plan, store.records):
            kept = store.keep_earlier_manifest()
            logger.warning(
                "%s held a study that shares no cell with this one. `elmbench table %s` gives its tables.",
                folder,
                kept,
            )
        store.write(MANIFEST, plan.manifest(environments).to_bytes())
        for name, content in (first_files or {}).items():
            store.write(name, content.encode())
        if stale or any(any(step()) for step in steps) or any(rescorings(plan, store.records)):
            with closing(_executor(plan, options, jobs)) as executor:
                _add_environments(environments, executor)
                store.write(MANIFEST, plan.manifest(environments).to_bytes())
                if stale:  # else a shorter or interrupted run would leave old repetitions among the new
                    store.append({"discard": sorted(stale)})
                _compute(plan, steps, executor, store, options.progress)
                _add_environments(environments, executor)
        for record in list(failed_choices(plan, store.records)):
            store.append(record)
        manifest = plan.manifest(environments)
        store.write(MANIFEST, manifest.to_bytes())
        run = Run(folder, manifest, store.records)
        files = files_of(run)
        for name, content in files.items():
            store.write(name, content.encode())
    failures = report_troubles(plan, run.records)
    return Finished(run, files, complete=not failures and not plan.unavailable)


def _is_another_study(previous: Manifest, plan: Plan, records: Records) -> bool:
    earlier = {cell.key for cell in previous.cells} & records.by_cell.keys()
    has_grid_scores = any(cell.grid_key in records.by_cell for cell in plan.cells)
    return bool(earlier) and earlier.isdisjoint(cell.key for cell in plan.listed) and not has_grid_scores


def _add_environments(known: list[dict[str, Any]], executor: Executor) -> None:
    """Add each of the executor's environments once, however many workers have it."""
    for environment in executor.environments():
        if environment not in known:
            known.append(environment)


def _executor(plan: Plan, options: RunOptions, jobs: int) -> Executor:
    if options.scheduler is not None:
        from elmbench.runner.cluster import connect

        return connect(options.scheduler, plan.payloads, options.timeout)
    if options.in_process:
        return InProcessExecutor(plan.payloads)
    return LocalExecutor(plan.payloads, jobs, options.timeout)


def _compute(
    plan: Plan,
    steps: Sequence[Callable[[], Iterable[Task]]],
    executor: Executor,
    store: Store,
    show_progress: bool,
) -> None:
    def crashed(task: Task) -> bool:
        return "crashed" in store.records.by_cell.get(task.cells[0].key, {}).get(task.repetition, {})

    def run(make: Callable[[], Iterable[AnyTask]]) -> None:
        """The tasks are made twice, first to count them, since all at once could fill the memory."""
        if total := sum(1 for _ in make()):
            dispatch(make(), executor, store.append, Progress(total, show_progress))

    for tasks in steps:
        run(tasks)
        run([alone for task in filter(crashed, tasks()) for alone in task.isolated()].copy)
    run(lambda: rescorings(plan, store.records))
