from elmbench.models.base import Training
from elmbench.models.networks.bayesian_network import BayesianNetwork
from elmbench.models.networks.network import SingleNetwork
from elmbench.numerics.evidence import NULL_SPACE_CUT, maximise_evidence
from elmbench.numerics.hidden import columns_of
from elmbench.numerics.least_squares import Triangle


class BayesElm(SingleNetwork):
    """One network whose output weights, and intervals, come from the evidence procedure."""

    def fit(self, training: Training) -> BayesianNetwork:
        layer = self.draw_layer(training)
        triangle = Triangle.of(layer.blocks(columns_of(training.x)), training.y)
        return BayesianNetwork(layer, maximise_evidence(triangle.spectrum(layer.width(), NULL_SPACE_CUT)))
