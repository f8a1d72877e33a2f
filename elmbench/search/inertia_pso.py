"""Particle swarm optimisation with an inertia weight, for genes between −1 and 1."""

from collections.abc import Callable

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.search.norm_rule import wins, with_sizes


class InertiaSwarm:
    """Each particle's best, and the swarm's, change by the norm rule."""

    def __init__(
        self,
        positions: Matrix,
        velocities: Matrix,
        rng: np.random.Generator,
        *,
        inertia: Callable[[int], float],
        acceleration: float,
        tolerance: float,
    ) -> None:
        """`inertia` gives the weight for each generation, counted from 1."""
        self._rng, self._inertia, self._acceleration, self._tolerance = rng, inertia, acceleration, tolerance
        self._positions = self._memories = positions
        self._velocities = velocities
        self._memory_scores = np.full((len(positions), 2), np.inf)
        self._leader, self._leader_score = positions[0], np.full(2, np.inf)
        self._generation = 0

    def ask(self) -> Matrix:
        if self._generation:
            own, social = self._acceleration * self._rng.random((2, *self._positions.shape))
            pull = own * (self._memories - self._positions) + social * (self._leader - self._positions)
            self._velocities = (self._inertia(self._generation) * self._velocities + pull).clip(-1, 1)
            self._positions = (self._positions + self._velocities).clip(-1, 1)
        return self._positions

    def tell(self, fitness: Vector | Matrix) -> None:
        scores = with_sizes(fitness)
        won = wins(scores, self._memory_scores, self._tolerance)
        self._memories = np.where(won[:, None], self._positions, self._memories)
        self._memory_scores = np.where(won[:, None], scores, self._memory_scores)
        for position, score in zip(self._positions, scores, strict=True):
            if wins(score, self._leader_score, self._tolerance):
                self._leader, self._leader_score = position, score
        self._generation += 1

    @property
    def best(self) -> tuple[Vector, float]:
        return self._leader, float(self._leader_score[0])
