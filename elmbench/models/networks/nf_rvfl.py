from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.memory import Need
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.networks.rvfl import Rvfl
from elmbench.models.training import Training
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer
from elmbench.numerics.probabilities import softmax
from elmbench.numerics.radial import squared_distances

_BIAS_INPUT = 0.1  # the constant that the authors' code appends to the fuzzy layer


@dataclass(frozen=True)
class FuzzyLayer(CompoundLayer):
    """The outputs are the inputs, then the fuzzy rules' outputs, and then the neurons that see those."""

    centres: Matrix
    """A row for each rule."""
    consequents: Matrix
    """A row for each rule: its weight for each input."""
    hidden: HiddenLayer

    def outputs(self, columns: Matrix) -> Matrix:
        inputs, ones = columns[:-1], columns[-1:]
        memberships = softmax(-squared_distances(self.centres, inputs.T).T).T
        rules = memberships * (self.consequents @ inputs)
        return np.vstack([inputs, rules, self.hidden.outputs(np.vstack([rules, ones]))])

    @property
    def neurons(self) -> int:
        return self.hidden.neurons


class NeuroFuzzyRvfl(Rvfl):
    """Fuzzy rules, random neurons on those, and one ridge on both and the inputs (Sajid et al. 2024)."""

    has_intercept: ClassVar[bool] = False
    layer_adapts = True

    rules: Annotated[int, Field(ge=1, le=1000)] = 15
    """Fuzzy rules, each with a centre. There are no more than the different training rows."""
    centres: Literal["kmeans", "random"] = "kmeans"
    """Whether the centres come from k-means, or are random training rows."""

    def warm_up(self) -> None:
        import sklearn.cluster  # noqa: F401

        super().warm_up()

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + self.rules + inputs)

    def _centres(self, training: Training) -> Matrix:
        from sklearn.cluster import KMeans

        distinct = np.unique(training.x, axis=0)
        drawn = distinct[training.streams.rng("centres").permutation(len(distinct))[: self.rules]]
        if self.centres == "random":
            return drawn
        return KMeans(len(drawn), init=drawn, n_init=1).fit(training.x).cluster_centers_

    def hidden_layer(self, training: Training) -> FuzzyLayer:
        inputs = replace(training, weights=None)  # the rows' weights do not move the centres
        centres = inputs.remembered(("centres", self.centres, self.rules), self._centres)
        consequents = training.streams.rng("consequents").uniform(0, 1, centres.shape)
        weights = self.draw_weights(training, inputs=len(centres))
        weights[:, -1] *= _BIAS_INPUT
        return FuzzyLayer(centres, consequents, HiddenLayer(weights, self.activation))
