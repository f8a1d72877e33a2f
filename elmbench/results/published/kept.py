"""The copy of its published table that a results folder keeps."""

import logging
from functools import lru_cache
from pathlib import Path

from elmbench.experiment.load import Experiment
from elmbench.files import is_same_file
from elmbench.results.folder import PUBLISHED
from elmbench.results.published.checks import table_path
from elmbench.results.published.picking import Picker
from elmbench.results.published.rows import PublishedRow, read_rows, rows_as_csv
from elmbench.results.run import Run

logger = logging.getLogger(__name__)


def copy_to_keep(experiment: Experiment, rows: list[PublishedRow], folder: Path) -> dict[str, str]:
    """The copy's text by its file name. Empty if the config names no table, or names that very file."""
    name = experiment.settings.published
    if not name or is_same_file(table_path(name, experiment.base), folder / PUBLISHED):
        return {}
    return {PUBLISHED: rows_as_csv(rows)}


@lru_cache(maxsize=16)
def published_rows(run: Run) -> list[PublishedRow]:
    """The rows of the folder's copy. Empty if the run's latest config names no table."""
    if not run.manifest.config.get("published"):
        return []
    if not (run.path / PUBLISHED).is_file():
        logger.warning("%s lacks %s. Running its config again writes it.", run.path, PUBLISHED)
        return []
    return read_rows(run.path / PUBLISHED)


def reported_rows(run: Run) -> list[PublishedRow]:
    """The published rows whose model is not in the run. `dataset` is the run's name for the data set."""
    return Picker(run).reported(rows) if (rows := published_rows(run)) else []
