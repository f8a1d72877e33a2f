"""Finding results folders and opening them for reading."""

import logging
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from elmbench.errors import ResultsError
from elmbench.results.cell import Cell
from elmbench.results.folder import PUBLISHED
from elmbench.results.manifest import EARLIER_MANIFEST, MANIFEST, ForeignManifestError, read_manifest
from elmbench.results.records import Records
from elmbench.results.run_data import RunData

if TYPE_CHECKING:
    from elmbench.results.published.table_file import PublishedRow

logger = logging.getLogger(__name__)


class Run(RunData):
    """A results folder, with its cells and its copy of a published table."""

    @classmethod
    def open(cls, path: Path) -> "Run":
        """`path` is a folder, or the manifest that it keeps of an earlier study."""
        path, name = (path.parent, path.name) if _is_manifest(path) else (path, MANIFEST)
        manifest = read_manifest(path, name)
        try:
            records = Records.read(path)
        except OSError as error:
            raise ResultsError(f"{error.filename}: cannot be read: {error.strerror}") from None
        for message in records.damage_report():
            logger.warning("%s: left out; the next run computes what is lost", message)
        return cls(path, manifest, records)

    @cached_property
    def cells(self) -> list[Cell]:
        return [Cell(self, position, info) for position, info in enumerate(self.manifest.cells)]

    @cached_property
    def published(self) -> list["PublishedRow"]:
        """The rows of the folder's copy of its published table. Empty if the latest config names none."""
        from elmbench.results.published.table_file import (
            read_rows,  # the runner must never load a paper's figures
        )

        if not self.manifest.config.get("published"):
            return []
        if not (self.path / PUBLISHED).is_file():
            logger.warning("%s lacks %s. Running its config again writes it.", self.path, PUBLISHED)
            return []
        return read_rows(self.path / PUBLISHED)


def _is_manifest(path: Path) -> bool:
    return path.match(EARLIER_MANIFEST.format("*")) and path.is_file()


def find_runs(path: Path) -> list[Run]:
    """Every run at or under `path`, in order of name."""
    if _is_manifest(path):
        return [Run.open(path)]
    if not path.is_dir():
        raise ResultsError(f"{path}: there is no such folder. Give one that `elmbench run` wrote to.")
    runs = []
    for folder in sorted(found.parent for found in path.rglob(MANIFEST)):
        try:
            runs.append(Run.open(folder))
        except ForeignManifestError as error:
            logger.warning("%s", error)
    if not runs:
        raise ResultsError(f"{path}: no run is at or under it. `elmbench run` makes one.")
    return runs


def one_run(path: Path) -> Run:
    if (path / MANIFEST).is_file():
        return Run.open(path)
    runs = find_runs(path)
    if len(runs) > 1:
        raise ResultsError(f"{path} holds several runs. Name one: {', '.join(str(run.path) for run in runs)}")
    return runs[0]


def named_runs(path: Path) -> dict[str, Run]:
    """By the `run` column: each run's path relative to the one that the user gave."""
    root = path.parent if _is_manifest(path) else path
    return {run.path.relative_to(root).as_posix(): run for run in find_runs(path)}
