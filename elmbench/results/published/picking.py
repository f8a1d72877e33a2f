"""Which cells of a run a published row speaks of."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import yaml

from elmbench.data.sources.data_cards import card_names, load_card
from elmbench.protocol.scenarios import CLEAN
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text, option_values
from elmbench.results.published.table_file import PublishedRow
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
    """Finds a row's data set by its name, else its card, and its model by its label, else its kind.

    Args:
        run: The run whose cells are picked.
        by_kind: Ignore the labels, and know a card's rows under any name, as for a shipped paper's claims.
    """

    def __init__(self, run: Run, by_kind: bool = False) -> None:
        self.run, datasets = run, run.manifest.datasets
        clean = CLEAN.model_dump(mode="json")
        self.settings = {cell: option_values(clean | cell.settings()) for cell in run.cells}
        """Each cell's options and scenario keys, by their columns' names."""
        self.datasets = _grouped((info.card, info.name) for info in datasets if info.card)
        self.datasets |= {info.name: [info.name] for info in datasets}
        self.models = _grouped((cell.kind, cell) for cell in run.cells)
        if by_kind:
            self.datasets |= datasets_by_card(run)
        else:
            self.models |= _grouped((cell.model, cell) for cell in run.cells)

    def cells_of_model(self, row: PublishedRow) -> list[Cell]:
        """The cells of the row's model on its data set."""
        names = self.datasets.get(row.dataset, ())
        return [cell for cell in self.models.get(row.model, ()) if cell.dataset in names]

    def cells(self, row: PublishedRow) -> list[Cell]:
        return [cell for cell in self.cells_of_model(row) if not self.mismatches(row, cell)]

    def mismatches(self, row: PublishedRow, cell: Cell) -> list[str]:
        settings = self.settings[cell]
        return [n for n, text in row.options.items() if n not in settings or not is_same(text, settings[n])]

    def reported(self, rows: Iterable[PublishedRow]) -> list[PublishedRow]:
        """The rows of models that the run lacks, on its data sets and under its names for them."""
        return [
            replace(row, dataset=name)
            for row in rows
            if row.model not in self.models
            for name in self.datasets.get(row.dataset, ())
        ]


def datasets_by_card(run: Run) -> dict[str, list[str]]:
    """The names of the run's data sets that are each card, or that are a user's file with the same rows."""
    cards = {load_card(name).fingerprint: name for name in card_names()}
    found = ((info.card or cards.get(info.fingerprint or ""), info.name) for info in run.manifest.datasets)
    return _grouped((card, name) for card, name in found if card)


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
