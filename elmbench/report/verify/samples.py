"""A cell's scores, grouped into rounds. A round is what a repeat of the study would do anew."""

from typing import NamedTuple

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.results.cell import Cell


class Sample(NamedTuple):
    scores: Vector
    """The scores of the repetitions that have one."""
    rounds: Matrix
    """A row of scores for each round that has them all."""


def _round_length(cell: Cell) -> int:
    """Count the repetitions of a round: one pass through fixed splits, or the folds of one random draw."""
    info = cell.dataset_info
    return info.split.period or (cell.repetitions if info.protocol.get("splits") else info.split.folds)


def sample(cell: Cell | None, measure: str) -> Sample:
    if cell is None or measure not in cell.run.measures or not cell.tasks:
        return Sample(np.empty(0), np.empty((0, 1)))
    scores, split = cell.run.by_repetition(measure)[cell.position].dropna(), cell.dataset_info.split
    length = _round_length(cell)
    whole = length // split.folds if split.pooled else length  # pooled folds have one score between them
    round_of = (scores.index.to_numpy(np.intp) - 1) // length
    in_whole_round = np.bincount(round_of)[round_of] == whole
    return Sample(scores.to_numpy(), scores.to_numpy()[in_whole_round].reshape(-1, whole))
