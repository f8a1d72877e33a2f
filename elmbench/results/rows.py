"""From records to a row for each cell and repetition, and from small folds to a row for each round."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from elmbench.results.columns import MARKS, TIMES
from elmbench.results.manifest import CellInfo, MetricInfo
from elmbench.results.packing import unpack_floats
from elmbench.results.records import ERRORS, CellEntry, TaskRecord

_LABELS = ["cell", "dataset", "model", "repetition", *MARKS, "selected", "error", "warning"]
_STORED = [*ERRORS, "active_neurons", "coverage", "interval_width", "seconds", *TIMES]
_CONTEXT = ["target_unit", "test_mean", "test_variance", "train_rows", "test_rows"]


def _with_candidate_picked(entries: list[CellEntry]) -> list[CellEntry]:
    """Where records keep several candidates, one position stands for the cell in all of them."""
    scores, criterion = {}, ""
    for position, entry in enumerate(entries):
        if kept := entry.get("candidates"):
            values = unpack_floats(kept["values"]).reshape(-1, len(kept["measures"]))
            scores[position], criterion = (
                dict(zip(kept["measures"], values.T, strict=True)),
                kept["least_median"],
            )
    if not scores:
        return entries
    pick = np.median([by_measure[criterion] for by_measure in scores.values()], axis=0).argmin()
    return [
        entry | {measure: float(values[pick]) for measure, values in scores.get(position, {}).items()}
        for position, entry in enumerate(entries)
    ]


def cell_rows(
    position: int, cell: CellInfo, tasks: list[TaskRecord], metrics: Sequence[MetricInfo]
) -> Iterator[dict[str, Any]]:
    entries = _with_candidate_picked([task["cells"][cell.key] for task in tasks])
    labels = {
        "cell": position,
        "dataset": cell.dataset,
        "model": cell.model,
        "looks_at_test": cell.looks_at_test,
    }
    for task, entry in zip(tasks, entries, strict=True):
        row = {
            "error": "",
            "warning": "",
            **task,
            **entry,
            **labels,
            "seconds_shared": len(task["cells"]) > 1,
        }
        row |= {metric.column: entry.get(metric.key) for metric in metrics}
        yield row | dict.fromkeys(["seconds", *TIMES]) if row["error"] else row


def row_frame(rows: list[dict[str, Any]], metrics: Sequence[MetricInfo]) -> pd.DataFrame:
    numbers = [*_STORED, *(metric.column for metric in metrics), *_CONTEXT]
    frame = pd.DataFrame(rows, columns=_LABELS + numbers).astype(dict.fromkeys(numbers, float))
    for measure in (*ERRORS, "interval_width"):
        frame[f"{measure}_original"] = frame[measure] * frame["target_unit"]
    frame["test_r2"] = 1 - frame["test_rmse"] ** 2 / frame["test_variance"].replace(0.0, np.nan)
    return frame


def pooled_rounds(rows: pd.DataFrame, measures: Sequence[str], folds: int) -> pd.DataFrame:
    """Each measure over all the test rows of a round, under the number of its first fold."""
    rounds = [rows["cell"], (rows["repetition"] - 1) // folds * folds + 1]
    shares = rows["test_rows"] / rows["test_rows"].groupby(rounds).transform("sum")

    def pooled(values: pd.DataFrame | pd.Series) -> Any:
        complete = values.notna().groupby(rounds).all()
        return values.mul(shares, axis="index").groupby(rounds).sum().where(complete)

    roots = [f"{side}_rmse{units}" for side in ("train", "test") for units in ("", "_original")]
    frame = pooled(rows[list(measures)])
    frame[roots] = np.sqrt(pooled(rows[roots] ** 2))
    means = rows["test_mean"] - rows["test_mean"].groupby(rounds).transform("first")
    variance = pooled(rows["test_variance"] * rows["target_unit"] ** 2 + means**2) - pooled(means) ** 2
    frame["test_r2"] = 1 - frame["test_rmse_original"] ** 2 / variance.where(variance > 0)
    return frame.reset_index()
