"""Running experiments and reading their results from a script or a notebook."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.experiment.load import ConfigSource, Experiment, load_experiment
from elmbench.report.tables.files import table_files
from elmbench.results.frames import export_frame, prediction_frames
from elmbench.results.own_files import OWN_FILES, own_files_of
from elmbench.results.published.checks import checked_table
from elmbench.results.published.kept import keep_copy
from elmbench.results.run import Run, named_runs, one_run
from elmbench.runner.coordinator import Finished, RunOptions, default_folder, fill_folder


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def run_experiment(experiment: Experiment, folder: Path, options: RunOptions) -> Finished:
    """Compute what the folder lacks, and leave its tables beside the records."""
    published, own = checked_table(experiment), own_files_of(experiment, folder)

    def files_of(run: Run) -> dict[str, str]:
        keep_copy(experiment, published, folder)  # first, since a table may quote its rows
        return table_files(run) | ({OWN_FILES: own.to_text()} if own else {})

    return fill_folder(experiment, folder, options, files_of)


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
) -> pd.DataFrame:
    """Do what `elmbench run` does, and return the rows of `elmbench export`.

    `config` is a path, a shipped config's name, or a dict, in which a model may be a class itself.
    `overrides` is `--set`. A wrong config or data file raises ElmbenchError; a fit that fails is logged,
    and its row has the `error`.
    """
    experiment = load_experiment(config, overrides, repetitions=repetitions, seed=seed)
    options = RunOptions(
        _names(datasets), _names(models), _names(recompute), jobs, scheduler, timeout, debug, progress
    )
    folder = default_folder(experiment) if out is None else Path(out).expanduser()
    return export_frame(run_experiment(experiment, folder, options).run)


def load_results(path: str | PathLike[str]) -> pd.DataFrame:
    """The rows of `elmbench export`. For a folder of several runs, a first column names the `run`."""
    frames = {name: export_frame(found) for name, found in named_runs(Path(path).expanduser()).items()}
    if len(frames) == 1:
        return next(iter(frames.values()))
    return pd.concat(frames, names=["run"]).reset_index(level="run").reset_index(drop=True)


def load_predictions(path: str | PathLike[str]) -> pd.DataFrame:
    """The rows of `elmbench export --predictions`, for a run with `save_predictions: true`."""
    return pd.concat(prediction_frames(one_run(Path(path).expanduser())), ignore_index=True)
