"""Self-adaptive differential evolution (Qin, Huang and Suganthan 2009)."""

from collections import deque
from collections.abc import Sequence
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.search.base import SearchSpace, Strategy, replace_strays
from elmbench.search.norm_rule import wins, with_sizes

_STRATEGIES, _WITHOUT_CROSSOVER, _PARTNERS = 4, 3, 5
_LEAST_MERIT = 0.01  # keeps a strategy that has always failed in the pool
LearningPeriod = Annotated[int, Field(ge=1, le=100_000)]


class SelfAdaptiveDe:
    """Each member draws a strategy and a crossover rate, by what has lately succeeded.

    An offspring replaces its parent if its error is lower. The best member is the one with the least error,
    unless there is a `tolerance`: then each offspring that won challenges the best by the norm rule.
    """

    def __init__(
        self,
        space: SearchSpace,
        population: int,
        *,
        learning_period: int,
        tolerance: float = 0.0,
        chances: Sequence[float] = (0.25,) * _STRATEGIES,
        scale_spread: float = 0.3,
        rate_spread: float = 0.1,
    ) -> None:
        self._space, self._rng, self._tolerance = space, space.rng, tolerance
        self._scale_spread, self._rate_spread = scale_spread, rate_spread
        self.chances, self.mean_rates = np.array(chances), np.full(_STRATEGIES, 0.5)
        self._parents = self._offspring = space.repair(space.sample(population))
        self._scores = np.full((population, 2), np.inf)
        self._leader, self._leader_score = self._parents[0], self._scores[0]
        self._history: deque[tuple[Indices, Vector, NDArray[np.bool_]]] = deque(maxlen=learning_period)
        self._started = False

    def ask(self) -> Matrix:
        if self._started:
            size, genes = self._parents.shape
            self._strategies: Indices = self._rng.choice(np.arange(_STRATEGIES), (size,), p=self.chances)
            self._rates = self._draw_rates(self.mean_rates[self._strategies])
            mutants = self._mutants()
            crossed = self._rng.random((size, genes)) < self._rates[:, None]
            crossed[np.arange(size), self._rng.integers(genes, size=size)] = True
            crossed[self._strategies == _WITHOUT_CROSSOVER] = True
            trials = np.where(crossed, mutants, self._parents)
            self._offspring = replace_strays(self._space, trials, self._space.sample(size))
        return self._offspring

    def _draw_rates(self, means: Vector) -> Vector:
        rates = self._rng.normal(means, self._rate_spread)
        while (outside := (rates < 0) | (rates > 1)).any():
            rates[outside] = self._rng.normal(means[outside], self._rate_spread)
        return rates

    def _mutants(self) -> Matrix:
        x, size = self._parents, len(self._parents)
        # Random keys, with a member's own last, give distinct others. Under six members, some come twice.
        keys = self._rng.random((size, size))
        np.fill_diagonal(keys, np.inf)
        r1, r2, r3, r4, r5 = x[keys.argsort(axis=1)[:, np.arange(_PARTNERS) % (size - 1)].T]
        scale = self._rng.normal(0.5, self._scale_spread, (size, 1))
        share = self._rng.random((size, 1))
        pool = [
            r1 + scale * (r2 - r3),
            x + scale * (self.best[0] - x) + scale * (r1 - r2 + r3 - r4),
            r5 + scale * (r1 - r2 + r3 - r4),
            x + share * (r1 - x) + scale * (r2 - r3),
        ]
        return np.choose(self._strategies[:, None], pool)

    def tell(self, fitness: Vector | Matrix) -> None:
        scores = with_sizes(fitness)
        won = scores[:, 0] < self._scores[:, 0]
        self._parents = np.where(won[:, None], self._offspring, self._parents)
        self._scores = np.where(won[:, None], scores, self._scores)
        self._choose_leader(np.flatnonzero(won))
        if self._started:
            self._history.append((self._strategies, self._rates, won))
            if len(self._history) == self._history.maxlen:
                self._adapt()
        self._started = True

    def _choose_leader(self, replaced: Indices) -> None:
        if not (self._started and self._tolerance):
            index = self._scores[:, 0].argmin()
            self._leader, self._leader_score = self._parents[index], self._scores[index]
            return
        for member, score in zip(self._parents[replaced], self._scores[replaced], strict=True):
            if wins(score, self._leader_score, self._tolerance):
                self._leader, self._leader_score = member, score

    def _adapt(self) -> None:
        strategies, rates, won = (np.concatenate(part) for part in zip(*self._history, strict=True))
        merits = np.full(_STRATEGIES, _LEAST_MERIT)
        for strategy in np.unique(strategies[won]):
            own = strategies == strategy
            merits[strategy] += won[own].mean()
            self.mean_rates[strategy] = np.median(rates[own & won])
        self.chances = merits / merits.sum()

    @property
    def best(self) -> tuple[Vector, float]:
        return self._leader, float(self._leader_score[0])


class Sade(Strategy):
    """Differential evolution that learns which of four strategies to use, and their crossover rates."""

    usual_generations: ClassVar[int] = 100

    learning_period: LearningPeriod = 50
    """Generations over which successes are counted. Nothing adapts until so many have passed."""

    def start(self, space: SearchSpace, population: int, generations: int) -> SelfAdaptiveDe:
        return SelfAdaptiveDe(space, population, learning_period=self.learning_period)
