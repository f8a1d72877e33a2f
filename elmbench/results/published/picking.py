"""Which cells of a run a published row speaks of."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import yaml

from elmbench.protocol.scenarios import CLEAN
from elmbench.results.columns import option_text, option_values
from elmbench.results.published.rows import PublishedRow
from elmbench.results.run import Run


def is_same(text: str, value: Any) -> bool:
    """Whether a row's text stands for an option's value: 60.0 for 60, TRUE for true, [3,6] for [3, 6]."""
    if text.casefold() == option_text(value).casefold():
        return True
    try:
        if isinstance(value, int | float):
            return math.isclose(float(text), value, rel_tol=1e-6)
        return text.startswith(("[", "{")) and yaml.safe_load(text) == yaml.safe_load(option_text(value))
    except (ValueError, yaml.YAMLError):
        return False


class Picker:
    """A row names a data set by its name, else its card; and a model by its label, else its kind."""

    def __init__(self, run: Run) -> None:
        self.run = run
        cells, datasets = run.manifest.cells, run.manifest.datasets
        clean = CLEAN.model_dump(mode="json")
        self.settings = [option_values(clean | run.settings(cell)) for cell in cells]
        """Each cell's options and scenario keys, by their columns' names."""
        self.datasets = _grouped((info.card, info.name) for info in datasets if info.card)
        self.datasets |= {info.name: [info.name] for info in datasets}
        self.models = _grouped((cell.kind, position) for position, cell in enumerate(cells))
        self.models |= _grouped((cell.model, position) for position, cell in enumerate(cells))

    def cells_of_model(self, row: PublishedRow) -> list[int]:
        """Positions in `manifest.cells`: those of the row's model on its data set."""
        names, cells = self.datasets.get(row.dataset, ()), self.run.manifest.cells
        return [position for position in self.models.get(row.model, ()) if cells[position].dataset in names]

    def cells(self, row: PublishedRow) -> list[int]:
        return [position for position in self.cells_of_model(row) if not self.mismatches(row, position)]

    def mismatches(self, row: PublishedRow, position: int) -> list[str]:
        settings = self.settings[position]
        return [n for n, text in row.options.items() if n not in settings or not is_same(text, settings[n])]

    def reported(self, rows: Iterable[PublishedRow]) -> list[PublishedRow]:
        """The rows of models that the run lacks, on its data sets and under its names for them."""
        return [
            replace(row, dataset=name)
            for row in rows
            if row.model not in self.models
            for name in self.datasets.get(row.dataset, ())
        ]


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
