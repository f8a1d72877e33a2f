"""A hidden layer that owes nothing to the target, under a ridge or least-squares readout."""

from collections.abc import Sequence
from typing import Self

from elmbench.arrays import Matrix
from elmbench.models.base import Training
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm, Cost, GridOverC
from elmbench.models.networks.network import Network, SingleNetwork
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer, with_ones
from elmbench.numerics.radial import RadialLayer
from elmbench.numerics.ridge import Features, RidgeProblem


def layer_features(layer: HiddenLayer | RadialLayer | CompoundLayer, x: Matrix) -> Features:
    return Features(lambda rows: layer.outputs(with_ones(x[rows])), len(x))


def ridge_memory(rows: int, width: int) -> Need:
    """The factorisation, with its workspace, and a block of the layer's outputs."""
    side = min(rows, width)
    return Need(FLOAT * (5 * side**2 + 3 * width * min(rows, max(side, 2048))), "Lower neurons.")


class RidgeReadout(GridOverC, ClosedForm, SingleNetwork):
    C: Cost | None = None
    """The inverse of a ridge penalty on the output weights. Without it, they are least squares."""

    def hidden_layer(self, training: Training) -> HiddenLayer:
        return self.draw_layer(training)

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + inputs)

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[Network]:
        layer, weights = models[0].hidden_layer(training), {}
        if costs := [model.C for model in models if model.C]:
            problem = RidgeProblem(
                layer_features(layer, training.x), [1 / C for C in costs], training.weights
            )
            weights = dict(zip(costs, problem.solve(training.y)[0], strict=True))
        return [
            Network(layer, weights[model.C]) if model.C else Network.solve(layer, training)
            for model in models
        ]

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        features = layer_features(models[0].hidden_layer(training), training.x)
        penalties = [1 / model.C if model.C else 0.0 for model in models]
        return RidgeProblem(features, penalties, training.weights).left_out_errors(
            training.y, training.groups
        )
