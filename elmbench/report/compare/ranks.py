"""The models' ranks over data sets."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.report.compare.statistics import critical_difference, friedman_p
from elmbench.report.samples import marked_name, samples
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


def rank_models(run: Run, cells: Mapping[str, Sequence[int]], metric: str) -> Ranking | None:
    """By the median on each data set. None unless two models have results on all of them."""
    medians = run.metric(metric).sign * samples(run, run.metric(metric).column).median()
    by_dataset = [{marked_name(run, p): medians[p] for p in positions} for positions in cells.values()]
    scores = pd.DataFrame(by_dataset, index=list(cells))
    ranks = scores.dropna(axis="columns").rank(axis="columns")
    datasets, models = ranks.shape
    if models < 2:
        return None
    ranks = ranks[ranks.mean().sort_values(kind="stable").index]
    left_out = [name for name in scores if name not in ranks]
    if datasets < 2:
        return Ranking(ranks, left_out, math.nan, math.nan)
    return Ranking(ranks, left_out, friedman_p(ranks.to_numpy()), critical_difference(models, datasets))
