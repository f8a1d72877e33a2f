from elmbench.models.base import Training
from elmbench.models.networks.network import Network, SingleNetwork


class Elm(SingleNetwork):
    """One random hidden layer, with minimum-norm least-squares output weights."""

    def fit(self, training: Training) -> Network:
        return Network.solve(self.draw_layer(training), training)
