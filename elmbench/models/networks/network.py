"""The options that random networks have in common, and a fitted network."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.memory import FLOAT, Need
from elmbench.models.options import Activation, Neurons
from elmbench.models.training import Training
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import Blocks, HiddenLayer, columns_of
from elmbench.numerics.least_squares import load_solver, solve_weighted, solver_bytes
from elmbench.numerics.prediction import Prediction

WeightLaw = Literal["normal", "uniform", "scaled"]
WEIGHTS_HELP = (
    "Input weights and biases come from N(0, 1) if normal, or U(-1, 1) if uniform. "
    "scaled is normal, with the input weights divided by the root of the number of inputs."
)


@dataclass(frozen=True)
class Network(Fitted):
    layer: HiddenLayer
    output_weights: Vector
    extra_details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def solve(cls, layer: HiddenLayer, training: Training, **details: Any) -> "Network":
        blocks = Blocks(layer, columns_of(training.x))
        return cls(layer, solve_weighted(blocks, training.y, [layer.width()], training.weights)[0], details)

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.layer.predict(self.output_weights, columns_of(x)))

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
    weights: WeightLaw = Field("normal", description=WEIGHTS_HELP)
    bias: float | Literal["positive"] | None = None
    """One fixed bias for all neurons; or positive, which drops the random ones' signs: U(0, 1) if uniform."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))
        load_solver()

    def memory(self, rows: int, inputs: int) -> Need:
        return Need(solver_bytes(rows, self.neurons) + FLOAT * self.neurons * inputs, "Lower `neurons`.")

    def draw_weights(self, training: Training, member: int = 0, inputs: int | None = None) -> Matrix:
        """Drawn neuron by neuron from the member's own stream, so a smaller network is a prefix."""
        rng = training.streams.rng("member", member)
        inputs = inputs or training.x.shape[1]
        shape = (self.neurons, inputs + 1)
        weights = rng.uniform(-1, 1, shape) if self.weights == "uniform" else rng.standard_normal(shape)
        if self.weights == "scaled":
            weights[:, :-1] /= np.sqrt(inputs)
        if self.bias == "positive":
            weights[:, -1] = np.abs(weights[:, -1])
        elif self.bias is not None:
            weights[:, -1] = self.bias
        return weights


class SingleNetwork(RandomNetworks):
    direct_links: bool = False
    """Wire the inputs to the output too, as an RVFL network does."""

    def draw_layer(self, training: Training) -> HiddenLayer:
        return HiddenLayer(self.draw_weights(training), self.activation, self.direct_links)
