"""Which cells of a data set are set against each other, and how each pair comes out."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from elmbench.report.compare.statistics import corrected_t_test, holm
from elmbench.report.samples import samples
from elmbench.results.columns import option_text, option_values
from elmbench.results.manifest import DatasetInfo
from elmbench.results.run import Run

ALL_PAIRS_UP_TO = 20
TIE = 1e-12  # relative: one value reached by two routes differs by rounding alone
COLUMNS = [
    *("dataset", "model", "against", "difference", "low", "high", "p", "p_holm", "wins", "ties", "losses"),
    *("splits", "model_looks_at_test", "against_looks_at_test"),
]

Pair = tuple[int, int]


def _at_equal_settings(run: Run, positions: Sequence[int], rivals: Sequence[int]) -> Iterator[Pair]:
    """Each cell with those of `rivals` that agree with it in every option that both have a grid over."""

    def by_grid(some: Sequence[int]) -> dict[tuple[str, ...], list[int]]:
        groups: dict[tuple[str, ...], list[int]] = {}
        for p in some:
            groups.setdefault(tuple(run.varying_options[cells[p].dataset, cells[p].model]), []).append(p)
        return groups

    def setting(position: int, names: Iterable[str]) -> tuple[Hashable, ...]:
        values = (cells[position].options.get(name) for name in names)
        return tuple(option_text(value) if isinstance(value, list | dict) else value for value in values)

    cells = run.manifest.cells
    for (grid, ours), (rival_grid, theirs) in product(by_grid(positions).items(), by_grid(rivals).items()):
        shared = [name for name in grid if name in rival_grid]
        at_setting: dict[Hashable, list[int]] = {}
        for rival in theirs:
            at_setting.setdefault(setting(rival, shared), []).append(rival)
        yield from ((p, rival) for p in ours for rival in at_setting.get(setting(p, shared), ()))


def baseline_cells(run: Run, positions: Iterable[int], baseline: str) -> list[int]:
    cells = run.manifest.cells
    return [p for p in positions if baseline in (cells[p].model, run.cell_name(cells[p]))]


def choose_pairs(run: Run, positions: Sequence[int], baseline: str | None) -> list[Pair]:
    """`positions` are cells of one data set and scenario. The time is linear in the pairs returned."""
    if baseline is not None:
        bases = baseline_cells(run, positions, baseline)
        others = sorted(set(positions) - set(bases))
        pairs = list(_at_equal_settings(run, others, bases))
        unmatched = set(others) - {position for position, _ in pairs}
        return sorted([*pairs, *product(unmatched, bases)])
    if len(positions) <= ALL_PAIRS_UP_TO:
        return [(later, earlier) for earlier, later in combinations(positions, 2)]
    equal = sorted(pair for pair in _at_equal_settings(run, positions, positions) if pair[0] < pair[1])
    return [(later, earlier) for earlier, later in equal] or [
        (later, positions[0]) for later in positions[1:]
    ]


def split_period(info: DatasetInfo) -> int | None:
    """After how many repetitions the same splits come again; None if they never do."""
    if "test_path" in info.entry or info.fixed_test_rows:
        return 1
    return None if info.protocol["resample"] and info.protocol["shuffle"] else info.protocol["folds"] or 1


def is_pooled(run: Run, dataset: str, metric: str) -> bool:
    """Then there is a value for each round, and since every round tests the same rows, no test."""
    return run.dataset(dataset).split.pooled and not run.metric(metric).mean_over_rows


def _outcome(run: Run, pair: Pair, metric: str) -> dict[str, Any]:
    model, against = (run.manifest.cells[position] for position in pair)
    pooled = is_pooled(run, model.dataset, metric)
    values = samples(run, run.metric(metric).column, by_fold=not pooled)
    ours, theirs = (values.to_numpy()[:, position] for position in pair)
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
        samples(run, side, by_fold=True).to_numpy()[:, pair[0]] for side in ("test_rows", "train_rows")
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
