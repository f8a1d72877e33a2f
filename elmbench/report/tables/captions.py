"""The words around a table of results: what it shows, and what its reader must know."""

from collections.abc import Sequence
from statistics import mode
from typing import Any

import pandas as pd

from elmbench.data.wording import counted
from elmbench.experiment.config import Layout
from elmbench.report.names import shown_name
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, MetricInfo
from elmbench.results.run import Run


def units_phrase(protocol: dict[str, Any], layout: Layout) -> str:
    if layout.metric in ("r2", "seconds", "mape"):
        return ""
    if layout.metric not in ("mae", "rmse") or layout.units == "original" or protocol["scale"] == "none":
        return ", in the target's own units"
    if protocol["scale"] == "standard":
        return ", in standardised units"
    low, high = protocol["target_range"]
    return f", with the target scaled to [{low:g}, {high:g}]"


def _usual_repetitions(run: Run) -> int:
    return mode(run.repetitions(info.name) for info in run.manifest.datasets)


def caption(run: Run, layout: Layout, test_only: bool, measure: str | None = None) -> str:
    return f"{layout.title or run.manifest.name}: {contents(run, layout, test_only, measure)}"


def contents(run: Run, layout: Layout, test_only: bool, measure: str | None = None) -> str:
    """`measure` names what the table shows, where that is not the metric."""
    protocol, count = run.manifest.config["protocol"], _usual_repetitions(run)
    stat = f"{layout.stat} ± standard deviation of" if layout.spread else layout.stat
    metric = run.metric(layout.metric).label if test_only else run.metric(layout.metric).title
    over = counted(count, "repetition").replace(",", "")
    if folds := protocol.get("folds"):
        over += f" ({count // folds} × {folds} folds)"
    units = (
        units_phrase(protocol, layout) if measure is None or metric in measure or "width" in measure else ""
    )
    shown = measure[0].lower() + measure[1:] if measure else metric
    return f"{stat} {shown} over {over}{units}"


def protocol_notes(run: Run, cells: Sequence[CellInfo]) -> list[str]:
    protocol, notes = run.manifest.config["protocol"], []
    if protocol["scale_on"] == "all" and protocol["scale"] != "none":
        notes.append("The scaling is taken from all rows, test rows included.")
    shown = {cell.dataset for cell in cells}
    datasets = [info for info in run.manifest.datasets if info.name in shown]
    fixed = [info.name for info in datasets if "test_path" in info.entry or info.fixed_test_rows]
    if not (protocol["resample"] and protocol["shuffle"]):
        notes.append(f"All repetitions use {'the same folds' if protocol.get('folds') else 'one split'}.")
    elif fixed:
        source = (
            "a fixed test file"
            if all("test_path" in run.dataset(n).entry for n in fixed)
            else "fixed test rows"
        )
        notes.append(f"All repetitions on {', '.join(fixed)} use one split, with {source}.")
    labels_by_note: dict[str, dict[str, None]] = {}
    for cell in cells:
        if cell.note:
            labels_by_note.setdefault(cell.note, {})[shown_name(run, cell.model)] = None
    for note, labels in labels_by_note.items():
        notes.append(
            f"Each of {' and '.join(labels)} {note}." if len(labels) > 1 else f"{next(iter(labels))} {note}."
        )
    return notes + _row_notes(run, cells)


def _row_notes(run: Run, cells: Sequence[CellInfo]) -> list[str]:
    """On which rows were trained on and scored, where that is not the usual."""
    protocol, notes = run.manifest.config["protocol"], []
    datasets = [run.dataset(name) for name in dict.fromkeys(cell.dataset for cell in cells)]
    if protocol.get("splits"):
        notes.append("The splits are the UCI suite's standard ones.")
    usual = _usual_repetitions(run)
    if counts := [f"{count} on {d.name}" for d in datasets if (count := run.repetitions(d.name)) != usual]:
        notes.append(f"Repetitions: {', '.join(counts)}.")
    for info in datasets:
        if (scale := info.protocol["scale"]) != protocol["scale"]:
            how = {"none": "not scaled", "standard": "standardised", "minmax": "scaled to a range"}[scale]
            notes.append(f"Unlike the rest, the data and errors of {info.name} are {how}.")
    if protocol.get("max_test"):
        notes.append(f"At most {protocol['max_test']:,} test rows are scored.")
    if pooled := [info.name for info in datasets if info.split.pooled]:
        notes.append(
            f"The folds of {', '.join(pooled)} are so small that each round's test rows are scored together."
        )
    shared = [key for key in run.scenario_keys if key not in run.varying_scenario_keys]
    if settings := [f"{key}={option_text(cells[0].scenario[key])}" for key in shared]:
        notes.append(f"The training rows have {', '.join(settings)}.")
    return notes


def _counted_notes(rows: pd.DataFrame, column: str, verb: str, limit: int) -> list[str]:
    counts = rows[rows[column] != ""].groupby(["model", "dataset"], sort=False)[column].agg(["size", "first"])
    notes = [
        f"{model} {verb} on {dataset} in {counted(count, 'fit')}: {message}"
        for (model, dataset), (count, message) in counts.head(limit).iterrows()
    ]
    return [*notes, f"`elmbench export` lists the other fits that {verb}."] if len(counts) > limit else notes


def failure_notes(run: Run, positions: Sequence[int], limit: int = 5) -> list[str]:
    rows = run.rows[run.rows["cell"].isin(positions)]
    return _counted_notes(rows, "error", "failed", limit) + _counted_notes(
        rows, "warning", "did not converge", limit
    )


def metric_failure_notes(run: Run, cells: Sequence[CellInfo], metric: MetricInfo) -> list[str]:
    entries = (entry for cell in cells for entry in run.entries(cell))
    errors = [error for entry in entries if (error := entry.get("metric_errors", {}).get(metric.key))]
    return (
        [f"{metric.title} could not be scored in {counted(len(errors), 'fit')}: {errors[0]}"]
        if errors
        else []
    )
