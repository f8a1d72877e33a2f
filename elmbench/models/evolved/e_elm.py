from typing import Self

from pydantic import model_validator

from elmbench.arrays import Vector
from elmbench.models.base import Training
from elmbench.models.evolved.any_optimiser import ModelWithOptimiser
from elmbench.models.evolved.searched import SearchedNetwork, curve
from elmbench.models.networks.network import Network
from elmbench.models.options import Activation, Generations, Neurons, Population, Positive, Rate
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.search.base import Box, Optimiser, minimise
from elmbench.search.de import DifferentialEvolution
from elmbench.search.registry import start_optimiser


class EvolutionaryElm(ModelWithOptimiser, SearchedNetwork):
    """Input weights and biases found by differential evolution at a fixed size (Zhu et al. 2005)."""

    neurons: Neurons = 20
    """Hidden neurons."""
    activation: Activation = "tanh"
    """The hidden neurons' function."""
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

    def _start_search(self, space: Box) -> Optimiser:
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

    def fit(self, training: Training) -> Network:
        from elmbench.numerics.fitness import held_out_rmse  # planning and tables should not wait for Numba

        rows = self.held_out_rows(training)
        columns = with_ones(rows.x)

        def layer(genes: Vector) -> HiddenLayer:
            return HiddenLayer(genes.reshape(self.neurons, -1), self.activation, self.direct_links)

        def fitness(genes: Vector) -> float:
            return held_out_rmse(layer(genes).outputs(columns), rows.y_fit, rows.y_score)

        optimiser = self._start_search(Box(self.neurons * len(columns), training.streams.rng("search")))
        result = minimise(optimiser, fitness, self.generations, training.progress)
        curves = {"fitness": curve(result.fitness)}
        return Network.solve(
            layer(result.champions[-1]), training, curves=curves, evaluations=result.evaluations
        )
