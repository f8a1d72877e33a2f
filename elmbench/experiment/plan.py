"""Cells, and the stream of tasks that a folder still lacks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from elmbench.models.base import Model, sharing_groups
from elmbench.parts import Part, parts_in
from elmbench.protocol.metrics import Metric
from elmbench.protocol.scenarios import CLEAN, Scenario


def splitter_id(dataset: str) -> str:
    """The name under which workers hold a data set's splitter."""
    return f"splitter of {dataset}"


@dataclass(frozen=True)
class Cell:
    key: str
    label: str
    model: Model


@dataclass(frozen=True)
class Block:
    """The cells of one data set in one scenario."""

    dataset: str
    cells: list[Cell]
    scenario: Scenario = CLEAN
    repetitions: int | None = None
    """In place of the plan's."""
    pooled_folds: int | None = None
    """How many folds are scored together, where they are too small to be scored alone."""


@dataclass(frozen=True)
class Task:
    """One repetition of the cells that share work."""

    dataset: str
    repetition: int
    cells: list[Cell]
    save_predictions: bool = False
    scenario: Scenario = CLEAN
    metrics: Sequence[Metric] = ()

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


@dataclass(frozen=True)
class Plan:
    blocks: Sequence[Block]
    seed: int
    repetitions: int
    save_predictions: bool
    is_done: Callable[[Task, Cell], bool]
    metrics: Sequence[Metric] = ()

    def repetitions_of(self, block: Block) -> range:
        return range(1, (block.repetitions or self.repetitions) + 1)

    def tasks(self) -> Iterator[Task]:
        """Repetition by repetition, so that a stopped run has some of everything."""
        groups = list(self._groups())
        for repetition in max(map(self.repetitions_of, self.blocks), key=len, default=()):
            for block, cells in groups:
                if repetition in self.repetitions_of(block):
                    task = self._task(block, repetition, cells)
                    if due := [cell for cell in cells if not self.is_done(task, cell)]:
                        yield replace(task, cells=due)

    def _task(self, block: Block, repetition: int, cells: list[Cell]) -> Task:
        pooled = block.pooled_folds is not None
        metrics = [metric for metric in self.metrics if not pooled or metric.pooling != "predictions"]
        return Task(
            block.dataset, repetition, cells, self.save_predictions or pooled, block.scenario, metrics
        )

    def distinct_cells(self) -> Iterator[tuple[Block, list[Cell]]]:
        """Two labels, two names for a data set, or two scenarios may stand for the same work."""
        seen: set[str] = set()
        for block in sorted(self.blocks, key=lambda block: -len(self.repetitions_of(block))):
            yield block, list({cell.key: cell for cell in block.cells if cell.key not in seen}.values())
            seen.update(cell.key for cell in block.cells)

    def _groups(self) -> Iterator[tuple[Block, list[Cell]]]:
        for block, cells in self.distinct_cells():
            for group in sharing_groups([cell.model for cell in cells]):
                yield block, [cells[position] for position in group]
