"""The copy of its published table that a results folder keeps."""

from pathlib import Path

from elmbench.data.file_names import located
from elmbench.experiment.load import Experiment
from elmbench.files import is_same_file
from elmbench.results.folder import PUBLISHED
from elmbench.results.own_files import read_own_files
from elmbench.results.published.checks import table_path
from elmbench.results.published.picking import Picker
from elmbench.results.published.table_file import PublishedRow, read_rows, rows_as_csv
from elmbench.results.run import Run


def copy_to_keep(experiment: Experiment, rows: list[PublishedRow], folder: Path) -> dict[str, str]:
    """The copy's text by its file name. Empty if the config names no table, or names that very file."""
    name = experiment.settings.published
    if not name or is_same_file(table_path(name, experiment.base), folder / PUBLISHED):
        return {}
    return {PUBLISHED: rows_as_csv(rows)}


def edited_original(run: Run) -> Path | None:
    """The user's own table, if it is still at hand and has changed since the folder's copy was made."""
    name, base = run.manifest.config.get("published"), read_own_files(run.path).base(run.path)
    if not (name and run.published and base and (path := located(name, base)).is_file()):
        return None
    return path if rows_as_csv(read_rows(path)) != rows_as_csv(run.published) else None


def reported_rows(run: Run) -> list[PublishedRow]:
    """The published rows whose model is not in the run. `dataset` is the run's name for the data set."""
    return Picker(run).reported(run.published) if run.published else []
