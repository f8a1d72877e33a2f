"""The ask/tell protocol. Lower fitness is better."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.schema import Schema

Repair = Callable[[Matrix], Matrix]
"""Makes each row a valid candidate. It may change its argument."""


def no_repair(population: Matrix) -> Matrix:
    return population


def comparable(fitness: Vector) -> Vector:
    """NaN compares false with everything and `argmin` picks it, so rank it last."""
    return np.where(np.isnan(fitness), np.inf, fitness)


class SearchSpace(Protocol):
    @property
    def rng(self) -> np.random.Generator: ...

    def sample(self, count: int) -> Matrix:
        """Random candidates, a row each."""

    def repair(self, population: Matrix) -> Matrix:
        """See `Repair`."""


@dataclass(frozen=True)
class Box:
    """Genes between −1 and 1."""

    genes: int
    rng: np.random.Generator

    def sample(self, count: int) -> Matrix:
        return self.rng.uniform(-1, 1, (count, self.genes))

    def repair(self, population: Matrix) -> Matrix:
        return population.clip(-1, 1)


class Optimiser(Protocol):
    def ask(self) -> Matrix:
        """The candidates to score next, a row each. The first call gives the starting population."""

    def tell(self, fitness: Vector) -> None: ...

    @property
    def best(self) -> tuple[Vector, float]:
        """The best member of the present generation, and its fitness."""


class Strategy(Schema):
    """A built-in optimiser's settings."""

    usual_population: ClassVar[int] = 50
    usual_generations: ClassVar[int] = 150

    def start(self, space: SearchSpace, population: int, generations: int) -> Optimiser:
        raise NotImplementedError


@dataclass(frozen=True)
class SearchResult:
    champions: Matrix
    """The best candidate of each generation, from the starting population to the last."""
    fitness: Vector
    evaluations: int = 0


def minimise(
    optimiser: Optimiser,
    fitness: Callable[[Vector], float],
    generations: int,
    progress: Callable[[float], None] | None = None,
) -> SearchResult:
    champions, scores, evaluations = [], [], 0
    for generation in range(generations + 1):
        candidates = optimiser.ask()
        evaluations += len(candidates)
        optimiser.tell(np.array([fitness(candidate) for candidate in candidates]))
        champion, score = optimiser.best
        champions.append(champion.copy())
        scores.append(score)
        if progress:
            progress((generation + 1) / (generations + 1))
    return SearchResult(np.array(champions), np.array(scores), evaluations)


def replace_strays(space: SearchSpace, candidates: Matrix, substitutes: Matrix) -> Matrix:
    """Genes that are out of bounds, which is to say that repair would change them, take the substitutes'."""
    strayed = space.repair(candidates.copy()) != candidates
    return space.repair(np.where(strayed, substitutes, candidates))
