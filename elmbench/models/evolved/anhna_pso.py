from elmbench.models.evolved.anhna import AnhnaSearch
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.options import Generations, Population
from elmbench.search.pso import GlobalPso, ParticleSwarm, RingPso


class AnhnaGlobalPso(GlobalPso, AnhnaSearch):
    """ANHNA with particle swarm optimisation; each particle follows the whole swarm's best."""

    population: Population = GlobalPso.usual_population
    """Particles in the swarm."""
    generations: Generations = GlobalPso.usual_generations
    """Generations after the first."""

    def start_search(self, encoding: Encoding) -> ParticleSwarm:
        return self.start(encoding, self.population, self.generations)


class AnhnaRingPso(AnhnaGlobalPso, RingPso):
    """ANHNA with particle swarm optimisation; each particle follows its two neighbours on a ring."""
