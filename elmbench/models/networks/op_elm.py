from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.folds import judging_folds
from elmbench.models.memory import Need
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.one_vs_rest import OneVsRest
from elmbench.models.options import Activation, Neurons
from elmbench.models.out_of_fold import refits
from elmbench.models.training import Training
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import HiddenLayer, spans, with_ones
from elmbench.numerics.least_angle import (
    errors_of_prefixes,
    prefix_weights,
    press_of_prefixes,
    rank_features,
    reordered,
)
from elmbench.numerics.least_squares import Triangle
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.radial import RadialLayer
from elmbench.numerics.ridge import Features

_DISTANCE_ROWS = 2000


def _usual_distances(x: Matrix, rng: np.random.Generator) -> tuple[float, float]:
    """The 20th and 60th percentiles of the distances between rows that differ."""
    from scipy.spatial.distance import pdist

    if len(x) > _DISTANCE_ROWS:
        x = x[rng.choice(len(x), _DISTANCE_ROWS, replace=False)]
    squares = pdist(x, "sqeuclidean")
    if not (positive := np.count_nonzero(squares)):
        return 1.0, 1.0
    low, high = (len(squares) - positive + int(share * positive) for share in (0.2, 0.6))
    squares.partition(high)
    squares[: high + 1].partition(low)
    return np.sqrt(squares[low]), np.sqrt(squares[low : high + 1].max())


@dataclass(frozen=True)
class MixedLayer:
    """Its outputs are a constant, some of the inputs, the additive neurons and the radial ones."""

    inputs: Indices
    additive: HiddenLayer
    radial: RadialLayer

    def outputs(self, x: Matrix) -> Matrix:
        columns = with_ones(x)
        layers = [layer.outputs(columns) for layer in (self.additive, self.radial) if layer.neurons]
        return np.vstack([columns[-1], columns[self.inputs], *layers])

    def pruned(self, kept: Indices) -> "MixedLayer":
        """To these outputs, in ascending order."""
        starts = np.cumsum([1, len(self.inputs), self.additive.neurons])
        parts = np.split(kept, kept.searchsorted(starts))[1:]
        inputs, additive, radial = (part - start for part, start in zip(parts, starts, strict=True))
        return MixedLayer(
            self.inputs[inputs],
            HiddenLayer(self.additive.weights[additive], self.additive.activation),
            RadialLayer(self.radial.centres[radial], self.radial.spreads[radial]),
        )


@dataclass(frozen=True)
class PrunedNetwork(Fitted):
    layer: MixedLayer
    output_weights: Vector

    def predict(self, x: Matrix) -> Prediction:
        blocks = (self.layer.outputs(x[rows]) for rows in spans(len(x)))
        return Prediction(np.concatenate([self.output_weights @ block for block in blocks], axis=-1))

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.additive.neurons + self.layer.radial.neurons}

    def learnt(self) -> dict[str, Any]:
        output = {"coef": self.output_weights[..., 1:], "intercept": self.output_weights[..., 0]}
        return output | {
            "inputs": self.layer.inputs,
            **self.layer.additive.learnt(),
            **self.layer.radial.learnt(),
        }


def _weighted(layer: MixedLayer, training: Training) -> tuple[Features, Vector]:
    roots = np.ones(len(training.y)) if training.weights is None else np.sqrt(training.weights)
    features = Features(lambda rows: layer.outputs(training.x[rows]) * roots[rows], len(roots))
    return features, (training.y.T * roots).T


def _ranked(layer: MixedLayer, training: Training) -> tuple[Indices, Triangle]:
    triangle = Triangle.of(*_weighted(layer, training))
    order = rank_features(triangle)
    return order, reordered(triangle, order)


def _forward_errors(layer: MixedLayer, training: Training) -> Vector:
    """Return the error on later rows of the first 1, 2, … features, as far as every fold can fit them."""
    errors = []
    later_half = judging_folds(training, enough=len(training.y) // 2)
    for (order, ranked), held in refits(partial(_ranked, layer), training, later_half):
        features, y = _weighted(layer, training.subset(held))
        errors.append(errors_of_prefixes(np.hstack([block for _, block in features])[order], y, ranked))
    size = min(map(len, errors), default=1)
    return sum((own[:size] for own in errors), np.zeros(size))


class OptimallyPrunedElm(OneVsRest):
    """Inputs and neurons ranked by least-angle regression, and cut by leave-one-out (Miche et al. 2010)."""

    neurons: Neurons = 100
    """Candidates beside the inputs: half additive, half Gaussian. At most rows - inputs - 2 are drawn."""
    activation: Activation = "tanh"
    """The additive neurons' function."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))
        _usual_distances(np.eye(2), np.random.default_rng(0))

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, min(self.neurons, rows) + inputs)

    def candidates(self, training: Training) -> MixedLayer:
        (rows, inputs), rng = training.x.shape, training.streams.rng("member", 0)
        count = max(min(self.neurons, rows - inputs - 2), 0)
        additive = HiddenLayer(rng.uniform(-5, 5, (count - count // 2, inputs + 1)), self.activation)
        centres = training.x[rng.choice(rows, count // 2, replace=False)]
        widths = rng.uniform(*_usual_distances(training.x, rng), len(centres))
        return MixedLayer(np.arange(inputs), additive, RadialLayer(centres, inputs * widths**2))

    def fit(self, training: Training) -> PrunedNetwork:
        layer = self.candidates(training)
        order, ranked = _ranked(layer, training)
        if training.folds.ordered:
            errors = _forward_errors(layer, training)[: len(order)]
        else:
            errors = press_of_prefixes(*_weighted(layer, training), order, ranked)
        size = 1 + int(errors.argmin())
        ascending = order[:size].argsort()
        return PrunedNetwork(layer.pruned(order[ascending]), prefix_weights(ranked, size)[..., ascending])
