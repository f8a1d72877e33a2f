from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.memory import Need
from elmbench.models.networks.closed_form import Cost, GridOverC
from elmbench.models.networks.network import WEIGHTS_HELP, RandomNetworks, WeightLaw
from elmbench.models.networks.readout import Readout, layer_features, ridge_memory
from elmbench.models.training import Training
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer, columns_of
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.ridge import RidgeProblem


@dataclass(frozen=True)
class LinkedNetwork(Fitted):
    layer: HiddenLayer | CompoundLayer
    output_weights: Vector
    """For the inputs, then the neurons."""
    intercept: float | Vector

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(
            self.layer.predict(self.output_weights, columns_of(x)) + np.expand_dims(self.intercept, -1)
        )

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.neurons}

    def learnt(self) -> dict[str, Any]:
        return {"coef": self.output_weights, "intercept": self.intercept, **self.layer.learnt()}


class LinkedReadout(GridOverC, Readout):
    """A ridge on all the outputs of a layer that owes nothing to the target."""

    has_intercept: ClassVar[bool] = True

    C: Cost = 1.0
    """The inverse of the ridge penalty."""

    def hidden_layer(self, training: Training) -> HiddenLayer | CompoundLayer:
        raise NotImplementedError

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[LinkedNetwork]:
        layer, penalties = models[0].hidden_layer(training), [model.ridge_penalty for model in models]
        problem = RidgeProblem(
            layer_features(layer, training.x), penalties, training.weights, cls.has_intercept
        )
        solutions = zip(*problem.solve(training.y), strict=True)
        return [LinkedNetwork(layer, weights, intercept) for weights, intercept in solutions]


class Rvfl(LinkedReadout, RandomNetworks):
    """A random vector functional link network: ridge on the neurons and the inputs, with a free intercept."""

    weights: WeightLaw = Field("scaled", description=WEIGHTS_HELP)

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + inputs)

    def hidden_layer(self, training: Training) -> HiddenLayer | CompoundLayer:
        return HiddenLayer(self.draw_weights(training), self.activation, direct_links=True)


class FuzzyRvfl(Rvfl):
    """For classes: rvfl with intuitionistic fuzzy row weights (Malik et al. 2022)."""

    row_weights: Literal["fuzzy"] = "fuzzy"
    """It trusts a row less if it lies far from its class's centre, or among other classes."""
