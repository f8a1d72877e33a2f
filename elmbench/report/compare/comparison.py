"""All that `elmbench compare` works out for a run, with what limits it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.report.compare.contest import Contest
from elmbench.report.compare.findings import same_source_notes
from elmbench.report.compare.pairs import ALL_PAIRS_UP_TO, choose_pairs, is_pooled, paired_tests, split_period
from elmbench.report.compare.ranks import Ranking
from elmbench.report.compare.standings import Standings
from elmbench.report.criterion import criterion_of
from elmbench.report.names import shown_name
from elmbench.report.samples import samples
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run

ENOUGH_SPLITS = 10


@dataclass(frozen=True)
class Comparison:
    run: Run
    metric: str
    pairs: pd.DataFrame
    standings: list[Standings]
    """One for each scenario."""
    cautions: list[str]

    @property
    def measured(self) -> MetricInfo:
        return self.run.metric(self.metric)

    @property
    def rankings(self) -> dict[str, Ranking]:
        """By the name of the scenario, which is empty where the run has one."""
        return {one.scenario_name: one.ranking for one in self.standings if one.ranking}

    @property
    def ranking(self) -> Ranking | None:
        """The first scenario's."""
        return next(iter(self.rankings.values()), None)


def compare_models(
    run: Run,
    metric: str | None = None,
    baseline: str | None = None,
    datasets: Collection[str] = (),
    models: Collection[str] = (),
) -> Comparison:
    """Empty `datasets` or `models` mean all. A model is named by its label, or one cell by its full name."""
    return compare_pairs(Contest.of(run, criterion_of(run, metric), baseline, datasets, models))


def compare_pairs(contest: Contest) -> Comparison:
    run, metric, problems = contest.run, contest.criterion.metric.name, contest.filled.values()
    chosen = [pair for positions in problems for pair in choose_pairs(run, positions, contest.baseline)]
    pairs = paired_tests(run, chosen, metric)
    cautions = [*_pair_cautions(run, pairs, metric), *_cell_cautions(run, contest.wanted, metric)]
    if contest.baseline is None and len(chosen) < sum(math.comb(len(positions), 2) for positions in problems):
        cautions.append(
            f"With more than {ALL_PAIRS_UP_TO} cells on a data set, models are paired at equal settings "
            "only, and a single model's cells with its first. --baseline and --model choose other pairs."
        )
    cautions += same_source_notes(run, set(pairs["dataset"]))
    return Comparison(run, metric, pairs, contest.standings, cautions)


def _pair_cautions(run: Run, pairs: pd.DataFrame, metric: str) -> Iterator[str]:
    if pairs.empty:
        yield "Nothing to compare: no data set has results for two models."
        return
    fewest = pairs.groupby("dataset", sort=False)["splits"].min()
    fixed = [name for name in fewest.index if split_period(run.dataset(name)) == 1]
    if fixed:
        yield (
            f"All repetitions use one split of {', '.join(fixed)}, so there is no test: "
            "they show the models' own randomness, and nothing about other rows."
        )
    fewest = fewest.drop(fixed)
    if pooled := [name for name in fewest.index if is_pooled(run, name, metric)]:
        yield (
            f"The folds of {', '.join(pooled)} are too small for a {run.metric(metric).title} each, so there "
            "is no test on it. --metric mae has one."
        )
    fewest = fewest.drop(pooled)
    if single := list(fewest.index[fewest < 2]):
        yield f"Too few repetitions on {', '.join(single)}: a pair needs two in common for a test."
    if few := list(fewest.index[fewest.between(2, ENOUGH_SPLITS - 1)]):
        yield (
            f"Too few repetitions on {', '.join(few)}: with under {ENOUGH_SPLITS} different splits "
            "the intervals are rough, and a large p means little."
        )


def _cell_cautions(run: Run, positions: Sequence[int], metric: str) -> Iterator[str]:
    cells, counts = run.manifest.cells, samples(run, "test_mae", by_fold=True).count()
    short = [
        shown_name(run, cells[p].model) for p in positions if counts[p] < run.repetitions(cells[p].dataset)
    ]
    if short:
        yield (
            f"Some fits of {', '.join(dict.fromkeys(short))} failed or have not run. A pair uses the "
            "repetitions that both have, and a rank those that the model has."
        )
    if metric == "seconds" and run.rows["seconds_shared"][run.rows["cell"].isin(positions)].any():
        yield "Cells that share work all carry the time of the whole task, so they tie."
