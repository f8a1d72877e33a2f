"""`compare` on a table typed from a paper, which has one figure for each data set and model."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import pandas as pd

from elmbench.errors import ConfigError, check_names
from elmbench.report.compare.entrants import Entrant
from elmbench.report.compare.findings import power_notes
from elmbench.report.compare.ranking import Ranking
from elmbench.report.compare.ranking_tables import (
    MOST_ENTRANTS,
    all_pairs_tables,
    over_datasets_table,
    rank_table,
    summary_foot,
    summary_foot_notes,
)
from elmbench.report.tables.latex import latex_label
from elmbench.report.tables.table import Entry, Table, number
from elmbench.results.published.printed import decimals
from elmbench.results.published.wide_table import read_wide_table


def _kept(option: str, wanted: Collection[str], names: pd.Index) -> list[str]:
    """Return the `names` that the option asks for, in any letter case. Asking for none keeps all."""
    by_folded = {name.casefold(): name for name in names}
    asked = [name if name in names else by_folded.get(name.casefold(), name) for name in wanted]
    check_names(option, asked, list(names))
    return [name for name in names if not asked or name in asked]


class TypedTable(Ranking):
    """The scores of a CSV or xlsx table, with data sets down and models across.

    Args:
        path: The file.
        higher_is_better: Which way its scores run.
        alpha: The level of every test.
        baseline: The model that the others are set against. Default: the best by rank.
        datasets: The data sets to keep. Empty keeps all.
        models: The models to keep, beside the baseline. Empty keeps all.
        digits: The decimals to print. Default: as they were typed.
    """

    def __init__(
        self,
        path: Path,
        higher_is_better: bool,
        alpha: float,
        baseline: str | None = None,
        datasets: Collection[str] = (),
        models: Collection[str] = (),
        digits: int | None = None,
    ) -> None:
        values, self._spreads = read_wide_table(path)
        if baseline is not None:
            (baseline,) = _kept("--baseline", [baseline], values.columns)
            models = [*models, baseline] if models else ()
        self._values = values.loc[
            _kept("--dataset", datasets, values.index), _kept("--model", models, values.columns)
        ]
        if len(self._values.columns) < 2:
            raise ConfigError(f"{path}: there is one model to compare, and that takes two.")
        self._path, self._sign, self._digits = path, -1 if higher_is_better else 1, digits
        self.alpha, self.named_baseline = alpha, baseline

    @property
    def title(self) -> str:
        return self._path.name

    @property
    def label(self) -> str:
        return "score" if self._sign < 0 else "error"

    @cached_property
    def entrants(self) -> list[Entrant]:
        return [Entrant(name, name, looks_at_test=False) for name in self._values]

    @cached_property
    def losses(self) -> pd.DataFrame:
        return self._sign * self._values.astype(float)

    @property
    def means(self) -> pd.Series:
        return self._sign * self.losses.mean()

    @cached_property
    def _mean_digits(self) -> int:
        typed = min(max(2, *map(decimals, self._values.to_numpy().flat)), 6)
        return typed if self._digits is None else self._digits

    def mean_text(self, mean: float) -> str:
        return number(mean, self._mean_digits)

    def tables(self, everything: bool) -> list[Table]:
        """Return the conclusion and, with `everything`, all pairs and the ranks."""
        assert self.friedman
        if everything:
            return [over_datasets_table(self), *all_pairs_tables(self), rank_table(self, self.friedman)]
        table = over_datasets_table(self, MOST_ENTRANTS)
        table.cautions.append("--all gives all pairs, and the ranks on each data set.")
        return [table]

    def _entry(self, dataset: str, model: str, is_best: bool) -> Entry:
        figures = [text for frame in (self._values, self._spreads) if (text := frame.at[dataset, model])]
        if self._digits is not None:
            figures = [number(float(text), self._digits) for text in figures]
        return Entry(" ± ".join(figures), is_best)

    def summary(self, label: str | None) -> Table:
        """Return the table as it was typed, with the statistics below it."""
        is_best, mean_losses = (
            self.losses.eq(self.losses.min(axis="columns"), axis="index"),
            self.losses.mean(),
        )
        lines = {
            dataset: [self._entry(dataset, model, best) for model, best in row.items()]
            for dataset, row in is_best.iterrows()
        }
        means = [Entry(self.mean_text(self._sign * loss), loss == mean_losses.min()) for loss in mean_losses]
        foot = {"Mean": means} | summary_foot(self, self.entrants)
        return Table(
            f"The figures of {self.title}, where {'higher' if self._sign < 0 else 'lower'} is better",
            ["Data set", *self._values],
            [[Entry(heading), *line] for heading, line in [*lines.items(), *foot.items()]],
            breaks={len(lines)},
            notes=summary_foot_notes(self),
            cautions=power_notes(self),
            folds=True,
            latex_label=latex_label(label or "") or latex_label("tab:summary", self._path.stem),
        )
