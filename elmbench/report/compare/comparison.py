"""All that `elmbench compare` works out for a run, with what limits it."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

import pandas as pd

from elmbench.data.wording import listed
from elmbench.errors import ConfigError, check_names
from elmbench.report.compare.pairs import ALL_PAIRS_UP_TO, PairTests, choose_pairs, is_pooled
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import ALPHA
from elmbench.report.criterion import Criterion
from elmbench.report.filters import by_problem, model_names, wanted_cells, with_scores
from elmbench.report.tables.captions import unscored_notes
from elmbench.results.cell import Cell
from elmbench.results.run import Run

ENOUGH_SPLITS = 10


class Comparison:
    """The paired tests on each data set, and the standings over the data sets.

    Args:
        run: The run, or several that were merged.
        criterion: What the models are judged by.
        baseline: The model or cell that the others are set against. Default: all pairs.
        datasets: The data sets to keep. Empty keeps all.
        models: The models or cells to keep, beside the baseline. Empty keeps all.
        alpha: The level of every test.
    """

    def __init__(
        self,
        run: Run,
        criterion: Criterion,
        baseline: str | None = None,
        datasets: Collection[str] = (),
        models: Collection[str] = (),
        alpha: float = ALPHA,
    ) -> None:
        if baseline is not None:
            names = model_names(run.cells)
            check_names("--baseline", [baseline], names)
            baseline = names[baseline]
            models = [*models, baseline] if models else ()
        self.run, self.criterion, self.metric, self.baseline = run, criterion, criterion.metric, baseline
        self.cells = wanted_cells(run.cells, datasets, models)
        """With results or without."""
        scored = with_scores(self.cells, self.metric.column)
        if baseline is not None and not any(baseline in (cell.model, cell.name()) for cell in scored):
            raise ConfigError(f"--baseline {baseline}: it has no results here. `elmbench table` says why.")
        self._problems = list(by_problem(scored).values())
        self.alpha, self._pair_tests = alpha, PairTests(run, self.metric, alpha)

    @cached_property
    def standings(self) -> list[Standings]:
        """One for each scenario that has results."""
        scenarios: dict[str, dict[str, list[Cell]]] = {}
        for cells in self._problems:
            scenarios.setdefault(cells[0].scenario_name(), {})[cells[0].dataset] = cells
        return [
            Standings(self.run, self.criterion, cells, self._pair_tests, self.alpha, self.baseline)
            for cells in scenarios.values()
        ]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        chosen = [pair for cells in self._problems for pair in choose_pairs(cells, self.baseline)]
        return self._pair_tests.frame(chosen)

    @cached_property
    def cautions(self) -> list[str]:
        return [*self._split_cautions(), *self._pairing_cautions(), *self._standing_cautions()]

    @property
    def conclusion_cautions(self) -> list[str]:
        """Over several data sets, the conclusion rests on no test within one."""
        is_one = len({cell.dataset for cells in self._problems for cell in cells}) == 1
        return [*(self._split_cautions() if is_one else ()), *self._standing_cautions()]

    def _standing_cautions(self) -> list[str]:
        counting = dict.fromkeys(note for one in self.standings for note in one.dataset_notes)
        return [*self.left_out_notes, *self._cell_cautions(), *counting]

    @property
    def left_out_notes(self) -> list[str]:
        """Name the models that lack the metric on some data set, and say why fits have no score."""
        absent: dict[str, dict[str, None]] = {}
        for cell in self.cells:
            if not cell.statistic(self.metric.column, "count"):
                absent.setdefault(self.run.shown(cell.model), {})[cell.shown_problem()] = None
        places = "; ".join(f"{model} on {listed(problems, 3)}" for model, problems in absent.items())
        notes = [f"Left out, with no {self.metric.label}: {places}."] if absent else []
        return notes + unscored_notes(self.cells, self.metric)

    def _pairing_cautions(self) -> list[str]:
        every_pair = sum(math.comb(len(cells), 2) for cells in self._problems)
        if self.baseline is not None or len(self.pairs) == every_pair:
            return []
        return [
            f"With more than {ALL_PAIRS_UP_TO} cells on a data set, models are paired at equal settings "
            "only, and a single model's cells with its first. --baseline and --model choose other pairs."
        ]

    def _split_cautions(self) -> Iterator[str]:
        if self.pairs.empty:
            yield "Nothing to compare: no data set has results for two models."
            return
        fewest = self.pairs.groupby("dataset", sort=False)["splits"].min()
        if fixed := [name for name in fewest.index if self.run.dataset(name).split.period == 1]:
            yield (
                f"All repetitions use one split of {', '.join(fixed)}, so there is no test: "
                "they show the models' own randomness, and nothing about other rows."
            )
        fewest = fewest.drop(fixed)
        if pooled := [name for name in fewest.index if is_pooled(self.run.dataset(name), self.metric)]:
            testable = next(name for name, metric in self.run.metrics.items() if metric.mean_over_rows)
            yield (
                f"The folds of {', '.join(pooled)} are too small for a {self.metric.title} each, so there "
                f"is no test on it. --metric {testable} has one."
            )
        fewest = fewest.drop(pooled)
        if single := list(fewest.index[fewest < 2]):
            yield f"Too few repetitions on {', '.join(single)}: a pair needs two in common for a test."
        if few := list(fewest.index[fewest.between(2, ENOUGH_SPLITS - 1)]):
            yield (
                f"Too few repetitions on {', '.join(few)}: with under {ENOUGH_SPLITS} different splits "
                "the intervals are rough, and a large p means little."
            )

    def _cell_cautions(self) -> Iterator[str]:
        if short := dict.fromkeys(self.run.shown(c.model) for c in self.cells if c.fits < c.repetitions):
            yield (
                f"Some fits of {', '.join(short)} failed or have not run. A pair uses the "
                "repetitions that both have, and a rank those that the model has."
            )
        if self.metric.name == "seconds" and any(cell.shares_time for cell in self.cells):
            yield "Cells that share work all carry the time of the whole task, so they tie."
