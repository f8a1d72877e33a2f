from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from elmbench.models.networks.network import WEIGHTS_HELP, WeightLaw
from elmbench.models.networks.readout import RidgeReadout
from elmbench.models.options import Activation, Count, Share
from elmbench.models.training import Training
from elmbench.numerics.hidden import HiddenLayer
from elmbench.parts import Part


class ElmIp(RidgeReadout):
    """An ELM whose slopes and biases learn by intrinsic plasticity, row by row (Triesch 2005)."""

    layer_adapts = True

    activation: Activation = "sigmoid"
    """The rule is derived for sigmoid alone."""
    weights: WeightLaw = Field("scaled", description=WEIGHTS_HELP)
    bias: float = 0.0
    """Where every bias starts."""
    mean_activity: Share = 0.2
    """Mean of the exponential distribution that each neuron's outputs should follow."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.001
    """The size of a step."""
    passes: Count = 20
    """Over the training rows, shuffled each time."""

    @field_validator("activation")
    @classmethod
    def _logistic(cls, activation: str | Part) -> str | Part:
        if activation != "sigmoid":
            raise ValueError("should be sigmoid, for which elm-ip's rule is derived (elm-bip takes others)")
        return activation

    def warm_up(self) -> None:
        from elmbench.numerics.plasticity import adapt

        super().warm_up()
        adapt(np.ones((1, 1)), np.arange(1), np.ones((1, 1)), np.ones(1), np.ones(1), 0.5, 0.5)

    def hidden_layer(self, training: Training) -> HiddenLayer:
        from elmbench.numerics.plasticity import adapt  # planning and tables should not wait for Numba

        layer, rng = self.draw_layer(training), training.streams.rng("plasticity")
        x, weights = np.ascontiguousarray(training.x), layer.weights[:, :-1].T.copy()
        slopes, biases = np.ones(self.neurons), layer.weights[:, -1].copy()
        for _ in range(self.passes):
            adapt(x, rng.permutation(len(x)), weights, slopes, biases, self.mean_activity, self.learning_rate)
        if not np.isfinite([slopes, biases]).all():
            raise ValueError("intrinsic plasticity diverged. Scale the inputs, or lower learning_rate.")
        return replace(layer, weights=np.column_stack([(slopes * weights).T, biases]))
