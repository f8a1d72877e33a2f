from collections.abc import Sequence
from typing import Self

import numpy as np

from elmbench.models.networks.network import Network
from elmbench.models.networks.readout import layer_features
from elmbench.models.networks.resistant import ResistantNetwork
from elmbench.models.training import Training
from elmbench.numerics.ridge import RidgeProblem
from elmbench.numerics.robust import scaled_errors


class WeightedElm(ResistantNetwork):
    """A ridge ELM, refitted once with little weight on the rows that it missed by far (Deng et al. 2009)."""

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[Network]:
        layer, networks = models[0].draw_layer(training), []
        features = layer_features(layer, training.x)
        starts = RidgeProblem(features, [1 / model.C for model in models]).solve(training.y)[0]
        for model, weights in zip(models, starts, strict=True):
            if (errors := scaled_errors(training.y, features.combined(weights))) is not None:
                row_weights = np.where(errors > 3, 1e-4, np.minimum((3 - errors) / 0.5, 1))
                weights = model.refit(features, training.y, row_weights)
            networks.append(Network(layer, weights))
        return networks
