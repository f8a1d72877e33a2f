"""What is ranked: each cell under its own name or, where grids are large, each model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from elmbench.report.names import shown_cell, shown_name
from elmbench.report.samples import marked
from elmbench.results.manifest import CellInfo
from elmbench.results.run import Run

MOST_CELLS = 20
GRID_NOTE = (
    "A model with a grid stands by its middle cell on each data set, "
    "since its best would be chosen on the test rows."
)
_SIGNIFICANT_DIGITS = 12  # one value reached by two routes differs beyond these

CellsByDataset = Mapping[str, Sequence[int]]
"""Positions in `manifest.cells`, all of one scenario."""


@dataclass
class Entrant:
    name: str
    """As the config and the CSV have it."""
    shown: str
    looks_at_test: bool
    cells: dict[str, int] = field(default_factory=dict)
    """By data set, the position of the cell that stands for it."""
    is_grid: bool = False


def _by_model(run: Run, cells: Collection[CellInfo], baseline: str | None) -> bool:
    names = {(cell.model, run.cell_name(cell)) for cell in cells}
    if len({model for model, _ in names}) < 2:
        return False
    return len(names) > MOST_CELLS or any(model == baseline != name for model, name in names)


def find_entrants(
    run: Run, cells: CellsByDataset, losses: pd.Series, baseline: str | None = None
) -> list[Entrant]:
    """`losses` are by position, and less is better. A cell named as the baseline always stands alone."""
    infos, loss = run.manifest.cells, losses.to_numpy()
    by_model = _by_model(run, [infos[p] for positions in cells.values() for p in positions], baseline)
    entrants: dict[str, Entrant] = {}
    for dataset, positions in cells.items():
        grids: dict[str, list[int]] = {}
        for position in positions:
            cell = infos[position]
            name, shown = run.cell_name(cell), shown_cell(run, cell)
            if by_model and name != baseline:
                name, shown = cell.model, shown_name(run, cell.model)
            shown = marked(shown, cell.looks_at_test)
            entrants.setdefault(shown, Entrant(name, shown, cell.looks_at_test))
            grids.setdefault(shown, []).append(position)
        for shown, grid in grids.items():
            entrants[shown].cells[dataset] = sorted(grid, key=loss.item)[(len(grid) - 1) // 2]
            entrants[shown].is_grid |= len(grid) > 1
    return list(entrants.values())


def entrant_values(entrants: Sequence[Entrant], datasets: Collection[str], values: pd.Series) -> pd.DataFrame:
    """A row for each data set and a column for each entrant; NaN where it has no result."""
    rounded = [float(f"{value:.{_SIGNIFICANT_DIGITS}g}") for value in values]
    rows = [[rounded[e.cells[name]] if name in e.cells else np.nan for e in entrants] for name in datasets]
    return pd.DataFrame(np.array(rows), index=list(datasets), columns=[entrant.shown for entrant in entrants])
