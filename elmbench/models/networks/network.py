"""The options that random networks have in common, and a fitted network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, Training
from elmbench.models.options import Activation, Neurons
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import Blocks, HiddenLayer, with_ones
from elmbench.numerics.least_squares import solve_nested
from elmbench.numerics.prediction import Prediction


@dataclass(frozen=True)
class Network(Fitted):
    layer: HiddenLayer
    output_weights: Vector
    extra_details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def solve(cls, layer: HiddenLayer, training: Training, **details: Any) -> "Network":
        weights = solve_nested(Blocks(layer, with_ones(training.x)), training.y, [layer.width()])
        return cls(layer, weights[0], details)

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.layer.predict(self.output_weights, with_ones(x)))

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.neurons, **self.extra_details}


class RandomNetworks(Model):
    neurons: Neurons = 100
    """Hidden neurons."""
    activation: Activation = "tanh"
    """The hidden neurons' function."""
    weights: Literal["normal", "uniform"] = "normal"
    """Input weights and biases come from N(0, 1) or from U(-1, 1)."""
    bias: float | None = None
    """One fixed bias for all neurons, in place of random ones."""

    def ready(self, attachments: Mapping[str, Any]) -> Self:
        activate(np.zeros((1, 1)))
        return self

    def draw_weights(self, training: Training, member: int = 0) -> Matrix:
        """Drawn neuron by neuron from the member's own stream, so a smaller network is a prefix."""
        rng = training.streams.rng("member", member)
        shape = (self.neurons, training.x.shape[1] + 1)
        weights = rng.standard_normal(shape) if self.weights == "normal" else rng.uniform(-1, 1, shape)
        if self.bias is not None:
            weights[:, -1] = self.bias
        return weights


class SingleNetwork(RandomNetworks):
    direct_links: bool = False
    """Wire the inputs to the output too, as an RVFL network does."""

    def draw_layer(self, training: Training) -> HiddenLayer:
        return HiddenLayer(self.draw_weights(training), self.activation, self.direct_links)
