"""How models stand over several data sets, given a score on each: their ranks, and tests between them."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from elmbench.report.compare.entrants import MOST_CELLS, Entrant
from elmbench.report.compare.friedman import FriedmanTest, friedman_test
from elmbench.report.compare.statistics import datasets_needed, holm, sign_p, signed_ranks, wilcoxon_p

COUNTS = ["wins", "ties", "losses"]
_TESTS = ["mean_rank", *COUNTS, "p_wilcoxon", "p_holm"]


class Ranking(ABC):
    """The statistics over data sets. A subclass gives the scores: those of a run, or of a typed table."""

    alpha: float
    """The level of every test."""
    named_baseline: str | None

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def label(self) -> str:
        """What the scores are, such as "mean test error"."""

    @property
    @abstractmethod
    def entrants(self) -> list[Entrant]: ...

    @property
    @abstractmethod
    def losses(self) -> pd.DataFrame:
        """A row for each independent data set and a column for each entrant's shown name. Less is better."""

    @property
    @abstractmethod
    def means(self) -> pd.Series:
        """Each entrant's mean score over the data sets, or NaN if it lacks one."""

    @abstractmethod
    def mean_text(self, mean: float) -> str:
        """Write a mean as tables print the scores."""

    def differences_from(self, baseline: str) -> pd.DataFrame:
        """Return the losses less the baseline's, in a unit that lets Wilcoxon's test rank them."""
        return self.losses.sub(self.losses[baseline], axis="index")

    @property
    def difference_name(self) -> str:
        """What those differences are, where a reader would not assume it."""
        return ""

    @property
    def dataset_notes(self) -> list[str]:
        """What a reader must know about how the data sets are counted."""
        return []

    @cached_property
    def friedman(self) -> FriedmanTest | None:
        return friedman_test(self.losses, self.alpha)

    @cached_property
    def by_rank(self) -> list[Entrant]:
        """The entrants, best first, and the unranked last."""
        ranks, counts = self.friedman.mean_ranks.to_dict() if self.friedman else {}, self.losses.count()
        return sorted(self.entrants, key=lambda one: (ranks.get(one.shown, np.inf), -counts[one.shown]))

    @cached_property
    def baseline(self) -> Entrant | None:
        """The one that is named. Otherwise the best by rank, preferring those that keep off the test set."""
        named = [one for one in self.by_rank if self.named_baseline in (None, one.name)]
        return min(named, key=lambda one: one.looks_at_test) if named and len(self.entrants) > 1 else None

    @cached_property
    def _differences(self) -> pd.DataFrame:
        assert self.baseline
        return self.differences_from(self.baseline.shown)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A row for each entrant, by its shown name: over the data sets that it shares with the baseline."""
        frame = pd.DataFrame(np.nan, self.losses.columns, _TESTS).assign(mean=self.means, p_sign=np.nan)
        if self.friedman:
            frame["mean_rank"] = self.friedman.mean_ranks
        if self.baseline:
            name = self.baseline.shown
            gaps = self.losses.drop(columns=name).sub(self.losses[name], axis="index")
            wins, losses = (gaps < 0).sum(), (gaps > 0).sum()
            frame = frame.assign(wins=wins, ties=(gaps == 0).sum(), losses=losses)
            differences = self._differences.drop(columns=name)
            p_values = [wilcoxon_p(column[~np.isnan(column)]) for column in differences.to_numpy().T]
            frame["p_wilcoxon"] = pd.Series(p_values, differences.columns)
            frame["p_holm"] = holm(frame["p_wilcoxon"].to_numpy())
            frame["p_sign"] = pd.Series(sign_p(wins, losses), gaps.columns).where(gaps.count() > 1)
        return frame.astype(dict.fromkeys(COUNTS, "Int64"))

    @cached_property
    def all_pairs(self) -> pd.DataFrame:
        """A row for each pair of the best ranked entrants, by shown names, with the better one first."""
        friedman, rows = self.friedman, []
        ranks = friedman.mean_ranks[:MOST_CELLS] if friedman else pd.Series()
        for model, against in combinations(ranks.index, 2):
            assert friedman
            gaps = self.losses[model] - self.losses[against]
            wins, ties, losses = (gaps < 0).sum(), (gaps == 0).sum(), (gaps > 0).sum()
            lead, verdict = ranks[against] - ranks[model], friedman.verdict(model, against)
            rows.append((model, against, wins, ties, losses, float(sign_p(wins, losses)), lead, verdict == 1))
        columns = ["model", "against", *COUNTS, "p_sign", "rank_difference", "nemenyi_better"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def shared_datasets(self) -> int:
        """The most data sets that the baseline and any other entrant both have."""
        return int(self.tests[COUNTS].sum(axis="columns").max())

    @property
    def wilcoxon_applies(self) -> bool:
        """Whether any outcome at all could be significant. The same holds for the sign test."""
        return self.shared_datasets >= datasets_needed(alpha=self.alpha)

    def side(self, entrant: Entrant) -> int:
        """1 if the signed ranks favour the entrant, −1 if they favour the baseline, and 0 if neither."""
        return -int(np.sign(signed_ranks(self._differences[entrant.shown].dropna().to_numpy()).sum()))

    def frame(self) -> pd.DataFrame:
        """Return the rows that `compare --summary` prints as CSV."""
        frame = self.tests[_TESTS].reset_index(drop=True)
        frame.insert(0, "model", [entrant.name for entrant in self.entrants])
        return frame.assign(
            against=self.baseline.name if self.baseline else None,
            looks_at_test=[entrant.looks_at_test for entrant in self.entrants],
            mean=self.tests["mean"].to_numpy(),
            p_sign=self.tests["p_sign"].to_numpy(),
        )
