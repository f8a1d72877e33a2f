"""Which cells of a data set are set against each other, and how each pair comes out."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.report.compare.statistics import ALPHA, corrected_t_test, diebold_mariano, holm
from elmbench.report.filters import by_problem, with_scores
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text, option_values
from elmbench.results.manifest import DatasetInfo, MetricInfo
from elmbench.results.run import Run

ALL_PAIRS_UP_TO = 20
TIE = 1e-12  # relative: one value reached by two routes differs by rounding alone
COLUMNS = [
    *("dataset", "model", "against", "difference", "low", "high", "p", "p_holm", "wins", "ties", "losses"),
    *("splits", "model_looks_at_test", "against_looks_at_test"),
]

Pair = tuple[Cell, Cell]


def _by_grid(cells: Iterable[Cell]) -> dict[tuple[str, ...], list[Cell]]:
    groups: dict[tuple[str, ...], list[Cell]] = {}
    for cell in cells:
        groups.setdefault(tuple(cell.grid), []).append(cell)
    return groups


def _setting(cell: Cell, names: Iterable[str]) -> tuple[Hashable, ...]:
    values = (cell.options.get(name) for name in names)
    return tuple(option_text(value) if isinstance(value, list | dict) else value for value in values)


def _at_equal_settings(cells: Sequence[Cell], rivals: Sequence[Cell]) -> Iterator[Pair]:
    """Each cell with those of `rivals` that agree with it in every option that both have a grid over."""
    for (grid, ours), (rival_grid, theirs) in product(_by_grid(cells).items(), _by_grid(rivals).items()):
        shared = [name for name in grid if name in rival_grid]
        at_setting: dict[Hashable, list[Cell]] = {}
        for rival in theirs:
            at_setting.setdefault(_setting(rival, shared), []).append(rival)
        yield from ((cell, rival) for cell in ours for rival in at_setting.get(_setting(cell, shared), ()))


def _in_order(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: (pair[0].position, pair[1].position))


def choose_pairs(cells: Sequence[Cell], baseline: str | None) -> list[Pair]:
    """`cells` are of one data set and scenario. The time is linear in the pairs returned."""
    if baseline is not None:
        bases = [cell for cell in cells if baseline in (cell.model, cell.name())]
        others = set(cells) - set(bases)
        pairs = list(_at_equal_settings(list(others), bases))
        return _in_order([*pairs, *product(others - {cell for cell, _ in pairs}, bases)])
    if len(cells) <= ALL_PAIRS_UP_TO:
        return [(later, earlier) for earlier, later in combinations(cells, 2)]
    equal = _in_order((a, b) for a, b in _at_equal_settings(cells, cells) if a.position < b.position)
    return [(later, earlier) for earlier, later in equal] or [(later, cells[0]) for later in cells[1:]]


def is_pooled(info: DatasetInfo, metric: MetricInfo) -> bool:
    """Then there is a value for each round, and since every round tests the same rows, no test."""
    return info.split.pooled and not metric.mean_over_rows


def _outcome(model: Cell, against: Cell, metric: MetricInfo, alpha: float) -> dict[str, Any]:
    pooled = is_pooled(model.dataset_info, metric)
    ours, theirs = (cell.scores(metric.column, by_fold=not pooled) for cell in (model, against))
    both = ~np.isnan(ours - theirs)
    tied = np.isclose(ours, theirs, rtol=TIE, atol=0)
    differences = np.where(tied, 0.0, ours - theirs)[both]
    losses = metric.sign * differences
    row = {
        "dataset": model.dataset,
        **option_values(model.scenario),
        "model": model.name(),
        "against": against.name(),
        "p": math.nan,
        "wins": (losses < 0).sum(),
        "ties": (losses == 0).sum(),
        "losses": (losses > 0).sum(),
        "model_looks_at_test": model.looks_at_test,
        "against_looks_at_test": against.looks_at_test,
    }
    # Repetitions on one split say nothing new about other data, so each split counts once.
    if period := model.dataset_info.split.period:
        repetitions = model.run.by_repetition(metric.column, by_fold=not pooled).index[both]
        split_of = np.unique((repetitions.to_numpy(np.intp) - 1) % period, return_inverse=True)[1]
        differences = np.bincount(split_of, differences) / np.bincount(split_of)
    if not both.any():
        return row | {"splits": 0}
    if pooled:
        return row | {"splits": 1, "difference": differences.mean()}
    test_rows, train_rows = (model.scores(side, by_fold=True)[both] for side in ("test_rows", "train_rows"))
    if (split := model.dataset_info.split).consecutive:
        test = diebold_mariano(differences, 1 + math.ceil(split.gap / test_rows.min()), alpha)
    else:
        test = corrected_t_test(differences, test_rows.sum() / train_rows.sum(), alpha)
    return row | {
        "splits": len(differences),
        "difference": test.mean,
        "low": test.low,
        "high": test.high,
        "p": test.p,
    }


class PairTests:
    """The tests of pairs of a run's cells, each on its own data set.

    Holm's correction is over all the pairs that the run has on that data set and scenario, whichever of them
    are asked for. So a pair has one verdict, wherever it is shown.
    """

    def __init__(self, run: Run, metric: MetricInfo, alpha: float = ALPHA) -> None:
        self.run = run
        self._problems = by_problem(with_scores(run.cells, metric.column))
        self._outcome = cache(partial(_outcome, metric=metric, alpha=alpha))
        self._family = cache(self._corrected_family)

    def _corrected_family(self, problem: str) -> tuple[Vector, dict[frozenset[Cell], float]]:
        """Return the p of each usual pair that has a test, and the corrected p by pair."""
        pairs = choose_pairs(self._problems.get(problem, []), None)
        p_values = np.array([self._outcome(*pair)["p"] for pair in pairs])
        corrected = dict(zip(map(frozenset, pairs), holm(p_values), strict=True))
        return np.sort(p_values[~np.isnan(p_values)]), corrected

    def _row(self, pair: Pair) -> dict[str, Any]:
        row, (p_values, corrected) = self._outcome(*pair), self._family(pair[0].problem)
        if frozenset(pair) in corrected:
            return row | {"p_holm": corrected[frozenset(pair)]}
        # Not all pairs of a large grid are usual ones. Any other is corrected as if it alone joined them.
        return row | {"p_holm": holm(np.r_[row["p"], p_values])[0]}

    def frame(self, pairs: Sequence[Pair]) -> pd.DataFrame:
        """Return a row for each pair, indexed by data set and scenario."""
        columns = [COLUMNS[0], *self.run.scenario_keys, *COLUMNS[1:]]
        frame = pd.DataFrame(list(map(self._row, pairs)), [cell.problem for cell, _ in pairs], columns)
        return frame.astype(dict.fromkeys(["p", "p_holm"], float))
