"""Several runs as one, where their splits are the same."""

from collections.abc import Mapping, Sequence
from typing import Any

from elmbench.errors import ResultsError
from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.records import Records
from elmbench.results.run import Run, option_text


def changed_keys(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> list[str]:
    """A key that only one side has was added by a later release, and has its default."""
    return [key for key in ours if key in theirs and ours[key] != theirs[key]]


def _refusal(first: Run, second: Run, reason: str) -> ResultsError:
    return ResultsError(f"{first.path} and {second.path} cannot be compared: {reason}.")


def _known_as(info: DatasetInfo, run: Run, known: Mapping[str, tuple[Run, DatasetInfo]]) -> str | None:
    """The name under which an earlier run has this data set, if one does."""
    same_data = [pair for pair in known.values() if pair[1].fingerprint == info.fingerprint]
    candidates = [known[info.name]] if info.name in known else same_data
    if not candidates:
        return None
    earlier, other = min(candidates, key=lambda pair: len(changed_keys(pair[1].protocol, info.protocol)))
    if other.fingerprint != info.fingerprint:
        raise _refusal(earlier, run, f"their data differ ({info.name} is not the same table in both)")
    if keys := changed_keys(other.protocol, info.protocol):
        changes = (f"{k}: {option_text(other.protocol[k])} and {option_text(info.protocol[k])}" for k in keys)
        raise _refusal(earlier, run, f"their protocols differ on {info.name} ({'; '.join(changes)})")
    return other.name


def _renamed_cells(run: Run, names: Mapping[str, str], earlier: Sequence[CellInfo]) -> list[CellInfo]:
    """A label gets its run's path where an earlier run has other work under the same label and options."""
    cells = [c.model_copy(update={"dataset": names[c.dataset]}) for c in run.manifest.cells if c.key]
    keys = {(cell.dataset, cell.model, option_text(cell.options)): cell.key for cell in earlier}
    clashing = {
        c.model for c in cells if keys.get((c.dataset, c.model, option_text(c.options)), c.key) != c.key
    }
    return [
        cell.model_copy(update={"model": f"{cell.model} [{run.path}]"}) if cell.model in clashing else cell
        for cell in cells
    ]


def merge_runs(runs: Sequence[Run]) -> Run:
    first = runs[0]
    if len(runs) == 1:
        return first
    known: dict[str, tuple[Run, DatasetInfo]] = {}
    cells: dict[tuple[str, str, str | None], CellInfo] = {}
    records = Records()
    for run in runs:
        if run.manifest.seed != first.manifest.seed:
            seeds = f"{first.manifest.seed} and {run.manifest.seed}"
            raise _refusal(first, run, f"their seeds differ ({seeds}), so their splits do")
        read = [info for info in run.manifest.datasets if info.fingerprint]
        shared = {info.name: name for info in read if (name := _known_as(info, run, known))}
        if known and not shared:
            raise _refusal(first, run, "their data differ (they have no data set in common)")
        known |= {info.name: (run, info) for info in read if info.name not in shared}
        names = {info.name: info.name for info in read} | shared
        for cell in _renamed_cells(run, names, list(cells.values())):
            cells.setdefault((cell.dataset, cell.model, cell.key), cell)
            tasks = records.by_cell.setdefault(cell.key or "", {})
            for task in run.tasks(cell):
                if not records.has(cell.key or "", task["repetition"]):
                    tasks[task["repetition"]] = task
    merged = {
        "name": " + ".join(dict.fromkeys(run.manifest.name for run in runs)),
        "repetitions": max(run.manifest.repetitions for run in runs),
        "datasets": [info for _, info in known.values()],
        "cells": list(cells.values()),
    }
    return Run(first.path, first.manifest.model_copy(update=merged), records)
