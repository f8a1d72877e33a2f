"""How a run's models stand over the data sets of one scenario."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.wording import listed
from elmbench.report.compare.entrants import CellsByDataset, Entrant, find_entrants, loss_frame, rounded
from elmbench.report.compare.horizons import independent_groups
from elmbench.report.compare.pairs import PairTests
from elmbench.report.compare.ranking import Ranking
from elmbench.report.criterion import Criterion
from elmbench.report.tables.table import number
from elmbench.results.cell import Cell
from elmbench.results.columns import option_values
from elmbench.results.run import Run


@dataclass(frozen=True)
class Standings(Ranking):
    run: Run
    criterion: Criterion
    cells: CellsByDataset
    pair_tests: PairTests
    alpha: float
    named_baseline: str | None

    @cached_property
    def all_cells(self) -> list[Cell]:
        return [cell for cells in self.cells.values() for cell in cells]

    @property
    def scenario(self) -> dict[str, Any]:
        return self.all_cells[0].scenario

    @property
    def scenario_name(self) -> str:
        return self.all_cells[0].scenario_name()

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.run.manifest.name, self.scenario_name]))

    @cached_property
    def entrants(self) -> list[Entrant]:
        return find_entrants(self.cells, self.criterion, self.named_baseline)

    @property
    def label(self) -> str:
        return self.criterion.label

    @cached_property
    def dataset_losses(self) -> pd.DataFrame:
        """A row for each of the run's data sets, of which several may be horizons of one series."""
        return loss_frame(self.entrants, self.cells, self.criterion)

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        return independent_groups(self.run, self.cells)

    def _by_group(self, losses: pd.DataFrame) -> pd.DataFrame:
        means = {group: losses.loc[names].to_numpy().mean(axis=0) for group, names in self._groups.items()}
        return pd.DataFrame(np.array(list(means.values())), list(means), losses.columns).map(rounded)

    @cached_property
    def losses(self) -> pd.DataFrame:
        return self._by_group(self.dataset_losses)

    @cached_property
    def means(self) -> pd.Series:
        return self.criterion.metric.sign * self.dataset_losses.mean(skipna=False)

    def mean_text(self, mean: float) -> str:
        return number(self.criterion.metric.factor * mean, self.criterion.digits)

    @property
    def has_common_unit(self) -> bool:
        """Whether differences on two data sets can be set side by side."""
        if self.criterion.has_two_units:
            scales = {self.run.dataset(name).protocol["scale"] for name in self.cells}
            return len(scales) == 1 and "none" not in scales
        return self.criterion.metric.unit != "target"

    def differences_from(self, baseline: str) -> pd.DataFrame:
        losses = self._by_group(
            loss_frame(self.entrants, self.cells, replace(self.criterion, units="scaled"))
        )
        differences = losses.sub(losses[baseline], axis="index")
        if self.has_common_unit:
            return differences
        sizes = losses.abs().add(losses[baseline].abs(), axis="index") / 2
        return differences / sizes.replace(0, 1)

    @property
    def difference_name(self) -> str:
        if not self.has_common_unit:
            return "relative differences, as the data sets' units differ"
        return "scaled errors" if self.criterion.has_two_units else ""

    @property
    def dataset_notes(self) -> list[str]:
        compared = self.losses.index[self.losses.count(axis="columns") > 1]
        series = [group for group in compared if len(self._groups[group]) > 1]
        cards = Counter(self.run.dataset(self._groups[group][0]).card for group in compared)
        notes = [
            f"{count} data sets come from {card}, though the test over data sets takes them as independent."
            for card, count in cards.items()
            if card and count > 1
        ]
        if series:
            notes.append(
                "In ranks, wins and tests over data sets, a series counts once, by the mean over its "
                f"horizons: {listed(series, 5)}."
            )
        return notes

    @cached_property
    def outcomes(self) -> dict[Cell, int]:
        """For each cell, against the baseline's on the same splits: 1 better, −1 worse, 0 not shown to be.

        A cell that has no test is left out.
        """
        found = {}
        for dataset, base in self.baseline.cells.items() if self.baseline else ():
            rivals = [cell for one in self.entrants if (cell := one.cells.get(dataset, base)) is not base]
            pairs = self.pair_tests.frame([(rival, base) for rival in rivals])
            gains = -self.criterion.metric.sign * pairs["difference"]
            for rival, gain, p in zip(rivals, gains, pairs["p_holm"], strict=True):
                if not np.isnan(p):
                    found[rival] = int(np.sign(gain)) if p < self.alpha else 0
        return found

    def frame(self) -> pd.DataFrame:
        return super().frame().assign(**option_values(self.scenario))
