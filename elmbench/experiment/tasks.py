"""The unit of work that a worker is given, and the cells in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from elmbench.models.base import Model
from elmbench.parts import Part, parts_in
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.protocol.scenarios import Scenario


def splitter_id(dataset: str) -> str:
    """The name under which workers hold a data set's splitter."""
    return f"splitter of {dataset}"


@dataclass(frozen=True)
class PlannedCell:
    """A cell as the runner sees it, with the model itself."""

    key: str
    label: str
    model: Model
    dataset: str
    scenario: Scenario
    repetitions: range
    pooled_folds: int | None = None
    """How many folds are scored together, where they are too small to be scored alone."""
    has_time: bool = False
    """Its predictions are then always kept, for the report to draw."""
    grid_key: str | None = None
    """Under `select: test`: the key of the records that hold the scores of all the grid's points."""

    @property
    def scores_grid(self) -> bool:
        """Whether it stands for that first step, and not for the fit of the point that is chosen."""
        return self.key == self.grid_key


@dataclass(frozen=True)
class Task:
    """One repetition of the cells that share work. They have one data set and one scenario."""

    repetition: int
    cells: list[PlannedCell]
    save_predictions: bool = False
    metrics: Sequence[Metric] = ()
    select_seconds: float = 0.0
    """The time that an earlier task took to score the grid, which counts as this one's."""

    @property
    def dataset(self) -> str:
        return self.cells[0].dataset

    @property
    def scenario(self) -> Scenario:
        return self.cells[0].scenario

    @property
    def parts(self) -> set[Part]:
        return set(
            parts_in([*(cell.model for cell in self.cells), *(metric.part for metric in self.metrics)])
        )

    @property
    def splitter_id(self) -> str:
        return splitter_id(self.dataset)

    @property
    def needs(self) -> set[str]:
        """The names of the payloads that a worker must hold: the splitter with its data, and users' code."""
        return {self.splitter_id, *(part.code_id for part in self.parts)}

    def isolated(self) -> list["Task"]:
        """After a crash: the same work with each user's part on its own. Empty if it already was.

        Users' metrics are left to be scored from the predictions.
        """
        built_in = [metric for metric in self.metrics if not metric.part]
        defers_metrics = len(built_in) < len(self.metrics)
        groups = [[cell] for cell in self.cells if any(parts_in(cell.model))]
        if others := [cell for cell in self.cells if not any(parts_in(cell.model))]:
            groups.append(others)
        if len(groups) == 1 and not defers_metrics:
            return []
        saving = self.save_predictions or defers_metrics
        return [replace(self, cells=cells, metrics=built_in, save_predictions=saving) for cells in groups]
