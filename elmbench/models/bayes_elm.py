from elmbench.models.base import Training
from elmbench.models.bayesian_network import BayesianNetwork
from elmbench.models.evidence import NULL_SPACE_CUT, maximise_evidence
from elmbench.models.hidden import with_ones
from elmbench.models.least_squares import Triangle
from elmbench.models.network import SingleNetwork


class BayesElm(SingleNetwork):
    """One network whose output weights, and intervals, come from the evidence procedure."""

    def fit(self, training: Training) -> BayesianNetwork:
        layer = self.draw_layer(training)
        triangle = Triangle.of(layer.blocks(with_ones(training.x)), training.y)
        return BayesianNetwork(layer, maximise_evidence(triangle.spectrum(layer.width(), NULL_SPACE_CUT)))
