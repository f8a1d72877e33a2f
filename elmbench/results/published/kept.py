"""The copy of its published table that a results folder keeps."""

import logging
from functools import lru_cache
from pathlib import Path

from elmbench.experiment.load import Experiment
from elmbench.files import write_atomically
from elmbench.results.published.checks import table_path
from elmbench.results.published.picking import Picker
from elmbench.results.published.rows import PublishedRow, read_rows, rows_as_csv
from elmbench.results.run import Run

logger = logging.getLogger(__name__)
COPY = "published.csv"


def keep_copy(experiment: Experiment, rows: list[PublishedRow], folder: Path) -> None:
    """Where the user's own file is in the copy's place, it is left as it is."""
    name, copy = experiment.settings.published, folder / COPY
    if name and table_path(name, experiment.base).resolve() != copy.resolve():
        write_atomically(copy, rows_as_csv(rows).encode())


@lru_cache(maxsize=16)
def published_rows(run: Run) -> list[PublishedRow]:
    """Empty if the run's latest config names no table."""
    if not run.manifest.config.get("published"):
        return []
    if not (run.path / COPY).is_file():
        logger.warning("%s lacks %s. Running its config to the end writes it.", run.path, COPY)
        return []
    return read_rows(run.path / COPY)


def reported_rows(run: Run) -> list[PublishedRow]:
    """The published rows whose model is not in the run. `dataset` is the run's name for the data set."""
    return Picker(run).reported(rows) if (rows := published_rows(run)) else []
