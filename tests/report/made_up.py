"""Runs with chosen values and no fitting, and labels that try to be more than text."""

from copy import deepcopy
from pathlib import Path

import numpy as np
from typer.testing import CliRunner

from elmbench.cli.app import app
from elmbench.data.dataset import Dataset
from elmbench.protocol.evaluation.metrics import built_in_metric
from elmbench.protocol.rules import Protocol
from elmbench.protocol.targets import NumericTarget
from elmbench.results.manifest import MANIFEST, CellInfo, DatasetInfo, Manifest, MetricInfo, SplitInfo
from elmbench.results.records import RECORDS, Records, encode_record
from elmbench.results.run import Run
from tests.helpers import ERRORS, curved_data, splitter

ROOT = Path(__file__).parents[2]
MARKUP, FORMULA = "<b>a_b</b> & 5% | $x$", "=1+1"


def made_up_run(errors, path="run", seed=0, data="a", options=None, cheats=(), **protocol):
    """`errors` gives, by data set and label, an error for each repetition: NaN failed, None has not run."""
    rows = Dataset(*curved_data(100, 1), ("x",), "y")
    split_info = SplitInfo.model_validate(splitter(rows, Protocol(**protocol)), from_attributes=True)
    protocol, records, cells = Protocol(**protocol).model_dump(mode="json"), Records(), []
    for dataset, models in errors.items():
        for label, values in models.items():
            key, (model, settings) = f"{dataset} {label} {values}", (options or {}).get(label, (label, {}))
            info = {"key": key, "dataset": dataset, "model": model, "kind": "elm", "options": settings}
            cells.append(CellInfo(**info, looks_at_test=label in cheats))
            for repetition, value in enumerate(values, start=1):
                if value is not None:
                    entry = {"error": "broke"} if np.isnan(value) else dict.fromkeys(ERRORS, float(value))
                    split = {"train_rows": 80, "test_rows": 20, "target_unit": 1.0, "test_variance": 1.0}
                    records.add({"dataset": dataset, "repetition": repetition, "cells": {key: entry}} | split)
    manifest = Manifest(
        name="study",
        seed=seed,
        repetitions=max(len(values) for models in errors.values() for values in models.values()),
        config={"protocol": protocol},
        tables=[{}],
        environments=[],
        metrics=[MetricInfo.of(built_in_metric(name, always=True)) for name in NumericTarget.metrics],
        datasets=[
            DatasetInfo(name=n, entry={}, protocol=protocol, fingerprint=data + n, split=split_info)
            for n in errors
        ],
        cells=cells,
    )
    return Run(Path(path), manifest, records)


def saved(run, folder):
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_bytes(run.manifest.to_bytes())
    tasks = (task for tasks in run.records.by_cell.values() for task in tasks.values())
    (folder / RECORDS).write_bytes(b"".join(map(encode_record, tasks)))
    return folder


def with_manifest(run, **changes):
    return Run(run.path, run.manifest.model_copy(update=changes), run.records)


def with_entries(run, more):
    """`more` gives further keys for a fit's entry, from that entry."""
    records = deepcopy(run.records)
    for key, tasks in records.by_cell.items():
        for task in tasks.values():
            task["cells"][key] |= more(task["cells"][key])
    return Run(run.path, run.manifest, records)


def command(*arguments):
    """What the command prints, run in this process."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def with_scaled_errors(run, kind, factor):
    records = deepcopy(run.records)
    for cell in run.manifest.cells:
        for task in records.by_cell[cell.key].values() if cell.kind == kind else ():
            for error in ERRORS:
                task["cells"][cell.key][error] *= factor
    return Run(run.path, run.manifest, records)
