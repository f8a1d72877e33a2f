"""What is ranked: each cell under its own name or, where grids are large, each model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from elmbench.report.criterion import Criterion
from elmbench.report.tables.marks import marked
from elmbench.results.cell import Cell

MOST_CELLS = 20
GRID_NOTE = (
    "A model with a grid stands by its middle cell on each data set, "
    "since its best would be chosen on the test rows."
)
_SIGNIFICANT_DIGITS = 12

CellsByDataset = Mapping[str, Sequence[Cell]]
"""All of one scenario."""


@dataclass
class Entrant:
    """A column of a comparison: one cell on each data set, under one name."""

    name: str
    """As the config and the CSV have it."""
    shown: str
    looks_at_test: bool
    cells: dict[str, Cell] = field(default_factory=dict)
    """By data set."""
    is_grid: bool = False


def _by_model(cells: CellsByDataset, baseline: str | None) -> bool:
    names = {(cell.model, cell.name()) for some in cells.values() for cell in some}
    if len({model for model, _ in names}) < 2:
        return False
    return len(names) > MOST_CELLS or any(model == baseline != name for model, name in names)


def find_entrants(cells: CellsByDataset, criterion: Criterion, baseline: str | None = None) -> list[Entrant]:
    """A cell that is named as the baseline always stands alone."""
    by_model, entrants = _by_model(cells, baseline), dict[str, Entrant]()
    for dataset, some in cells.items():
        grids: dict[str, list[Cell]] = {}
        for cell in some:
            name, shown = cell.name(), cell.shown_name()
            if by_model and name != baseline:
                name, shown = cell.model, cell.run.shown(cell.model)
            shown = marked(shown, cell.looks_at_test)
            entrants.setdefault(shown, Entrant(name, shown, cell.looks_at_test))
            grids.setdefault(shown, []).append(cell)
        for shown, grid in grids.items():
            entrants[shown].cells[dataset] = sorted(grid, key=criterion.loss)[(len(grid) - 1) // 2]
            entrants[shown].is_grid |= len(grid) > 1
    return list(entrants.values())


def rounded(loss: float) -> float:
    """Drop the last digits, so that one value reached by two routes is a tie."""
    return float(f"{loss:.{_SIGNIFICANT_DIGITS}g}")


def loss_frame(entrants: Sequence[Entrant], datasets: Collection[str], criterion: Criterion) -> pd.DataFrame:
    """A row for each data set and a column for each entrant; NaN where it has no result."""

    def loss(cell: Cell | None) -> float:
        return rounded(criterion.loss(cell)) if cell else np.nan

    rows = [[loss(entrant.cells.get(name)) for entrant in entrants] for name in datasets]
    return pd.DataFrame(np.array(rows), index=list(datasets), columns=[entrant.shown for entrant in entrants])
