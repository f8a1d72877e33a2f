"""A results folder as data frames. Only the stored keys are used, and no user's code is ever imported."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench.errors import ResultsError
from elmbench.results.manifest import (
    MANIFEST,
    CellInfo,
    DatasetInfo,
    ForeignManifestError,
    Manifest,
    read_manifest,
)
from elmbench.results.packing import unpack_floats
from elmbench.results.records import ERRORS, Records, TaskRecord

logger = logging.getLogger(__name__)

MEASURES = (
    *ERRORS,
    *(f"{error}_original" for error in ERRORS),
    *("test_r2", "active_neurons", "coverage", "interval_width", "interval_width_original", "seconds"),
)
MARKS = ("looks_at_test", "seconds_shared")
_INTERNAL = ("cell", "train_rows", "test_rows")
_RESERVED = {"run", "dataset", "model", "repetition", "repetitions", "fold", "error", "failed", "missing"}
_RESERVED |= {"row", "target", "prediction", "std", *MEASURES, *MARKS, *_INTERNAL}


def option_column(name: str) -> str:
    """A user's parameter may have the name of one of our columns."""
    return f"param_{name}" if name in _RESERVED or name.startswith(MEASURES) else name


def option_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def option_values(options: dict[str, Any]) -> dict[str, Any]:
    """Options as frame columns: lists and mappings become JSON text."""
    return {option_column(k): option_text(v) if isinstance(v, list | dict) else v for k, v in options.items()}


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    manifest: Manifest
    records: Records

    @classmethod
    def open(cls, path: Path) -> "Run":
        manifest = read_manifest(path)
        try:
            records = Records.read(path)
        except OSError as error:
            raise ResultsError(f"{error.filename}: cannot be read: {error.strerror}") from None
        for message in records.damage_report():
            logger.warning("%s: left out; the next run computes what is lost", message)
        return cls(path, manifest, records)

    def dataset(self, name: str) -> DatasetInfo:
        return next(info for info in self.manifest.datasets if info.name == name)

    def tasks(self, cell: CellInfo) -> list[TaskRecord]:
        """The records that hold the cell, failures too, in the order of the first N repetitions."""
        found = self.records.by_cell.get(cell.key or "", {})
        return [found[number] for number in sorted(found) if number <= self.manifest.repetitions]

    def curves(self, cell: CellInfo) -> list[dict[str, list[float | None]]]:
        """For each repetition of a search, values by generation: `fitness`, and ANHNA's `active_neurons`."""
        entries = (task["cells"][cell.key] for task in self.tasks(cell))
        return [entry["curves"] for entry in entries if "curves" in entry]

    @cached_property
    def varying_options(self) -> dict[tuple[str, str], list[str]]:
        """For each data set and label, the options that tell its cells apart."""
        grouped: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for cell in self.manifest.cells:
            grouped.setdefault((cell.dataset, cell.model), []).append(cell.options)
        return {
            group: [
                name
                for name in dict.fromkeys(name for options in cells for name in options)
                if any(options.get(name) != cells[0].get(name) for options in cells)
            ]
            for group, cells in grouped.items()
        }

    def cell_name(self, cell: CellInfo, without: tuple[str, ...] = (), label: str | None = None) -> str:
        """The label, with the options that tell this cell from its siblings: `elm (neurons=20)`."""
        names = [n for n in self.varying_options[cell.dataset, cell.model] if n in cell.options]
        options = ", ".join(f"{n}={option_text(cell.options[n])}" for n in names if n not in without)
        return f"{label or cell.model} ({options})" if options else label or cell.model

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row for each cell and repetition, without the options. `cell` indexes `manifest.cells`.

        A failed fit has its `error`, and NaN for every measure. `selected` holds what `select` chose.
        """
        rows = [row for index, cell in enumerate(self.manifest.cells) for row in self._rows(index, cell)]
        stored = [*ERRORS, "active_neurons", "coverage", "interval_width", "seconds"]
        context = ["target_unit", "test_variance", "train_rows", "test_rows"]
        labels = ["cell", "dataset", "model", "repetition", *MARKS, "selected", "error"]
        frame = pd.DataFrame(rows, columns=labels + stored + context)
        frame = frame.astype(dict.fromkeys(stored + context, float))
        for measure in (*ERRORS, "interval_width"):
            frame[f"{measure}_original"] = frame[measure] * frame["target_unit"]
        frame["test_r2"] = 1 - frame["test_rmse"] ** 2 / frame["test_variance"].replace(0.0, np.nan)
        return frame.drop(columns=["target_unit", "test_variance"])

    def _rows(self, index: int, cell: CellInfo) -> Iterator[dict[str, Any]]:
        tasks = self.tasks(cell)
        entries = _with_candidate_picked(cell, [task["cells"][cell.key] for task in tasks])
        labels = {"cell": index, "dataset": cell.dataset, "model": cell.model}
        for task, entry in zip(tasks, entries, strict=True):
            row = {"error": "", **task, **entry, **labels, "looks_at_test": cell.looks_at_test}
            row["seconds_shared"] = len(task["cells"]) > 1
            if row["error"]:
                row["seconds"] = None
            yield row


def _with_candidate_picked(cell: CellInfo, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Where a record keeps several candidates, its model says which one stands for it."""
    errors = {
        position: unpack_floats(entry["candidates"]).reshape(-1, len(ERRORS))
        for position, entry in enumerate(entries)
        if "candidates" in entry
    }
    if not errors:
        return entries
    from elmbench.models.registry import model_class

    test_mae = np.array([values[:, ERRORS.index("test_mae")] for values in errors.values()])
    pick = model_class(cell.kind).pick_candidate(test_mae)
    return [
        entry | dict(zip(ERRORS, errors[position][pick].tolist(), strict=True))
        if position in errors
        else entry
        for position, entry in enumerate(entries)
    ]


def find_runs(path: Path) -> list[Run]:
    """Every run at or under `path`, in order of name."""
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
    return {run.path.relative_to(path).as_posix(): run for run in find_runs(path)}
