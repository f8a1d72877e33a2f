from elmbench.arrays import Vector
from elmbench.models.base import Training
from elmbench.models.evolved.searched import SearchedNetwork, curve
from elmbench.models.networks.network import Network
from elmbench.models.options import Activation, Generations, Neurons, Population, Positive, Rate
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.search.base import minimise
from elmbench.search.de import DifferentialEvolution


class EvolutionaryElm(SearchedNetwork):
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
    """Scale of the difference vector: F."""
    crossover: Rate = 0.8
    """Crossover rate: CR."""

    def fit(self, training: Training) -> Network:
        from elmbench.numerics.fitness import held_out_rmse  # planning and tables should not wait for Numba

        rows = self.held_out_rows(training)
        columns = with_ones(rows.x)

        def layer(genes: Vector) -> HiddenLayer:
            return HiddenLayer(genes.reshape(self.neurons, -1), self.activation, self.direct_links)

        def fitness(genes: Vector) -> float:
            return held_out_rmse(layer(genes).outputs(columns), rows.y_fit, rows.y_score)

        rng = training.streams.rng("search")
        optimiser = DifferentialEvolution(
            rng.uniform(-1, 1, (self.population, self.neurons * len(columns))),
            rng,
            scale=self.mutation,
            crossover=lambda _: self.crossover,
            base="rand",
            repair=lambda population: population.clip(-1, 1),
        )
        result = minimise(optimiser, fitness, self.generations, training.progress)
        return Network.solve(layer(result.champions[-1]), training, curves={"fitness": curve(result.fitness)})
