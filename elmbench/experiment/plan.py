"""Cells, their keys, and the stream of tasks that a folder still lacks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from elmbench.experiment.variants import Variant
from elmbench.models.base import Model, sharing_groups
from elmbench.models.registry import MODELS
from elmbench.protocol.rules import Protocol
from elmbench.seeds import stable_hash

RUNNER_REVISION = 1  # raise it when splitting, encoding, scaling or scoring changes any number


@dataclass(frozen=True)
class Cell:
    key: str
    label: str
    model: Model


@dataclass(frozen=True)
class Block:
    """The cells of one data set."""

    dataset: str
    fingerprint: str
    protocol: Protocol
    cells: list[Cell]


@dataclass(frozen=True)
class Task:
    """One repetition of the cells that share work."""

    dataset: str
    fingerprint: str
    protocol: Protocol
    seed: int
    repetition: int
    cells: list[Cell]
    save_predictions: bool = False

    @property
    def needs(self) -> set[str]:
        """The names of the payloads that a worker must hold: the data, and users' code."""
        return {self.fingerprint}.union(*(cell.model.attachments for cell in self.cells))


def cell_key(fingerprint: str, protocol: Protocol, seed: int, variant: Variant) -> str:
    """A hash of all that decides a cell's values. With a repetition's number, it names a record."""
    decisive: dict[str, Any] = {
        "runner": RUNNER_REVISION,
        "data": fingerprint,
        "protocol": protocol.model_dump(mode="json", exclude_defaults=True),
        "seed": seed,
        "model": variant.kind if variant.kind in MODELS else None,
        "identity": variant.model.identity(),
    }
    return stable_hash(decisive)[:24]


@dataclass(frozen=True)
class Plan:
    blocks: Sequence[Block]
    seed: int
    repetitions: int
    save_predictions: bool
    is_done: Callable[[str, int], bool]

    def tasks(self) -> Iterator[Task]:
        """Repetition by repetition, so that a stopped run has some of everything."""
        groups = list(self._groups())
        for repetition in range(1, self.repetitions + 1):
            for block, cells in groups:
                if due := [cell for cell in cells if not self.is_done(cell.key, repetition)]:
                    identity = (block.dataset, block.fingerprint, block.protocol, self.seed, repetition)
                    yield Task(*identity, due, self.save_predictions)

    def _groups(self) -> Iterator[tuple[Block, list[Cell]]]:
        seen: set[str] = set()
        for block in self.blocks:
            # Two labels, or two names for a data set, may stand for the same work.
            cells = list({cell.key: cell for cell in block.cells if cell.key not in seen}.values())
            seen.update(cell.key for cell in cells)
            for group in sharing_groups([cell.model for cell in cells]):
                yield block, [cells[position] for position in group]
