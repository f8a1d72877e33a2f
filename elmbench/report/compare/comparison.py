"""All that `elmbench compare` works out for a run, with what limits it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.errors import ConfigError, check_names
from elmbench.report.compare.pairs import (
    ALL_PAIRS_UP_TO,
    baseline_cells,
    choose_pairs,
    is_pooled,
    paired_tests,
    split_period,
)
from elmbench.report.compare.ranks import Ranking, rank_models
from elmbench.report.samples import filled_cells, samples, usual_metric
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run

ENOUGH_SPLITS = 10


@dataclass(frozen=True)
class Comparison:
    run: Run
    metric: str
    pairs: pd.DataFrame
    rankings: dict[str, Ranking]
    """By the name of the scenario, which is empty where the run has one."""
    cautions: list[str]

    @property
    def measured(self) -> MetricInfo:
        return self.run.metric(self.metric)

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
    metric, cells = run.metric(metric or usual_metric(run)).name, run.manifest.cells
    names = [cell.model for cell in cells] + [run.cell_name(cell) for cell in cells]
    check_names("--dataset", datasets, [cell.dataset for cell in cells])
    check_names("--model", models, names)
    check_names("--baseline", [] if baseline is None else [baseline], names)
    kept = {*models, baseline}
    wanted = [
        position
        for position, cell in enumerate(cells)
        if (not datasets or cell.dataset in datasets)
        and (not models or kept & {cell.model, run.cell_name(cell)})
    ]
    filled = {
        dataset: sorted(set(positions).intersection(wanted))
        for dataset, positions in filled_cells(run, run.metric(metric).column).items()
    }
    contested = {dataset: positions for dataset, positions in filled.items() if len(positions) > 1}
    if baseline is not None and not any(baseline_cells(run, found, baseline) for found in filled.values()):
        raise ConfigError(f"--baseline {baseline}: it has no results here. `elmbench table` says why.")
    chosen = [pair for positions in contested.values() for pair in choose_pairs(run, positions, baseline)]
    pairs = paired_tests(run, chosen, metric)
    cautions = [*_pair_cautions(run, pairs, metric), *_cell_cautions(run, wanted, metric)]
    if baseline is None and any(len(positions) > ALL_PAIRS_UP_TO for positions in contested.values()):
        cautions.append(
            f"With more than {ALL_PAIRS_UP_TO} cells on a data set, models are paired at equal settings "
            "only, and a single model's cells with its first. --baseline and --model choose other pairs."
        )
    by_scenario: dict[str, dict[str, list[int]]] = {}
    for positions in contested.values():
        cell = cells[positions[0]]
        by_scenario.setdefault(run.scenario_name(cell), {})[cell.dataset] = positions
    rankings = {
        name: found for name, some in by_scenario.items() if (found := rank_models(run, some, metric))
    }
    cautions += _same_source(run, {cells[positions[0]].dataset for positions in contested.values()})
    return Comparison(run, metric, pairs, rankings, cautions)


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
    short = [cells[p].model for p in positions if counts[p] < run.repetitions(cells[p].dataset)]
    if short:
        yield (
            f"Some fits of {', '.join(dict.fromkeys(short))} failed or have not run. A pair uses the "
            "repetitions that both have, and a rank those that the model has."
        )
    if metric == "seconds" and run.rows["seconds_shared"][run.rows["cell"].isin(positions)].any():
        yield "Cells that share work all carry the time of the whole task, so they tie."


def _same_source(run: Run, datasets: Collection[str]) -> list[str]:
    cards = Counter(run.dataset(name).card for name in sorted(datasets))
    return [
        f"{count} data sets come from {card}, though the test over data sets takes them as independent."
        for card, count in cards.items()
        if card and count > 1
    ]
