"""All that `elmbench compare` works out for a run, with what limits it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.errors import ConfigError, check_names
from elmbench.report.compare.pairs import (
    ALL_PAIRS_UP_TO,
    baseline_cells,
    choose_pairs,
    paired_tests,
    split_period,
)
from elmbench.report.compare.ranks import Ranking, rank_models
from elmbench.report.samples import filled_cells, measure_of, samples, usual_metric
from elmbench.results.run import Run

ENOUGH_SPLITS = 10


@dataclass(frozen=True)
class Comparison:
    run: Run
    metric: str
    pairs: pd.DataFrame
    ranking: Ranking | None
    cautions: list[str]


def compare_models(
    run: Run,
    metric: str | None = None,
    baseline: str | None = None,
    datasets: Collection[str] = (),
    models: Collection[str] = (),
) -> Comparison:
    """Empty `datasets` or `models` mean all. A model is named by its label, or one cell by its full name."""
    metric, cells = metric or usual_metric(run), run.manifest.cells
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
        for dataset, positions in filled_cells(run, measure_of(metric)).items()
    }
    contested = {dataset: positions for dataset, positions in filled.items() if len(positions) > 1}
    if baseline is not None and not any(baseline_cells(run, found, baseline) for found in filled.values()):
        raise ConfigError(f"--baseline {baseline}: it has no results here. `elmbench table` says why.")
    chosen = [pair for positions in contested.values() for pair in choose_pairs(run, positions, baseline)]
    pairs = paired_tests(run, chosen, metric)
    cautions = [*_pair_cautions(run, pairs), *_cell_cautions(run, wanted, metric)]
    if baseline is None and any(len(positions) > ALL_PAIRS_UP_TO for positions in contested.values()):
        cautions.append(
            f"With more than {ALL_PAIRS_UP_TO} cells on a data set, models are paired at equal settings "
            "only, and a single model's cells with its first. --baseline and --model choose other pairs."
        )
    cautions += _same_source(run, contested)
    return Comparison(run, metric, pairs, rank_models(run, contested, metric), cautions)


def _pair_cautions(run: Run, pairs: pd.DataFrame) -> Iterator[str]:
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
    if single := list(fewest.index[fewest < 2]):
        yield f"Too few repetitions on {', '.join(single)}: a pair needs two in common for a test."
    if few := list(fewest.index[fewest.between(2, ENOUGH_SPLITS - 1)]):
        yield (
            f"Too few repetitions on {', '.join(few)}: with under {ENOUGH_SPLITS} different splits "
            "the intervals are rough, and a large p means little."
        )


def _cell_cautions(run: Run, positions: Sequence[int], metric: str) -> Iterator[str]:
    counts = samples(run, measure_of(metric)).count()
    short = [run.manifest.cells[p].model for p in positions if counts[p] < run.manifest.repetitions]
    if short:
        yield (
            f"Some fits of {', '.join(dict.fromkeys(short))} failed or have not run. A pair uses the "
            "repetitions that both have, and a rank those that the model has."
        )
    if metric == "seconds" and run.rows["seconds_shared"][run.rows["cell"].isin(positions)].any():
        yield "Cells that share work all carry the time of the whole task, so they tie."


def _same_source(run: Run, datasets: Mapping[str, object]) -> list[str]:
    cards = Counter(run.dataset(name).card for name in datasets)
    return [
        f"{count} data sets come from {card}, though the test over data sets takes them as independent."
        for card, count in cards.items()
        if card and count > 1
    ]
