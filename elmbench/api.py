"""Running experiments and reading their results from a script or a notebook."""

import logging
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.experiment.load import ConfigSource, Experiment, load_experiment
from elmbench.files import check_output, is_same_file
from elmbench.process_state import keeping_warning_filters
from elmbench.report.tables.chosen import edge_warnings, find_choices
from elmbench.report.tables.files import table_files
from elmbench.results.folder import ALWAYS_WRITTEN, PUBLISHED, check_results_folder
from elmbench.results.frames import export_frame, prediction_frames
from elmbench.results.inputs import experiment_inputs
from elmbench.results.own_files import OWN_FILES, own_files_of
from elmbench.results.published.checks import checked_table
from elmbench.results.published.kept import copy_to_keep
from elmbench.results.run import named_runs, one_run
from elmbench.results.store import previous_manifest
from elmbench.runner.coordinator import Finished, RunOptions, default_folder, fill_folder

logger = logging.getLogger(__name__)


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def prepare_folder(experiment: Experiment, folder: Path, force: bool) -> dict[str, str]:
    """Check that a run may write to the folder, and return the files that it starts with, by name."""
    own = own_files_of(experiment, folder)
    files = copy_to_keep(experiment, checked_table(experiment), folder)
    files |= {OWN_FILES: own.to_text()} if own else {}
    check_results_folder(folder, [*ALWAYS_WRITTEN, *files], experiment_inputs(experiment), force)
    previous = previous_manifest(folder) if PUBLISHED in files and not force else None
    earlier_table = previous and previous.config.get("published")
    if earlier_table and is_same_file(experiment.base / earlier_table, folder / PUBLISHED):
        check_output(folder / PUBLISHED, force=force)  # the user's own table, however like a copy
    return files


def run_experiment(experiment: Experiment, folder: Path, options: RunOptions) -> Finished:
    """Compute what the folder lacks, and leave its tables beside the records."""
    first_files = prepare_folder(experiment, folder, options.force)
    finished = fill_folder(experiment, folder, options, table_files, first_files)
    for warning in edge_warnings(finished.run, find_choices(finished.run.cells), each_dataset=False):
        logger.warning("%s", warning)
    return finished


@keeping_warning_filters
def run(
    config: ConfigSource,
    out: str | PathLike[str] | None = None,
    *,
    repetitions: int | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    datasets: str | Iterable[str] = (),
    models: str | Iterable[str] = (),
    recompute: str | Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    debug: bool = False,
    progress: bool = True,
    force: bool = False,
) -> pd.DataFrame:
    """Do what `elmbench run` does, and return the rows of `elmbench export`.

    Args:
        config: A config file, a shipped config's name, or a dict, in which a model may be a class itself.
        out: The results folder. Default: results/NAME.
        repetitions: The number of repetitions, in place of the config's.
        seed: The seed, in place of the config's.
        overrides: Keys of the config or options of its models, as for `--set`.
        datasets: The names of the data sets to compute now. Default: all.
        models: The labels of the models to compute now. Default: all.
        recompute: The labels of the models whose records are to be ignored.
        jobs: The number of worker processes. Default: one for each usable core.
        scheduler: The address of a Dask cluster to run on.
        timeout: The seconds after which a task is stopped and recorded as failed.
        debug: With `jobs=1`, run in this process and raise a model's error.
        progress: Whether to show progress on standard error.
        force: Replace files in `out` that elmbench did not write. An input is never replaced.

    Returns:
        A row for each cell and repetition. A fit that failed is logged, and its row has the `error`.

    Raises:
        ElmbenchError: The config or a data file is wrong, or a file is in the way.
    """
    experiment = load_experiment(config, overrides, repetitions=repetitions, seed=seed)
    options = RunOptions(
        _names(datasets), _names(models), _names(recompute), jobs, scheduler, timeout, debug, progress, force
    )
    folder = default_folder(experiment) if out is None else Path(out).expanduser()
    return export_frame(run_experiment(experiment, folder, options).run)


def load_results(path: str | PathLike[str]) -> pd.DataFrame:
    """Read finished results, as `elmbench export` prints them.

    Args:
        path: A results folder, or a folder that holds several.

    Returns:
        A row for each cell and repetition. With several runs, a first column names the `run`.
    """
    frames = {name: export_frame(found) for name, found in named_runs(Path(path).expanduser()).items()}
    if len(frames) == 1:
        return next(iter(frames.values()))
    return pd.concat(frames, names=["run"]).reset_index(level="run").reset_index(drop=True)


def load_predictions(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a run's saved predictions, as `elmbench export --predictions` prints them.

    Args:
        path: The results folder of a run with `save_predictions: true`.

    Returns:
        A row for each test row of each cell and repetition, in the target's original units.
    """
    return pd.concat(prediction_frames(one_run(Path(path).expanduser())), ignore_index=True)
