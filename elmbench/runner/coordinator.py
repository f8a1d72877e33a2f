"""A run from start to end: lock the folder, compute what it lacks, write the tables."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elmbench.errors import ConfigError, DataUnavailableError, check_names
from elmbench.experiment.load import Experiment
from elmbench.experiment.plan import Cell, Plan, Task
from elmbench.files import safe_name
from elmbench.results.manifest import MANIFEST, Manifest
from elmbench.results.records import Records, lacks_score
from elmbench.results.run import Run
from elmbench.results.store import Store, open_store, previous_manifest
from elmbench.runner.budget import affordable_jobs
from elmbench.runner.dispatch import dispatch
from elmbench.runner.executors import Executor, InProcessExecutor, LocalExecutor
from elmbench.runner.jobs import Job
from elmbench.runner.progress import Progress
from elmbench.runner.rescoring import rescorings
from elmbench.runner.study import Study, prepare_study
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


def _prepare(experiment: Experiment, folder: Path, options: RunOptions) -> tuple[Study, Manifest | None]:
    check_names("--recompute", options.recompute, [variant.label for variant in experiment.variants])
    previous = previous_manifest(folder)
    return prepare_study(experiment, previous, options.datasets, options.models), previous


def _stale_keys(study: Study, options: RunOptions) -> set[str]:
    return {cell.key for block in study.blocks for cell in block.cells if cell.label in options.recompute}


def _all_keys(study: Study) -> set[str]:
    return {cell.key for block in study.blocks for cell in block.cells}


def _plan(study: Study, records: Records, stale: Collection[str] = ()) -> Plan:
    def is_done(task: Task, cell: Cell) -> bool:
        if cell.key in stale or not records.has(
            cell.key, task.repetition, with_predictions=task.save_predictions
        ):
            return False
        entry = records.entry(cell.key, task.repetition) or {}
        return "predictions" in entry or not any(lacks_score(entry, metric) for metric in task.metrics)

    settings, metrics = study.experiment.settings, study.experiment.metrics
    return Plan(study.blocks, settings.seed, study.repetitions, settings.save_predictions, is_done, metrics)


def plan_experiment(experiment: Experiment, folder: Path, options: RunOptions) -> tuple[Study, Plan]:
    """What `fill_folder` would compute. Writes nothing to the folder."""
    study, _ = _prepare(experiment, folder, options)
    return study, _plan(study, Records.read(folder), _stale_keys(study, options))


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
    study, previous = _prepare(experiment, folder, options)
    if not any(info.fingerprint for info in study.datasets):
        raise DataUnavailableError("no data set could be had, so nothing was computed")
    with open_store(folder) as store:
        environments = list(previous.environments) if previous else []
        stale = _stale_keys(study, options)
        plan = _plan(study, store.records, _all_keys(study) if options.afresh else ())
        due = _plan(study, store.records, stale) if stale else plan
        jobs = 1 if options.scheduler else affordable_jobs(study, due, options.jobs)
        if previous and _is_another_study(previous, study, store.records):
            kept = store.keep_earlier_manifest()
            logger.warning(
                "%s held a study that shares no cell with this one. `elmbench table %s` gives its tables.",
                folder,
                kept,
            )
        store.write(MANIFEST, study.manifest(environments).to_bytes())
        for name, content in (first_files or {}).items():
            store.write(name, content.encode())
        if stale or any(plan.tasks()) or any(rescorings(plan, store.records)):
            with closing(_executor(study, options, jobs)) as executor:
                _add_environments(environments, executor)
                store.write(MANIFEST, study.manifest(environments).to_bytes())
                if stale:  # else a shorter or interrupted run would leave old repetitions among the new
                    store.append({"discard": sorted(stale)})
                _compute(plan, executor, store, options.progress)
                _add_environments(environments, executor)
        manifest = study.manifest(environments)
        store.write(MANIFEST, manifest.to_bytes())
        run = Run(folder, manifest, store.records)
        files = files_of(run)
        for name, content in files.items():
            store.write(name, content.encode())
    failures = report_troubles(plan, run.records, study.unavailable)
    return Finished(run, files, complete=not failures and not study.unavailable)


def _is_another_study(previous: Manifest, study: Study, records: Records) -> bool:
    earlier = {cell.key for cell in previous.cells} & records.by_cell.keys()
    return bool(earlier) and earlier.isdisjoint(cell.key for cell in study.cells)


def _add_environments(known: list[dict[str, Any]], executor: Executor) -> None:
    """Add each of the executor's environments once, however many workers have it."""
    for environment in executor.environments():
        if environment not in known:
            known.append(environment)


def _executor(study: Study, options: RunOptions, jobs: int) -> Executor:
    if options.scheduler is not None:
        from elmbench.runner.cluster import connect

        return connect(options.scheduler, study.payloads, options.timeout)
    if options.in_process:
        return InProcessExecutor(study.payloads)
    return LocalExecutor(study.payloads, jobs, options.timeout)


def _compute(plan: Plan, executor: Executor, store: Store, show_progress: bool) -> None:
    def crashed(task: Task) -> bool:
        return "crashed" in store.records.by_cell.get(task.cells[0].key, {}).get(task.repetition, {})

    def run(jobs: Callable[[], Iterable[Job]]) -> None:
        """The jobs are made twice, first to count them, since all at once could fill the memory."""
        if total := sum(1 for _ in jobs()):
            dispatch(jobs(), executor, store.append, Progress(total, show_progress))

    run(plan.tasks)
    retries = [alone for task in filter(crashed, plan.tasks()) for alone in task.isolated()]
    run(lambda: retries)
    run(lambda: rescorings(plan, store.records))
