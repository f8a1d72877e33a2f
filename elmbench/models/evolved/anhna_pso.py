from elmbench.models.evolved.anhna import Anhna
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.options import Generations, Population, Positive
from elmbench.search.pso import Neighbourhood, ParticleSwarm, ring, whole_swarm


class AnhnaGlobalPso(Anhna):
    """ANHNA with particle swarm optimisation; each particle follows the whole swarm's best."""

    population: Population = 50
    """Particles in the swarm."""
    generations: Generations = 150
    """Generations after the first."""
    constriction: Positive = 0.72984
    """The paper's χ."""
    acceleration: Positive = 2.05
    """The paper's φ1 and φ2."""

    def neighbourhood(self) -> Neighbourhood:
        return whole_swarm

    def optimiser(self, encoding: Encoding) -> ParticleSwarm:
        positions = encoding.sample(self.population)
        return ParticleSwarm(
            positions,
            (encoding.sample(self.population) - positions) / 2,
            encoding.rng,
            neighbourhood=self.neighbourhood(),
            constriction=self.constriction,
            acceleration=self.acceleration,
            repair=encoding.repair,
        )


class AnhnaRingPso(AnhnaGlobalPso):
    """ANHNA with particle swarm optimisation; each particle follows its two neighbours on a ring."""

    def neighbourhood(self) -> Neighbourhood:
        return ring
