from elmbench.models.evolved.anhna import AnhnaSearch
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.options import Generations, Population
from elmbench.search.de import BestOneDe, DifferentialEvolution


class AnhnaDe(BestOneDe, AnhnaSearch):
    """ANHNA with differential evolution (best/1)."""

    population: Population = BestOneDe.usual_population
    """Chromosomes in a generation."""
    generations: Generations = BestOneDe.usual_generations
    """Generations after the first."""

    def start_search(self, encoding: Encoding) -> DifferentialEvolution:
        return self.start(encoding, self.population, self.generations)
