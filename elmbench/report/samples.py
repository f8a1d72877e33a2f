"""A run's values by repetition and cell, which the statistics and the figures start from."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from elmbench.experiment.config import Layout
from elmbench.report.names import shown_cell
from elmbench.report.tables.table import TEST_MARK
from elmbench.results.run import Run


@lru_cache(maxsize=64)
def samples(run: Run, measure: str, by_fold: bool = False) -> pd.DataFrame:
    """A row for each repetition and a column for each cell's position; NaN where a fit failed or is due.

    Small folds are pooled into a row for each round, unless `by_fold`.
    """
    wide = (run.rows if by_fold else run.scores).pivot(index="repetition", columns="cell", values=measure)
    return wide.reindex(columns=range(len(run.manifest.cells))).astype(float)


@lru_cache(maxsize=16)
def shared_times(run: Run) -> set[int]:
    """The positions of the cells whose time is that of a task that they share."""
    return set(run.rows["cell"][run.rows["seconds_shared"].astype(bool)])


def usual_metric(run: Run) -> str:
    """That of the run's first table of results."""
    layouts = map(Layout.model_validate, run.manifest.tables)
    return next((layout.metric for layout in layouts if layout.show == "results"), "mae")


def marked(name: str, looks_at_test: bool) -> str:
    return f"{name} {TEST_MARK}" if looks_at_test else name


def marked_name(run: Run, position: int, without: tuple[str, ...] = ()) -> str:
    cell = run.manifest.cells[position]
    return marked(shown_cell(run, cell, without), cell.looks_at_test)


def first_scenario(run: Run, positions: Iterable[int]) -> list[int]:
    cells, positions = run.manifest.cells, list(positions)
    return [p for p in positions if cells[p].scenario == cells[positions[0]].scenario]


def filled_positions(run: Run, measure: str) -> list[int]:
    return np.flatnonzero(samples(run, measure).count()).tolist()


def filled_cells(run: Run, measure: str) -> dict[str, list[int]]:
    """By data set and scenario, the positions of the cells that have a value."""
    filled: dict[str, list[int]] = {}
    for position in filled_positions(run, measure):
        filled.setdefault(run.problem(run.manifest.cells[position]), []).append(position)
    return filled


def first_scenario_cells(run: Run, measure: str) -> dict[str, list[int]]:
    """The same, by data set, in the first scenario that has values."""
    filled: dict[str, list[int]] = {}
    for position in first_scenario(run, filled_positions(run, measure)):
        filled.setdefault(run.manifest.cells[position].dataset, []).append(position)
    return filled
