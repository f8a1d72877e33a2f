import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from scipy.linalg import lapack

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.readout import Readout
from elmbench.models.options import BY_NAME, Count, Neurons, Positive, built_in_or_own
from elmbench.models.training import Training
from elmbench.numerics.activations import ACTIVATIONS, activate
from elmbench.numerics.hidden import BLOCK_ROWS, HiddenLayer, spans, with_ones
from elmbench.numerics.least_squares import Triangle
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.radial import RadialLayer
from elmbench.parts import Part


@dataclass(frozen=True)
class OnlineNetwork(Fitted):
    """It keeps R of [H | y] where the paper keeps (HᵀH)⁻¹: the same answer, without squaring the errors."""

    layer: HiddenLayer | RadialLayer
    triangle: Triangle
    output_weights: Vector

    @classmethod
    def empty(cls, layer: HiddenLayer | RadialLayer, target_shape: tuple[int, ...] = ()) -> "OnlineNetwork":
        factor = np.zeros((layer.neurons + math.prod(target_shape),) * 2)
        return cls(layer, Triangle(factor, 0, target_shape), np.zeros((*target_shape, layer.neurons)))

    def updated(
        self, x: Matrix, y: Vector, chunk: int = BLOCK_ROWS, weights: Vector | None = None
    ) -> "OnlineNetwork":
        factor = self.triangle.factor.copy(order="F")
        for rows in spans(len(y), chunk):
            block = np.vstack([self.layer.outputs(with_ones(x[rows])), y[rows].T]).T
            if weights is not None:
                block *= np.sqrt(weights[rows, None])
            factor = lapack.dtpqrt(
                0, min(16, len(factor)), factor, block, overwrite_a=True, overwrite_b=True
            )[0]
        triangle = replace(self.triangle, factor=factor, rows=self.triangle.rows + len(y))
        return OnlineNetwork(self.layer, triangle, triangle.solve(self.layer.neurons))

    def predict(self, x: Matrix) -> Prediction:
        blocks = (self.layer.outputs(with_ones(x[rows])) for rows in spans(len(x)))
        return Prediction(np.concatenate([self.output_weights @ block for block in blocks], axis=-1))

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.neurons}

    def learnt(self) -> dict[str, Any]:
        return {"coef": self.output_weights, "n_samples_seen": self.triangle.rows, **self.layer.learnt()}


class OnlineSequentialElm(Readout):
    """Least-squares output weights, updated chunk by chunk (Liang et al. 2006)."""

    neurons: Neurons = 100
    """Hidden neurons."""
    activation: Annotated[str | Part, built_in_or_own([*ACTIVATIONS, "rbf"]), BY_NAME] = "sigmoid"
    """The hidden neurons' function, on weights from U(-1, 1); or rbf, for the paper's radial nodes."""
    chunk: Count = 20
    """Rows in an update. It changes the time taken, and the answer only by rounding."""
    widths: tuple[Positive, Positive] | None = None
    """For rbf: the range of the nodes' widths, as a nested list. The default is [[0.2, 4.2]]."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))

    def memory(self, rows: int, inputs: int) -> Need:
        return Need(FLOAT * self.neurons * (7 * self.neurons + 2 * min(rows, self.chunk)), "Lower neurons.")

    def hidden_layer(self, training: Training) -> HiddenLayer | RadialLayer:
        drawn = training.streams.rng("member", 0).uniform(-1, 1, (self.neurons, training.x.shape[1] + 1))
        if self.activation == "rbf":
            low, high = self.widths or (0.2, 4.2)
            return RadialLayer(drawn[:, :-1], (low + high + (high - low) * drawn[:, -1]) / 2)
        return HiddenLayer(drawn, self.activation)

    def fit(self, training: Training) -> OnlineNetwork:
        empty = OnlineNetwork.empty(self.hidden_layer(training), training.y.shape[1:])
        return empty.updated(training.x, training.y, self.chunk, training.weights)
