"""The words around a table of results: what it shows, and what its reader must know."""

from collections.abc import Iterable, Sequence
from statistics import mode

import pandas as pd

from elmbench.data.wording import counted, listed
from elmbench.experiment.config import Layout, Units
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.report.tables.measures import Statistic
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text
from elmbench.results.manifest import SECONDS, DatasetInfo, MetricInfo
from elmbench.results.run import Run

_ROW_BY_ROW = "would read later rows, so it was asked about each row with the earlier ones alone"


def units_phrase(run: Run, metric: MetricInfo, units: Units) -> str:
    protocol = run.manifest.config["protocol"]
    if metric.unit in ("none", "share"):
        return ", in percent" if metric.unit == "share" else ""
    if metric.unit != "scaled" or units == "original" or protocol["scale"] == "none":
        return ", in the target's own units"
    if protocol["scale"] == "standard":
        return ", in standardised units"
    low, high = protocol["target_range"]
    return f", with the target scaled to [{low:g}, {high:g}]"


def usual_repetitions(run: Run) -> int:
    return mode(run.repetitions(info.name) for info in run.manifest.datasets)


def caption(run: Run, layout: Layout, test_only: bool, alone: Statistic | None = None) -> str:
    return f"{layout.title or run.manifest.name}: {contents(run, layout, test_only, alone)}"


def contents(run: Run, layout: Layout, test_only: bool, alone: Statistic | None = None) -> str:
    """`alone` is the table's only column of numbers, where that is not the test rows' metric."""
    count, metric = usual_repetitions(run), run.metric(layout.metric)
    stat = f"{layout.stat} ± standard deviation of" if layout.spread and count > 1 else layout.stat
    over = counted(count, "repetition").replace(",", "")
    if (folds := max(info.split.folds for info in run.manifest.datasets)) > 1:
        over += f" ({count // folds} × {folds} folds)"
    shown = metric.label if test_only else metric.title
    if alone:
        shown = alone.heading[0].lower() + alone.heading[1:]
        measured = (m for m in run.manifest.metrics if alone.measure in m.columns + m.original_columns)
        metric = next(measured, SECONDS)
    return f"{stat} {shown} over {over}{units_phrase(run, metric, layout.units)}"


def _split_notes(datasets: Iterable[DatasetInfo]) -> list[str]:
    names_by_note: dict[str, list[str]] = {}
    for info in datasets:
        for note in info.split.captions:
            names_by_note.setdefault(note, []).append(info.name)
    return [note.replace("{datasets}", ", ".join(names)) for note, names in names_by_note.items()]


def protocol_notes(run: Run, cells: Sequence[Cell]) -> list[str]:
    protocol, notes = run.manifest.config["protocol"], []
    if protocol["scale_on"] == "all" and protocol["scale"] != "none":
        notes.append("The scaling is taken from all rows, test rows included.")
    notes += _split_notes(map(run.dataset, dict.fromkeys(cell.dataset for cell in cells)))
    labels_by_note: dict[str, dict[str, None]] = {}
    for cell in cells:
        if cell.note:
            labels_by_note.setdefault(cell.note, {})[run.shown(cell.model)] = None
        if cell.recorded("row_by_row"):
            labels_by_note.setdefault(_ROW_BY_ROW, {})[run.shown(cell.model)] = None
    for note, labels in labels_by_note.items():
        notes.append(
            f"Each of {' and '.join(labels)} {note}." if len(labels) > 1 else f"{next(iter(labels))} {note}."
        )
    return notes + _row_notes(run, cells)


def _row_notes(run: Run, cells: Sequence[Cell]) -> list[str]:
    """On which rows were trained on and scored, where that is not the usual."""
    protocol, notes = run.manifest.config["protocol"], []
    datasets = [run.dataset(name) for name in dict.fromkeys(cell.dataset for cell in cells)]
    usual = usual_repetitions(run)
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
    others = counts["size"][limit:].sum()
    return [*notes, f"{counted(others, 'other fit')} {verb}."] if others else notes


def failure_notes(run: Run, cells: Sequence[Cell], limit: int = 5) -> list[str]:
    rows = run.rows[run.rows["cell"].isin([cell.position for cell in cells])]
    return _counted_notes(rows, "error", "failed", limit) + _counted_notes(
        rows, "warning", "did not converge", limit
    )


def _undefined_fits(cell: Cell, metric: MetricInfo) -> int:
    """Count the fits that worked, and whose scoring found that the metric has no value."""
    unscored = cell.fits - cell.scored(metric.column)
    if metric.always or metric.needs_distribution:
        return unscored
    return min(unscored, cell.recorded(metric.key).count(None))


def unscored_notes(cells: Sequence[Cell], metric: MetricInfo) -> list[str]:
    """Say why some fits that worked have no score: the metric raised an error, or is not defined."""
    entries = (entry for cell in cells for entry in cell.entries)
    if errors := [error for entry in entries if (error := entry.get("metric_errors", {}).get(metric.key))]:
        return [f"{metric.title} could not be scored in {counted(len(errors), 'fit')}: {errors[0]}"]
    counts = {cell: count for cell in cells if (count := _undefined_fits(cell, metric))}
    if not counts or metric.name not in METRICS:
        return []
    models = dict.fromkeys(cell.run.shown(cell.model) for cell in counts)
    datasets = dict.fromkeys(cell.run.shown(cell.dataset) for cell in counts)
    cause = METRICS[metric.name].undefined_where
    return [
        f"The {metric.title} is not defined for {counted(sum(counts.values()), 'fit')} of "
        f"{listed(models, 5)} on {listed(datasets, 5)}{f': {cause}' if cause else ''}."
    ]
