"""How the models stand over the data sets of one scenario: ranks, and tests against a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elmbench.report.compare.entrants import CellsByDataset, Entrant, find_entrants, loss_frame
from elmbench.report.compare.friedman import FriedmanTest, friedman_test
from elmbench.report.compare.pairs import PairTests
from elmbench.report.compare.statistics import LEVEL, datasets_needed, holm, signed_ranks, wilcoxon_p
from elmbench.report.criterion import Criterion
from elmbench.results.cell import Cell
from elmbench.results.columns import option_values
from elmbench.results.run import Run

_COUNTS = ["wins", "ties", "losses"]


@dataclass(frozen=True)
class Standings:
    run: Run
    criterion: Criterion
    cells: CellsByDataset
    pair_tests: PairTests
    named_baseline: str | None = None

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

    @cached_property
    def losses(self) -> pd.DataFrame:
        return loss_frame(self.entrants, self.cells, self.criterion)

    @cached_property
    def friedman(self) -> FriedmanTest | None:
        return friedman_test(self.losses)

    @cached_property
    def by_rank(self) -> list[Entrant]:
        """Best first, and the unranked last."""
        ranks = self.friedman.mean_ranks.to_dict() if self.friedman else {}
        return sorted(self.entrants, key=lambda one: (ranks.get(one.shown, np.inf), -len(one.cells)))

    @cached_property
    def baseline(self) -> Entrant | None:
        """Unless one is named: the best by rank, of those that keep off the test set if there are any."""
        named = [one for one in self.by_rank if self.named_baseline in (None, one.name)]
        return min(named, key=lambda one: one.looks_at_test) if named and len(self.entrants) > 1 else None

    @property
    def has_common_unit(self) -> bool:
        """Whether differences on two data sets can be set side by side."""
        if self.criterion.has_two_units:
            scales = {self.run.dataset(name).protocol["scale"] for name in self.cells}
            return len(scales) == 1 and "none" not in scales
        return self.criterion.metric.unit != "target"

    @cached_property
    def _differences(self) -> pd.DataFrame:
        """From the baseline, for Wilcoxon's test, which ranks them over data sets and so needs one unit."""
        losses = loss_frame(self.entrants, self.cells, replace(self.criterion, units="scaled"))
        baseline = self.baseline
        assert baseline
        differences = losses.sub(losses[baseline.shown], axis="index")
        if self.has_common_unit:
            return differences
        sizes = losses.abs().add(losses[baseline.shown].abs(), axis="index") / 2
        return differences / sizes.replace(0, 1)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A row for each entrant, by its shown name: over the data sets that it shares with the baseline."""
        frame = pd.DataFrame(np.nan, self.losses.columns, ["mean_rank", *_COUNTS, "p_wilcoxon", "p_holm"])
        if self.friedman:
            frame["mean_rank"] = self.friedman.mean_ranks
        if self.baseline:
            name = self.baseline.shown
            gaps = self.losses.drop(columns=name).sub(self.losses[name], axis="index")
            for column, outcome in zip(_COUNTS, (gaps < 0, gaps == 0, gaps > 0), strict=True):
                frame[column] = outcome.sum()
            differences = self._differences.drop(columns=name)
            p_values = [wilcoxon_p(column[~np.isnan(column)]) for column in differences.to_numpy().T]
            frame["p_wilcoxon"] = pd.Series(p_values, differences.columns)
            frame["p_holm"] = holm(frame["p_wilcoxon"].to_numpy())
        return frame.astype(dict.fromkeys(_COUNTS, "Int64"))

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
                    found[rival] = int(np.sign(gain)) if p < LEVEL else 0
        return found

    @property
    def shared_datasets(self) -> int:
        """The most data sets that the baseline and any other entrant both have."""
        return int(self.tests[_COUNTS].sum(axis="columns").max())

    @property
    def wilcoxon_applies(self) -> bool:
        """Whether any outcome at all could be significant."""
        return self.shared_datasets >= datasets_needed()

    def side(self, entrant: Entrant) -> int:
        """1 if the signed ranks favour the entrant, −1 if they favour the baseline, and 0 if neither."""
        return -int(np.sign(signed_ranks(self._differences[entrant.shown].dropna().to_numpy()).sum()))


def standings_frame(all_standings: Sequence[Standings]) -> pd.DataFrame:
    """The CSV of `compare --summary`."""
    frames = []
    for standings in all_standings:
        frame = standings.tests.reset_index(drop=True)
        frame.insert(0, "model", [entrant.name for entrant in standings.entrants])
        frame["against"] = standings.baseline.name if standings.baseline else None
        frame["looks_at_test"] = [entrant.looks_at_test for entrant in standings.entrants]
        frames.append(frame.assign(**option_values(standings.scenario)))
    return pd.concat(frames, ignore_index=True)
