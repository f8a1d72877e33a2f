"""Whether a rerun gives the original's numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from elmbench.results.cell import Cell
from elmbench.results.repetitions import cell_rows, row_frame
from elmbench.results.run import Run

# Smaller values are compared as if they were this large, since an exact fit's error is only rounding.
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class Difference:
    """A cell in which `differing` of the `fits` disagree. `worst` describes the largest difference."""

    cell: Cell
    fits: int
    differing: int
    worst: str


def _rows(run: Run, repetitions: Sequence[set[int]]) -> pd.DataFrame:
    """Tabulate just these repetitions of each cell, since they decide which member best-member picks."""
    rows: list[dict[str, Any]] = []
    for cell, kept in zip(run.cells, repetitions, strict=True):
        tasks = [task for task in cell.tasks if task["repetition"] in kept]
        rows.extend(cell_rows(run.manifest, cell.position, tasks))
    return row_frame(rows, run.manifest.metrics).set_index(["cell", "repetition"])


def _failure(then: str, now: str | float) -> str:
    if not isinstance(now, str):
        return "not computed now"
    return f"fails now: {now}" if now else f"works now, but had failed: {then}"


def differences(original: Run, fresh: Run, tolerance: float) -> tuple[pd.Series, list[Difference]]:
    """Compare the fits that the original has and the rerun was to make.

    Args:
        original: The run to be repeated.
        fresh: The rerun, whose cells are in the same order.
        tolerance: The largest relative difference that agrees.

    Returns:
        The original's error message for each of those fits, empty if it worked, and the cells that differ.
    """
    repetitions = [
        {task["repetition"] for task in cell.tasks if task["repetition"] <= fresh.repetitions(cell.dataset)}
        for cell in original.cells
    ]
    old = _rows(original, repetitions)
    measures = [*(c for metric in original.manifest.metrics for c in metric.columns), "active_neurons"]
    new = _rows(fresh, repetitions).reindex(index=old.index, columns=[*measures, "error"])
    gaps = (new[measures] - old[measures]).abs() / old[measures].abs().clip(lower=_NEGLIGIBLE)
    gaps = gaps.fillna(np.inf).where(old[measures].notna(), 0.0)
    broke = new["error"].isna() | ((old["error"] == "") != (new["error"] == ""))
    largest = gaps.max(axis="columns").mask(broke, np.inf)
    found = []
    for position, of_cell in largest[largest > tolerance].groupby("cell"):
        fit = of_cell.idxmax()
        measure = gaps.loc[fit].idxmax()
        if broke[fit]:
            worst = _failure(old.at[fit, "error"], new.at[fit, "error"])
        else:
            worst = f"{measure} was {old.at[fit, measure]:.9g} and is {new.at[fit, measure]:.9g}"
        found.append(
            Difference(
                original.cells[position],
                len(repetitions[position]),
                len(of_cell),
                f"repetition {fit[1]}: {worst}",
            )
        )
    return old["error"], found
