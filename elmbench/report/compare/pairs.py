"""Which cells of a data set are set against each other, and how each pair comes out."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from elmbench.report.compare.statistics import corrected_t_test, holm
from elmbench.report.samples import samples
from elmbench.results.columns import option_values
from elmbench.results.manifest import DatasetInfo
from elmbench.results.run import Run

ALL_PAIRS_UP_TO = 20
TIE = 1e-12  # relative: one value reached by two routes differs by rounding alone
COLUMNS = [
    *("dataset", "model", "against", "difference", "low", "high", "p", "p_holm", "wins", "ties", "losses"),
    *("splits", "model_looks_at_test", "against_looks_at_test"),
]

Pair = tuple[int, int]


def _same_setting(run: Run, pair: Pair) -> bool:
    """Whether two models agree in every option that both have a grid over."""
    a, b = (run.manifest.cells[position] for position in pair)
    shared = set(run.varying_options[a.dataset, a.model]) & set(run.varying_options[b.dataset, b.model])
    return all(a.options.get(name) == b.options.get(name) for name in shared)


def baseline_cells(run: Run, positions: Iterable[int], baseline: str) -> list[int]:
    cells = run.manifest.cells
    return [p for p in positions if baseline in (cells[p].model, run.cell_name(cells[p]))]


def choose_pairs(run: Run, positions: Sequence[int], baseline: str | None) -> list[Pair]:
    """`positions` are cells of one data set and scenario."""
    if baseline is not None:
        bases = baseline_cells(run, positions, baseline)
        pairs = []
        for position in positions:
            every = [(position, base) for base in bases if position not in bases]
            pairs += [pair for pair in every if _same_setting(run, pair)] or every
        return pairs
    every = [(later, earlier) for earlier, later in combinations(positions, 2)]
    if len(positions) <= ALL_PAIRS_UP_TO:
        return every
    return [pair for pair in every if _same_setting(run, pair)] or every[: len(positions) - 1]


def split_period(info: DatasetInfo) -> int | None:
    """After how many repetitions the same splits come again; None if they never do."""
    if "test_path" in info.entry or info.fixed_test_rows:
        return 1
    return None if info.protocol["resample"] and info.protocol["shuffle"] else info.protocol["folds"] or 1


def is_pooled(run: Run, dataset: str, metric: str) -> bool:
    """Then there is a value for each round, and since every round tests the same rows, no test."""
    return run.dataset(dataset).pooled and not run.metric(metric).mean_over_rows


def _outcome(run: Run, pair: Pair, metric: str) -> dict[str, Any]:
    model, against = (run.manifest.cells[position] for position in pair)
    pooled = is_pooled(run, model.dataset, metric)
    values = samples(run, run.metric(metric).column, by_fold=not pooled)
    ours, theirs = (values[position].to_numpy() for position in pair)
    both = ~np.isnan(ours - theirs)
    tied = np.isclose(ours, theirs, rtol=TIE, atol=0)
    differences = np.where(tied, 0.0, ours - theirs)[both]
    losses = run.metric(metric).sign * differences
    row = {
        "dataset": model.dataset,
        **option_values(model.scenario),
        "model": run.cell_name(model),
        "against": run.cell_name(against),
        "wins": (losses < 0).sum(),
        "ties": (losses == 0).sum(),
        "losses": (losses > 0).sum(),
        "model_looks_at_test": model.looks_at_test,
        "against_looks_at_test": against.looks_at_test,
    }
    # Repetitions on one split say nothing new about other data, so each split counts once.
    if period := split_period(run.dataset(model.dataset)):
        differences = pd.Series(differences).groupby(values.index[both] % period).mean().to_numpy()
    if not both.any():
        return row | {"splits": 0}
    if pooled:
        return row | {"splits": 1, "difference": differences.mean()}
    test_rows, train_rows = (
        samples(run, side, by_fold=True)[pair[0]].to_numpy() for side in ("test_rows", "train_rows")
    )
    test = corrected_t_test(differences, test_rows[both].sum() / train_rows[both].sum())
    return row | {
        "splits": len(differences),
        "difference": test.mean,
        "low": test.low,
        "high": test.high,
        "p": test.p,
    }


def paired_tests(run: Run, pairs: Iterable[Pair], metric: str) -> pd.DataFrame:
    """A row for each pair, indexed by data set and scenario. All make one family for Holm's correction."""
    pairs = list(pairs)
    problems = [run.problem(run.manifest.cells[position]) for position, _ in pairs]
    frame = pd.DataFrame(
        [_outcome(run, pair, metric) for pair in pairs],
        index=problems,
        columns=[COLUMNS[0], *run.scenario_keys, *COLUMNS[1:]],
    )
    return frame.assign(p_holm=holm(frame["p"].to_numpy(float)))
