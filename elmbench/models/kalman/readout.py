"""The ridge on random neurons that corrects the filters' forecasts, across all series and horizons."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.kalman.features import CONTEXT
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction

_BATCH = 4096  # rows whose neurons are held at a time, in prediction
_ROUNDS, _SMALL_ERROR = 3, 0.2
_BIAS = 0.5


@dataclass(frozen=True)
class GatedLayer:
    """Each neuron is a random sum of the departures, times a gate that a random tanh opens or reverses."""

    sums: Matrix
    gates: Matrix
    biases: Vector

    @classmethod
    def draw(cls, features: int, neurons: int, rng: np.random.Generator) -> "GatedLayer":
        sums = rng.standard_normal((features - CONTEXT + 1, neurons), np.float32) / max(neurons, 1) ** 0.5
        gates = rng.standard_normal((features + 1, neurons), np.float32) / 2
        return cls(sums, gates[:-1], gates[-1])

    def outputs(self, x: Matrix) -> np.ndarray:
        """Return the departures and a bias, and then the neurons' outputs."""
        x = x.astype(np.float32, copy=False)
        direct = len(self.sums)
        found = np.empty((len(x), direct + len(self.biases)), np.float32)
        found[:, : direct - 1], found[:, direct - 1] = x[:, :-CONTEXT], _BIAS
        gates = np.c_[np.tanh(x[:, :-CONTEXT]) / 2, x[:, -CONTEXT:]] @ self.gates + self.biases
        np.multiply(found[:, :direct] @ self.sums, np.tanh(gates, out=gates), out=found[:, direct:])
        return found


@dataclass(frozen=True)
class FittedReadout(Fitted):
    layer: GatedLayer
    weights: np.ndarray

    def predict(self, x: Matrix) -> Prediction:
        batches = (x[start : start + _BATCH] for start in range(0, len(x), _BATCH))
        return Prediction(
            np.concatenate([np.zeros(0), *(self.layer.outputs(one) @ self.weights for one in batches)])
        )


class Readout(Model):
    """Predicts the filters' error, in units of their spread, from the rows of `features`.

    Reweighting makes the ridge fit the absolute error, and so a median.
    """

    neurons: int
    penalty: float

    def fit(self, training: Training) -> FittedReadout:
        layer = GatedLayer.draw(training.x.shape[1], self.neurons, training.streams.rng("readout"))
        outputs, y = layer.outputs(training.x), training.y.astype(np.float32)
        errors, ridge = y, self.penalty * np.eye(outputs.shape[1])
        for _ in range(_ROUNDS):
            roots = np.maximum(np.abs(errors), _SMALL_ERROR) ** -0.5
            weighted = outputs * roots[:, None]
            weights = np.linalg.solve(weighted.T @ weighted + ridge, (roots * y) @ weighted).astype(
                np.float32
            )
            errors = y - outputs @ weights
        return FittedReadout(layer, weights)
