from typing import Any

from pydantic import model_validator

from elmbench.models.evolved.anhna import AnhnaSearch
from elmbench.models.evolved.any_optimiser import ModelWithOptimiser
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.options import Generations, Population
from elmbench.search.base import Optimiser, Strategy
from elmbench.search.registry import OPTIMISERS, start_optimiser


class AnyOptimiserAnhna(ModelWithOptimiser, AnhnaSearch):
    """ANHNA with a built-in optimiser or your own."""

    population: Population = OPTIMISERS["de"].usual_population
    """Chromosomes in a generation. The default is the optimiser's own; 50 for yours."""
    generations: Generations = OPTIMISERS["de"].usual_generations
    """Generations after the first. The default is the optimiser's own; 150 for yours."""

    @model_validator(mode="before")
    @classmethod
    def _usual_sizes(cls, options: dict[str, Any]) -> dict[str, Any]:
        strategy = OPTIMISERS.get(str(options.get("optimiser", "de")), Strategy)
        return {"population": strategy.usual_population, "generations": strategy.usual_generations} | options

    def start_search(self, encoding: Encoding) -> Optimiser:
        return start_optimiser(self.optimiser, self.params, encoding, self.population, self.generations)
