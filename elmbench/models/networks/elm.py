from elmbench.models.networks.network import Network, SingleNetwork
from elmbench.models.networks.readout import Readout
from elmbench.models.training import Training
from elmbench.numerics.hidden import HiddenLayer


class Elm(Readout, SingleNetwork):
    """One random hidden layer, with minimum-norm least-squares output weights."""

    def fit(self, training: Training) -> Network:
        return Network.solve(self.draw_layer(training), training)

    def hidden_layer(self, training: Training) -> HiddenLayer:
        return self.draw_layer(training)
