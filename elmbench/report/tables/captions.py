"""The words around a table of results: what it shows, and what its reader must know."""

from collections.abc import Sequence
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.results.manifest import CellInfo
from elmbench.results.run import Run

METRIC_NAMES = {"mae": "MAE", "rmse": "RMSE", "r2": "R²", "seconds": "CPU seconds"}


def measure_name(metric: str) -> str:
    return "test " * (metric != "seconds") + METRIC_NAMES[metric]


def _units(protocol: dict[str, Any], layout: Layout) -> str:
    if layout.metric not in ("mae", "rmse"):
        return ""
    if layout.units == "original" or protocol["scale"] == "none":
        return ", in the target's own units"
    if protocol["scale"] == "standard":
        return ", in standardised units"
    low, high = protocol["target_range"]
    return f", with the target scaled to [{low:g}, {high:g}]"


def caption(run: Run, layout: Layout, test_only: bool, measure: str | None = None) -> str:
    """`measure` names what the table shows, where that is not the metric."""
    protocol, count = run.manifest.config["protocol"], run.manifest.repetitions
    stat = layout.stat + " ± standard deviation of" * layout.spread
    metric = measure_name(layout.metric) if test_only else METRIC_NAMES[layout.metric]
    over = f"{count} repetition{'s' * (count > 1)}"
    if folds := protocol.get("folds"):
        over += f" ({count // folds} × {folds} folds)"
    units = _units(protocol, layout) if measure is None or metric in measure or "width" in measure else ""
    shown = measure[0].lower() + measure[1:] if measure else metric
    return f"{layout.title or run.manifest.name}: {stat} {shown} over {over}{units}"


def protocol_notes(run: Run, cells: Sequence[CellInfo]) -> list[str]:
    protocol, notes = run.manifest.config["protocol"], []
    if protocol["scale_on"] == "all" and protocol["scale"] != "none":
        notes.append("The scaling is taken from all rows, test rows included.")
    shown = {cell.dataset for cell in cells}
    fixed = [info.name for info in run.manifest.datasets if info.name in shown and "test_path" in info.entry]
    if not (protocol["resample"] and protocol["shuffle"]):
        notes.append(f"All repetitions use {'the same folds' if protocol.get('folds') else 'one split'}.")
    elif fixed:
        notes.append(f"All repetitions on {', '.join(fixed)} use one split, with a fixed test file.")
    labels_by_note: dict[str, dict[str, None]] = {}
    for cell in cells:
        if cell.note:
            labels_by_note.setdefault(cell.note, {})[cell.model] = None
    for note, labels in labels_by_note.items():
        notes.append(f"{'Each of ' * (len(labels) > 1)}{' and '.join(labels)} {note}.")
    return notes


def failure_notes(run: Run, positions: Sequence[int], limit: int = 5) -> list[str]:
    rows = run.rows
    failed = rows[(rows["error"] != "") & rows["cell"].isin(positions)]
    counts = failed.groupby(["model", "dataset"], sort=False)["error"].agg(["size", "first"])
    notes = [
        f"{model} failed on {dataset} in {count} fit{'s' * (count > 1)}: {error}"
        for (model, dataset), (count, error) in counts.head(limit).iterrows()
    ]
    return notes + ["`elmbench export` lists the other failures."] * (len(counts) > limit)
