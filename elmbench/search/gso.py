"""The group search optimiser (He, Wu and Saunders 2009)."""

import math
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.search.base import SearchSpace, Strategy, comparable, replace_strays

_SCANS = 3


def directions(angles: Matrix) -> Matrix:
    """Unit vectors from polar angles, a row each."""
    ones = np.ones((len(angles), 1))
    later_cosines = np.cumprod(np.cos(angles[:, ::-1]), axis=1)[:, ::-1]
    return np.hstack([ones, np.sin(angles)]) * np.hstack([later_cosines, ones])


class GroupSearch:
    """The best member, the producer, scans around itself. The others follow it, or range at random."""

    def __init__(self, space: SearchSpace, population: int, scrounging: float) -> None:
        self._space, self._rng, self._scrounging = space, space.rng, scrounging
        self._positions = self._asked = space.repair(space.sample(population))
        genes = self._positions.shape[1]
        self._patience = round(math.sqrt(genes + 1))
        self._widest_turn, self._reach = math.pi / self._patience**2 / 2, 2 * math.sqrt(genes)
        self._angles = np.full((population, genes - 1), math.pi / 4)
        self._fitness = np.full(population, np.inf)
        self._producer, self._failures, self._good_angles = 0, 0, self._angles[0].copy()
        self._started = False

    def _turns(self, count: int) -> Matrix:
        return self._widest_turn * self._rng.random((count, self._angles.shape[1]))

    def ask(self) -> Matrix:
        """After the first call: the producer's three scans, then where the others have gone."""
        if self._started:
            self._others = np.flatnonzero(np.arange(len(self._positions)) != self._producer)
            best, others = self._positions[self._producer], self._positions[self._others]
            self._scan_angles = self._angles[self._producer] + np.array([[0], [1], [-1]]) * self._turns(1)
            scans = best + self._rng.standard_normal() * self._reach * directions(self._scan_angles)

            self._angles[self._others] += self._turns(len(others))
            strides = self._patience * self._reach * self._rng.standard_normal((len(others), 1))
            moves = np.where(
                self._rng.random((len(others), 1)) < self._scrounging,
                self._rng.random(others.shape) * (best - others),
                strides * directions(self._angles[self._others]),
            )
            before = np.vstack([np.tile(best, (_SCANS, 1)), others])
            self._asked = replace_strays(self._space, np.vstack([scans, others + moves]), before)
        return self._asked

    def tell(self, fitness: Vector) -> None:
        fitness, self._positions = comparable(fitness), self._positions.copy()
        if self._started:
            self._positions[self._others] = self._asked[_SCANS:]
            self._fitness[self._others] = fitness[_SCANS:]
            self._move_producer(fitness[:_SCANS])
        else:
            self._fitness, self._started = fitness, True
        if self._fitness.min() < self._fitness[self._producer]:
            self._producer = int(self._fitness.argmin())
            self._note_success()

    def _move_producer(self, scanned: Vector) -> None:
        producer, scan = self._producer, scanned.argmin()
        if scanned[scan] < self._fitness[producer]:
            self._positions[producer], self._fitness[producer] = self._asked[scan], scanned[scan]
            self._angles[producer] = self._scan_angles[scan]
            self._note_success()
            return
        self._angles[producer] += self._turns(1)[0]
        self._failures += 1
        if self._failures == self._patience:
            self._angles[producer], self._failures = self._good_angles, 0

    def _note_success(self) -> None:
        self._good_angles, self._failures = self._angles[self._producer].copy(), 0

    @property
    def best(self) -> tuple[Vector, float]:
        return self._positions[self._producer], float(self._fitness[self._producer])


class Gso(Strategy):
    """A generation scores two candidates more than there are members, since the best one tries three."""

    usual_population: ClassVar[int] = 48
    usual_generations: ClassVar[int] = 100

    scrounging: Annotated[float, Field(ge=0, le=1)] = 0.8
    """The chance that a member moves towards the best one, and not at random."""

    def start(self, space: SearchSpace, population: int, generations: int) -> GroupSearch:
        return GroupSearch(space, population, self.scrounging)
