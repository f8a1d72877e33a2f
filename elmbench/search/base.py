"""The ask/tell protocol. Lower fitness is better."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from elmbench.arrays import Matrix, Vector

Repair = Callable[[Matrix], Matrix]
"""Makes each row a valid candidate. It may change its argument."""


def no_repair(population: Matrix) -> Matrix:
    return population


def comparable(fitness: Vector) -> Vector:
    """NaN compares false with everything and `argmin` picks it, so rank it last."""
    return np.where(np.isnan(fitness), np.inf, fitness)


class Optimiser(Protocol):
    def ask(self) -> Matrix:
        """The candidates to score next, a row each. The first call gives the starting population."""

    def tell(self, fitness: Vector) -> None: ...

    @property
    def best(self) -> tuple[Vector, float]:
        """The best member of the present generation, and its fitness."""


@dataclass(frozen=True)
class SearchResult:
    champions: Matrix
    """The best candidate of each generation, from the starting population to the last."""
    fitness: Vector


def minimise(
    optimiser: Optimiser,
    fitness: Callable[[Vector], float],
    generations: int,
    progress: Callable[[float], None] | None = None,
) -> SearchResult:
    champions, scores = [], []
    for generation in range(generations + 1):
        optimiser.tell(np.array([fitness(candidate) for candidate in optimiser.ask()]))
        champion, score = optimiser.best
        champions.append(champion.copy())
        scores.append(score)
        if progress:
            progress((generation + 1) / (generations + 1))
    return SearchResult(np.array(champions), np.array(scores))
