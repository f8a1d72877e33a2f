"""Several runs as one, where their splits are the same."""

from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from typing import Any

from elmbench.errors import ResultsError
from elmbench.protocol.scenarios import CLEAN
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, DatasetInfo, MetricInfo
from elmbench.results.records import Records
from elmbench.results.run import Run


def changed_keys(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> list[str]:
    """A key that only one side has was added by a later release, and has its default."""
    return [key for key in ours if key in theirs and ours[key] != theirs[key]]


def _changed_rules(ours: DatasetInfo, theirs: DatasetInfo) -> list[str]:
    """The rows of a file of splits, and of copies, are in the splits' identity, which is compared apart."""
    both_listed = "splits" in ours.split.identity and "splits" in theirs.split.identity
    apart = ("copies", "splits") if both_listed else ("copies",)
    return [key for key in changed_keys(ours.protocol, theirs.protocol) if key not in apart]


def _refusal(first: Run, second: Run, reason: str) -> ResultsError:
    return ResultsError(f"{first.path} and {second.path} cannot be compared: {reason}.")


def _known_as(info: DatasetInfo, run: Run, known: Mapping[str, tuple[Run, DatasetInfo]]) -> str | None:
    """The name under which an earlier run has this data set, if one does."""
    same_data = [pair for pair in known.values() if pair[1].fingerprint == info.fingerprint]
    candidates = [known[info.name]] if info.name in known else same_data
    if not candidates:
        return None
    earlier, other = min(candidates, key=lambda pair: len(_changed_rules(pair[1], info)))
    if other.fingerprint != info.fingerprint:
        raise _refusal(earlier, run, f"their data differ ({info.name} is not the same table in both)")
    if keys := _changed_rules(other, info):
        changes = (f"{k}: {option_text(other.protocol[k])} and {option_text(info.protocol[k])}" for k in keys)
        raise _refusal(earlier, run, f"their protocols differ on {info.name} ({'; '.join(changes)})")
    if other.split.identity != info.split.identity:
        raise _refusal(earlier, run, f"they split {info.name} differently (see `splits` and `copies`)")
    return other.name


def _place(cell: CellInfo) -> str:
    return option_text([cell.dataset, cell.model, cell.options, cell.scenario])


def _renamed_cells(
    run: Run, names: Mapping[str, str], clean: dict[str, Any], earlier: Sequence[CellInfo]
) -> list[CellInfo]:
    """A label gets its run's path where an earlier run has other work under the same label and options."""
    cells = [
        c.model_copy(update={"dataset": names[c.dataset], "scenario": clean | c.scenario})
        for c in run.manifest.cells
        if c.key
    ]
    keys = {_place(cell): cell.key for cell in earlier}
    clashing = {c.model for c in cells if keys.get(_place(c), c.key) != c.key}
    return [
        cell.model_copy(update={"model": f"{cell.model} [{run.path}]"}) if cell.model in clashing else cell
        for cell in cells
    ]


def _shared_metrics(runs: Sequence[Run]) -> list[MetricInfo]:
    """A name that stands for different code in two runs is left out."""
    metrics = {metric.key: metric for run in runs for metric in run.manifest.metrics}.values()
    uses = Counter(metric.name for metric in metrics)
    return [metric for metric in metrics if uses[metric.name] == 1]


def merge_runs(runs: Sequence[Run]) -> Run:
    first = runs[0]
    if len(runs) == 1:
        return first
    known: dict[str, tuple[Run, DatasetInfo]] = {}
    cells: dict[str, CellInfo] = {}
    clean = CLEAN.model_dump(mode="json", include={key for run in runs for key in run.scenario_keys})
    records, repetitions = Records(), dict[str, int]()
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
        for own, name in names.items():
            repetitions[name] = max(repetitions.get(name, 0), run.repetitions(own))
        tasks_by_key = {cell.key: cell.tasks for cell in run.cells}
        for cell in _renamed_cells(run, names, clean, list(cells.values())):
            cells.setdefault(option_text([cell.dataset, cell.model, cell.key, cell.scenario]), cell)
            tasks = records.by_cell.setdefault(cell.key or "", {})
            for task in tasks_by_key[cell.key]:
                if not records.has(cell.key or "", task["repetition"]):
                    tasks[task["repetition"]] = task
    later_names = dict(ChainMap(*(run.given_names for run in runs[1:])))
    quoting = next((run for run in runs if run.manifest.config.get("published")), first)
    merged = {
        "name": " + ".join(dict.fromkeys(run.manifest.name for run in runs)),
        "repetitions": max(run.manifest.repetitions for run in runs),
        "metrics": _shared_metrics(runs),
        "datasets": [
            info.model_copy(update={"repetitions": repetitions[name]}) for name, (_, info) in known.items()
        ],
        "cells": list(cells.values()),
        "tables": [
            layout | {"names": later_names | layout.get("names", {})} for layout in first.manifest.tables
        ],
        "config": first.manifest.config | {"published": quoting.manifest.config.get("published")},
    }
    return Run(quoting.path, first.manifest.model_copy(update=merged), records)
