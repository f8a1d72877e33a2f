from elmbench.models.evolved.anhna import Anhna
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.options import Generations, Population, Positive, Rate
from elmbench.search.de import DifferentialEvolution


class AnhnaDe(Anhna):
    """ANHNA with differential evolution (best/1)."""

    population: Population = 100
    """Chromosomes in a generation."""
    generations: Generations = 300
    """Generations after the first."""
    mutation: Positive = 0.5
    """Scale of the difference vector: the paper's β."""
    final_crossover: Rate = 0.5
    """The crossover rate falls linearly from 1 to this."""

    def optimiser(self, encoding: Encoding) -> DifferentialEvolution:
        return DifferentialEvolution(
            encoding.sample(self.population),
            encoding.rng,
            scale=self.mutation,
            crossover=lambda generation: 1 - (1 - self.final_crossover) * generation / self.generations,
            repair=encoding.repair,
        )
