from typing import Self

from pydantic import model_validator

from elmbench.models.evolved.any_optimiser import ModelWithOptimiser
from elmbench.models.evolved.searched import SearchedNetwork
from elmbench.models.evolved.weight_search import WeightSearch
from elmbench.models.options import Generations, Population, Positive, Rate
from elmbench.search.base import Box, Optimiser
from elmbench.search.de import DifferentialEvolution
from elmbench.search.registry import start_optimiser


class EvolutionaryElm(WeightSearch, ModelWithOptimiser, SearchedNetwork):
    """Input weights and biases found by differential evolution at a fixed size (Zhu et al. 2005)."""

    population: Population = 200
    """Networks in a generation."""
    generations: Generations = 20
    """Generations after the first."""
    mutation: Positive = 1.0
    """For de, which here is rand/1: the scale of the difference vector, F."""
    crossover: Rate = 0.8
    """For de: the crossover rate, CR."""

    @classmethod
    def built_in_params(cls, name: str) -> list[str]:
        return [] if name == "de" else super().built_in_params(name)

    @model_validator(mode="after")
    def _check_unused_options(self) -> Self:
        if self.optimiser != "de" and (unused := {"mutation", "crossover"} & self.model_fields_set):
            raise ValueError(f"{min(unused)} belongs to the optimiser de; give another's arguments in params")
        return self

    def start_search(self, space: Box) -> Optimiser:
        if self.optimiser != "de":
            return start_optimiser(self.optimiser, self.params, space, self.population, self.generations)
        return DifferentialEvolution(
            space.sample(self.population),
            space.rng,
            scale=self.mutation,
            crossover=lambda _: self.crossover,
            base="rand",
            repair=space.repair,
        )
