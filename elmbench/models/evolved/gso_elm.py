from elmbench.models.evolved.weight_search import WeightSearch
from elmbench.models.options import Population
from elmbench.search.base import Box
from elmbench.search.gso import GroupSearch, Gso


class GroupSearchElm(Gso, WeightSearch):
    """Input weights and biases found by the group search optimiser (after Silva et al. 2011)."""

    population: Population = Gso.usual_population
    """Members of the group. A generation scores two networks more, since the best member tries three."""

    def start_search(self, space: Box) -> GroupSearch:
        return self.start(space, self.population, self.generations)
