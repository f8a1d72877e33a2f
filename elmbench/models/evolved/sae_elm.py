from elmbench.models.evolved.weight_search import NormRuleSearch
from elmbench.search.base import Box
from elmbench.search.sade import Sade, SelfAdaptiveDe


class SelfAdaptiveElm(Sade, NormRuleSearch):
    """Input weights and biases found by self-adaptive differential evolution (after Cao et al. 2012)."""

    def start_search(self, space: Box) -> SelfAdaptiveDe:
        return SelfAdaptiveDe(
            space, self.population, learning_period=self.learning_period, tolerance=self.tolerance
        )
