"""Differential evolution. Equation numbers are Freire and Barreto's."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.search.base import Repair, SearchSpace, Strategy, comparable, no_repair


class DifferentialEvolution:
    """best/1 or rand/1, binomial crossover with no forced gene, a whole generation at a time."""

    def __init__(
        self,
        population: Matrix,
        rng: np.random.Generator,
        *,
        scale: float,
        crossover: Callable[[int], float],
        base: Literal["best", "rand"] = "best",
        repair: Repair = no_repair,
    ) -> None:
        """`crossover` gives the rate for each generation, counted from 1."""
        if len(population) < 4:
            raise ValueError("differential evolution needs a population of at least 4")
        self._rng, self._scale, self._crossover = rng, scale, crossover
        self._base, self._repair = base, repair
        self._parents = self._offspring = repair(population.copy())
        self._fitness = np.full(len(population), np.inf)
        self._generation = 0

    def ask(self) -> Matrix:
        if self._generation:
            mutants = self._repair(self._mutants())
            crossed = self._rng.random(mutants.shape) < self._crossover(self._generation)
            self._offspring = self._repair(np.where(crossed, mutants, self._parents))  # eq. 2
        return self._offspring

    def _mutants(self) -> Matrix:
        size, best = len(self._parents), self._fitness.argmin()
        # The three chromosomes of a mutant differ: sort random keys, with the excluded one last.
        keys = self._rng.random((size, size))
        keys[np.arange(size), best if self._base == "best" else np.arange(size)] = np.inf
        plus, minus, other = np.argpartition(keys, (0, 1, 2), axis=1)[:, :3].T
        base = self._parents[best if self._base == "best" else other]
        return base + self._scale * (self._parents[plus] - self._parents[minus])  # eq. 1

    def tell(self, fitness: Vector) -> None:
        fitness = comparable(fitness)
        better = fitness < self._fitness  # eq. 3
        self._parents = np.where(better[:, None], self._offspring, self._parents)
        self._fitness = np.where(better, fitness, self._fitness)
        self._generation += 1

    @property
    def best(self) -> tuple[Vector, float]:
        index = self._fitness.argmin()
        return self._parents[index], float(self._fitness[index])


class BestOneDe(Strategy):
    """best/1, with a falling crossover rate."""

    usual_population: ClassVar[int] = 100
    usual_generations: ClassVar[int] = 300

    mutation: Annotated[float, Field(gt=0)] = 0.5
    """Scale of the difference vector: the paper's β."""
    final_crossover: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The crossover rate falls linearly from 1 to this."""

    def start(self, space: SearchSpace, population: int, generations: int) -> DifferentialEvolution:
        return DifferentialEvolution(
            space.sample(population),
            space.rng,
            scale=self.mutation,
            crossover=lambda generation: 1 - (1 - self.final_crossover) * generation / generations,
            repair=space.repair,
        )
