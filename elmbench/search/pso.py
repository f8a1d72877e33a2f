"""Particle swarm optimisation with constriction. Equation numbers are Freire and Barreto's."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.search.base import Repair, SearchSpace, Strategy, comparable, no_repair

Neighbourhood = Callable[[Vector], Indices]
"""From each particle's best fitness so far, the particle that each one follows."""


def whole_swarm(fitness: Vector) -> Indices:
    return np.full(len(fitness), fitness.argmin())


def ring(fitness: Vector) -> Indices:
    own = np.arange(len(fitness))
    neighbours = np.array([own, np.roll(own, 1), np.roll(own, -1)])
    return neighbours[fitness[neighbours].argmin(axis=0), own]


class ParticleSwarm:
    def __init__(
        self,
        positions: Matrix,
        velocities: Matrix,
        rng: np.random.Generator,
        *,
        neighbourhood: Neighbourhood,
        constriction: float,
        acceleration: float,
        repair: Repair = no_repair,
    ) -> None:
        self._rng, self._neighbourhood, self._repair = rng, neighbourhood, repair
        self._constriction, self._acceleration = constriction, acceleration
        self._positions = self._memories = repair(positions.copy())
        self._velocities = velocities
        self._fitness = self._memory_fitness = np.full(len(positions), np.inf)
        self._started = False

    def ask(self) -> Matrix:
        if self._started:
            leaders = self._memories[self._neighbourhood(self._memory_fitness)]
            own, social = self._acceleration * self._rng.random((2, *self._positions.shape))
            pull = own * (self._memories - self._positions) + social * (leaders - self._positions)
            self._velocities = self._constriction * (self._velocities + pull)  # eq. 4
            self._positions = self._repair(self._positions + self._velocities)  # eq. 5
        return self._positions

    def tell(self, fitness: Vector) -> None:
        self._fitness = comparable(fitness)
        better = self._fitness < self._memory_fitness
        self._memories = np.where(better[:, None], self._positions, self._memories)
        self._memory_fitness = np.where(better, self._fitness, self._memory_fitness)
        self._started = True

    @property
    def best(self) -> tuple[Vector, float]:
        index = self._fitness.argmin()
        if self._fitness[index] == np.inf:  # a generation with no valid score: recall an earlier one
            index = self._memory_fitness.argmin()
            return self._memories[index], float(self._memory_fitness[index])
        return self._positions[index], float(self._fitness[index])


class GlobalPso(Strategy):
    """Each particle follows the whole swarm's best."""

    constriction: Annotated[float, Field(gt=0)] = 0.72984
    """The paper's χ."""
    acceleration: Annotated[float, Field(gt=0)] = 2.05
    """The paper's φ1 and φ2."""

    def neighbourhood(self) -> Neighbourhood:
        return whole_swarm

    def start(self, space: SearchSpace, population: int, generations: int) -> ParticleSwarm:
        positions = space.sample(population)
        return ParticleSwarm(
            positions,
            (space.sample(population) - positions) / 2,
            space.rng,
            neighbourhood=self.neighbourhood(),
            constriction=self.constriction,
            acceleration=self.acceleration,
            repair=space.repair,
        )


class RingPso(GlobalPso):
    """Each particle follows the best of itself and its two neighbours on a ring."""

    def neighbourhood(self) -> Neighbourhood:
        return ring
