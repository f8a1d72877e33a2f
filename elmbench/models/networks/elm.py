from collections.abc import Sequence
from typing import Self

from elmbench.arrays import Matrix
from elmbench.models.base import Training
from elmbench.models.networks.closed_form import ClosedForm
from elmbench.models.networks.network import Network, SingleNetwork
from elmbench.models.networks.readout import layer_features
from elmbench.numerics.ridge import RidgeProblem


class Elm(ClosedForm, SingleNetwork):
    """One random hidden layer, with minimum-norm least-squares output weights."""

    def fit(self, training: Training) -> Network:
        return Network.solve(self.draw_layer(training), training)

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        features = layer_features(models[0].draw_layer(training), training.x)
        return RidgeProblem(features, [0.0], training.weights).left_out_errors(training.y, training.groups)
