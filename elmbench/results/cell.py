"""One cell of a run, with all that its readers ask of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.records import CellEntry, TaskRecord

if TYPE_CHECKING:
    from elmbench.results.run import Run


@dataclass(frozen=True, eq=False)
class CellResults:
    """A run makes one for each of its cells, so they compare and hash by identity."""

    run: "Run" = field(repr=False)
    position: int
    """Its place in the config's order, which the `cell` column of `Run.rows` holds."""
    info: CellInfo

    @property
    def label(self) -> str:
        return self.info.model

    @property
    def options(self) -> dict[str, Any]:
        return self.info.options

    @property
    def dataset(self) -> DatasetInfo:
        return self.run.dataset(self.info.dataset)

    @property
    def problem(self) -> str:
        return self.run.problem(self.info)

    def name(self, without: Collection[str] = (), label: str | None = None) -> str:
        return self.run.cell_name(self.info, tuple(without), label)

    def settings(self, selected: Mapping[str, Any] | None = None) -> dict[str, Any]:
        return self.run.settings(self.info, selected)

    @cached_property
    def tasks(self) -> list[TaskRecord]:
        return self.run.tasks(self.info)

    @cached_property
    def entries(self) -> list[CellEntry]:
        return self.run.entries(self.info)

    @cached_property
    def fits(self) -> int:
        """How many repetitions worked."""
        return sum("error" not in entry for entry in self.entries)

    @cached_property
    def shares_time(self) -> bool:
        """Whether its times are those of a task that it shares with other cells."""
        return any(len(task["cells"]) > 1 for task in self.tasks)

    def scores(self, measure: str, by_fold: bool = False) -> pd.Series:
        """By repetition, with NaN where a fit failed or is due. Small folds are pooled unless `by_fold`."""
        return self.run.by_repetition(measure, by_fold)[self.position]
