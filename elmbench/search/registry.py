"""Every built-in optimiser, by its name in a config."""

from collections.abc import Mapping
from typing import Any

from elmbench.parts import Part
from elmbench.search.base import Optimiser, SearchSpace, Strategy
from elmbench.search.de import BestOneDe
from elmbench.search.gso import Gso
from elmbench.search.own import OwnOptimiser
from elmbench.search.pso import GlobalPso, RingPso
from elmbench.search.sade import Sade

OPTIMISERS: dict[str, type[Strategy]] = {
    "de": BestOneDe,
    "gpso": GlobalPso,
    "lpso": RingPso,
    "sade": Sade,
    "gso": Gso,
}


def start_optimiser(
    optimiser: str | Part, params: Mapping[str, Any], space: SearchSpace, population: int, generations: int
) -> Optimiser:
    if isinstance(optimiser, Part):
        return OwnOptimiser(optimiser, params, space, population, generations)
    return OPTIMISERS[optimiser](**params).start(space, population, generations)
