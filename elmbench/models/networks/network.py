"""The options that random networks have in common, and a fitted network."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, Training
from elmbench.models.options import Activation, Neurons
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import Blocks, HiddenLayer, with_ones
from elmbench.numerics.least_squares import FeatureBlocks, solve_nested
from elmbench.numerics.prediction import Prediction


@dataclass(frozen=True)
class Network(Fitted):
    layer: HiddenLayer
    output_weights: Vector
    extra_details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def solve(cls, layer: HiddenLayer, training: Training, **details: Any) -> "Network":
        blocks: FeatureBlocks = Blocks(layer, with_ones(training.x))
        target = training.y
        if training.weights is not None:
            roots = np.sqrt(training.weights)
            blocks, target = [(rows, block * roots[rows]) for rows, block in blocks], target * roots
        return cls(layer, solve_nested(blocks, target, [layer.width()])[0], details)

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.layer.predict(self.output_weights, with_ones(x)))

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.neurons, **self.extra_details}

    def learnt(self) -> dict[str, Any]:
        learnt: dict[str, Any] = {"coef": self.output_weights, **self.layer.learnt()}
        if "curves" in self.extra_details:
            learnt["n_iter"] = len(self.extra_details["curves"]["fitness"]) - 1
        return learnt


class RandomNetworks(Model):
    neurons: Neurons = 100
    """Hidden neurons."""
    activation: Activation = "tanh"
    """The hidden neurons' function."""
    weights: Literal["normal", "uniform"] = "normal"
    """Input weights and biases come from N(0, 1) or from U(-1, 1)."""
    bias: float | None = None
    """One fixed bias for all neurons, in place of random ones."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))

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
