from elmbench.models.evolved.weight_search import NormRuleSearch
from elmbench.models.options import Positive, Rate
from elmbench.search.base import Box
from elmbench.search.inertia_pso import InertiaSwarm


class SwarmElm(NormRuleSearch):
    """Input weights and biases found by a particle swarm (after Han et al. 2013)."""

    inertia: Rate = 0.9
    """The share of its velocity that a particle keeps, at first."""
    final_inertia: Rate = 0.4
    """It falls linearly to this."""
    acceleration: Positive = 2.0
    """The pull of a particle's own best, and of the swarm's."""

    def _inertia_at(self, generation: int) -> float:
        elapsed = (generation - 1) / max(self.generations - 1, 1)
        return self.inertia + (self.final_inertia - self.inertia) * elapsed

    def start_search(self, space: Box) -> InertiaSwarm:
        positions = space.sample(self.population)
        return InertiaSwarm(
            positions,
            (space.sample(self.population) - positions) / 2,
            space.rng,
            inertia=self._inertia_at,
            acceleration=self.acceleration,
            tolerance=self.tolerance,
        )
