from typing import ClassVar

from elmbench.models.evolved.weight_search import NormRuleSearch
from elmbench.models.options import Activation
from elmbench.search.base import Box
from elmbench.search.sade import LearningPeriod, SelfAdaptiveDe


class SelfAdaptiveElm(NormRuleSearch):
    """Input weights and biases found by self-adaptive differential evolution (after Cao et al. 2012)."""

    revision: ClassVar[int] = 2

    activation: Activation = "sigmoid"
    """The hidden neurons' function."""
    learning_period: LearningPeriod = 20
    """Generations over which successes are counted. Nothing adapts until so many have passed."""

    def start_search(self, space: Box) -> SelfAdaptiveDe:
        return SelfAdaptiveDe(
            space, self.population, learning_period=self.learning_period, tolerance=self.tolerance
        )
