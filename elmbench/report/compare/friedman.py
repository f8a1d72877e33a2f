"""The models' ranks over data sets, and Friedman's test of them."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from elmbench.report.compare.statistics import (
    critical_difference,
    datasets_needed,
    friedman_p,
    friedman_statistic,
)

ENOUGH_DATASETS = 5


@dataclass(frozen=True)
class FriedmanTest:
    ranks: pd.DataFrame
    """A row for each data set and a column for each model, best first. 1 is best; ties share."""
    left_out: list[str]
    """The models that lack a result on some data set."""
    p: float
    critical: float
    """Nemenyi's critical difference."""
    alpha: float

    @cached_property
    def mean_ranks(self) -> pd.Series:
        return self.ranks.mean()

    @property
    def chi_squared(self) -> float:
        return friedman_statistic(self.ranks.to_numpy())

    @property
    def datasets_needed(self) -> int:
        return datasets_needed(alpha=self.alpha) if len(self.ranks.columns) == 2 else ENOUGH_DATASETS

    @property
    def applies(self) -> bool:
        return len(self.ranks) >= self.datasets_needed

    @property
    def rejects(self) -> bool:
        """Whether it shows that the models differ. Only then may Nemenyi's test part two of them."""
        return self.applies and self.p < self.alpha

    def verdict(self, model: str, against: str) -> int:
        """Return Nemenyi's verdict on `model`: 1 if it is better, −1 if worse, 0 if neither is shown."""
        lead = self.mean_ranks[against] - self.mean_ranks[model]
        return int(math.copysign(1, lead)) if self.rejects and abs(lead) > self.critical else 0

    @property
    def can_separate(self) -> bool:
        """Whether any two mean ranks could lie further apart than the critical difference."""
        return self.critical < len(self.ranks.columns) - 1


def friedman_test(losses: pd.DataFrame, alpha: float) -> FriedmanTest | None:
    """`losses` has a row for each data set. None unless two models have results on all of them."""
    losses = losses[losses.count(axis="columns") > 1]
    ranks = losses.dropna(axis="columns").rank(axis="columns")
    datasets, models = ranks.shape
    if models < 2 or not datasets:
        return None
    ranks = ranks[ranks.mean().sort_values(kind="stable").index]
    left_out = [name for name in losses if name not in ranks]
    if datasets < 2:
        return FriedmanTest(ranks, left_out, math.nan, math.nan, alpha)
    critical = critical_difference(models, datasets, alpha)
    return FriedmanTest(ranks, left_out, friedman_p(ranks.to_numpy()), critical, alpha)
