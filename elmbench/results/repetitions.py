"""From records to a row for each cell and repetition, and from small folds to a row for each round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from elmbench.results.columns import MARKS, TIMES, measure_columns
from elmbench.results.manifest import Manifest, MetricInfo
from elmbench.results.migrations import fill_in_r2
from elmbench.results.packing import unpack_floats
from elmbench.results.records import CellEntry, TaskRecord

_LABELS = ["cell", "dataset", "model", "repetition", *MARKS, "selected", "error", "warning"]
_CONTEXT = ["target_unit", "test_mean", "test_variance", "train_rows", "test_rows"]


def _with_candidate_picked(entries: list[CellEntry]) -> list[CellEntry]:
    """Where records keep several candidates, one position stands for the cell in all of them."""
    scores, criterion = {}, ""
    for position, entry in enumerate(entries):
        if kept := entry.get("candidates"):
            values = unpack_floats(kept["values"]).reshape(-1, len(kept["measures"]))
            scores[position] = dict(zip(kept["measures"], values.T, strict=True))
            criterion = kept["least_median"]
    if not scores:
        return entries
    pick = np.median([by_measure[criterion] for by_measure in scores.values()], axis=0).argmin()
    return [
        entry | {measure: float(values[pick]) for measure, values in scores.get(position, {}).items()}
        for position, entry in enumerate(entries)
    ]


def cell_rows(manifest: Manifest, position: int, tasks: list[TaskRecord]) -> Iterator[dict[str, Any]]:
    """Yield a row for each of `tasks`, with the scores of the cell at this position in the manifest."""
    cell = manifest.cells[position]
    entries = _with_candidate_picked([task["cells"][cell.key] for task in tasks])
    labels = {
        "cell": position,
        "dataset": cell.dataset,
        "model": cell.model,
        "looks_at_test": cell.looks_at_test,
    }
    renamed = [metric for metric in manifest.metrics if metric.key != metric.column]
    for task, entry in zip(tasks, entries, strict=True):
        row = {
            "error": "",
            "warning": "",
            **task,
            **entry,
            **labels,
            "seconds_shared": len(task["cells"]) > 1,
        }
        row |= {metric.column: entry.get(metric.key) for metric in renamed}
        yield row | dict.fromkeys(["seconds", *TIMES]) if row["error"] else row


def row_frame(rows: list[dict[str, Any]], metrics: Sequence[MetricInfo]) -> pd.DataFrame:
    numbers = [*measure_columns(metrics), *_CONTEXT]
    frame = pd.DataFrame(rows, columns=_LABELS + numbers).astype(dict.fromkeys(numbers, float))
    for metric in metrics:
        for scaled, original in zip(metric.columns, metric.original_columns, strict=False):
            frame[original] = frame[scaled] * frame["target_unit"]
    fill_in_r2(frame)
    return frame


def pooled_rounds(
    rows: pd.DataFrame, measures: Sequence[str], metrics: Mapping[str, MetricInfo], folds: int
) -> pd.DataFrame:
    """Each measure over all the test rows of a round, under the number of its first fold."""
    rounds = [rows["cell"], (rows["repetition"] - 1) // folds * folds + 1]
    shares = rows["test_rows"] / rows["test_rows"].groupby(rounds).transform("sum")

    def pooled(values: pd.DataFrame | pd.Series) -> Any:
        complete = values.notna().groupby(rounds).all()
        return values.mul(shares, axis="index").groupby(rounds).sum().where(complete)

    # A metric that is scored on a round's predictions has one value in all its folds, so the mean serves.
    frame = pooled(rows[list(measures)])
    for metric in metrics.values():
        if metric.pooling == "root_mean_square":
            columns = metric.columns + metric.original_columns
            frame[columns] = np.sqrt(pooled(rows[columns] ** 2))
        elif metric.pooling == "explained_variance" and metric.pooled_from:
            means = rows["test_mean"] - rows["test_mean"].groupby(rounds).transform("first")
            variance = (
                pooled(rows["test_variance"] * rows["target_unit"] ** 2 + means**2) - pooled(means) ** 2
            )
            unexplained = pooled(rows[metrics[metric.pooled_from].original_columns[-1]] ** 2)
            frame[metric.column] = 1 - unexplained / variance.where(variance > 0)
    return frame.reset_index()
