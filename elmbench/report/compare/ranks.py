"""The models' ranks over data sets."""

import math
from dataclasses import dataclass

import pandas as pd

from elmbench.report.compare.entrants import CellsByDataset, entrant_values, find_entrants
from elmbench.report.compare.statistics import critical_difference, friedman_p, friedman_statistic
from elmbench.report.criterion import criterion_of
from elmbench.results.run import Run

ENOUGH_DATASETS = 5


@dataclass(frozen=True)
class Ranking:
    ranks: pd.DataFrame
    """A row for each data set and a column for each model, best first. 1 is best; ties share."""
    left_out: list[str]
    """The models that lack a result on some data set."""
    p: float
    critical: float

    @property
    def mean_ranks(self) -> pd.Series:
        return self.ranks.mean()

    @property
    def chi_squared(self) -> float:
        return friedman_statistic(self.ranks.to_numpy())

    @property
    def can_separate(self) -> bool:
        """Whether any two mean ranks could lie further apart than the critical difference."""
        return self.critical < len(self.ranks.columns) - 1


def rank_losses(losses: pd.DataFrame) -> Ranking | None:
    """`losses` has a row for each data set. None unless two models have results on all of them."""
    losses = losses[losses.count(axis="columns") > 1]
    ranks = losses.dropna(axis="columns").rank(axis="columns")
    datasets, models = ranks.shape
    if models < 2 or not datasets:
        return None
    ranks = ranks[ranks.mean().sort_values(kind="stable").index]
    left_out = [name for name in losses if name not in ranks]
    if datasets < 2:
        return Ranking(ranks, left_out, math.nan, math.nan)
    return Ranking(ranks, left_out, friedman_p(ranks.to_numpy()), critical_difference(models, datasets))


def rank_models(run: Run, cells: CellsByDataset, metric: str) -> Ranking | None:
    """By the statistic of the run's table."""
    criterion = criterion_of(run, metric)
    losses = criterion.metric.sign * criterion.values(run)
    return rank_losses(entrant_values(find_entrants(run, cells, losses), cells, losses))
