"""A user's optimiser, held to the contract in docs/own-parts.md."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.parts import Part, parameters_of
from elmbench.search.base import SearchSpace, comparable

OFFERED_ARGUMENTS = ("start", "rng", "generations")


def _numbers(values: Any) -> Matrix | None:
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        return None


def _found(values: Any) -> str:
    numbers = None if values is None else _numbers(values)
    return f"a {type(values).__name__}" if numbers is None else f"the shape {numbers.shape}"


class OwnOptimiser:
    def __init__(
        self, part: Part, params: Mapping[str, Any], space: SearchSpace, population: int, generations: int
    ) -> None:
        start, constructor = space.repair(space.sample(population)), part.load()
        self._part, self._space, self._genes = part, space, start.shape[1]
        self._asked = start.copy()
        self._best_scored = self._asked[0], np.inf
        self._scores: dict[int, float] = {}
        offered = zip(OFFERED_ARGUMENTS, (start, space.rng, generations), strict=True)
        named = {name: value for name, value in offered if name in parameters_of(constructor)}
        self._optimiser = constructor(**(named | copy.deepcopy(dict(params))))

    def ask(self) -> Matrix:
        asked = self._optimiser.ask()
        candidates = _numbers(asked)
        if candidates is None or candidates.shape[1:] != (self._genes,) or not len(candidates):
            raise self._part.broke(
                f"ask() must return candidates of {self._genes} genes, a row each; found {_found(asked)}"
            )
        if not np.isfinite(candidates).all():
            raise self._part.broke("ask() must return finite numbers; found NaN or infinity")
        self._asked = self._space.repair(candidates)
        try:
            for row, repaired in zip(asked, self._asked, strict=True):
                row[:] = repaired
        except (TypeError, ValueError):
            raise self._part.broke("ask() must return an array that can be repaired in place") from None
        return self._asked

    def tell(self, fitness: Vector) -> None:
        fitness = comparable(fitness)
        self._scores.update(zip((hash(row.tobytes()) for row in self._asked), fitness, strict=True))
        if fitness.min() <= self._best_scored[1]:
            self._best_scored = self._asked[fitness.argmin()], float(fitness.min())
        self._optimiser.tell(fitness)

    @property
    def best(self) -> tuple[Vector, float]:
        if not hasattr(type(self._optimiser), "best") and not hasattr(self._optimiser, "best"):
            return self._best_scored
        best = self._optimiser.best
        best = best() if callable(best) else best
        is_pair = isinstance(best, tuple | list) and len(best) == 2 and np.ndim(best[0]) == 1
        candidate = _numbers(best[0] if is_pair else best)
        if candidate is None or candidate.shape != (self._genes,) or not np.isfinite(candidate).all():
            raise self._part.broke(
                f"best must be one candidate of {self._genes} finite genes, or that and its fitness; "
                f"found {_found(best)}"
            )
        candidate = self._space.repair(candidate[None])[0]
        return candidate, self._scores.get(hash(candidate.tobytes()), np.nan)
