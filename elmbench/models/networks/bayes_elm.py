from dataclasses import replace

import numpy as np

from elmbench.models.base import Fitted
from elmbench.models.networks.bayesian_network import BayesianNetwork
from elmbench.models.networks.network import Network, SingleNetwork
from elmbench.models.one_vs_rest import OneVsRest
from elmbench.models.training import Training
from elmbench.numerics.evidence import NULL_SPACE_CUT, maximise_evidence
from elmbench.numerics.hidden import columns_of
from elmbench.numerics.least_squares import Spectrum, Triangle


class BayesElm(OneVsRest, SingleNetwork):
    """One network whose output weights, and intervals, come from the evidence procedure."""

    def fit(self, training: Training) -> Fitted:
        layer = self.draw_layer(training)
        roots = np.ones(len(training.y)) if training.weights is None else np.sqrt(training.weights)
        blocks = ((rows, block * roots[rows]) for rows, block in layer.blocks(columns_of(training.x)))
        spectrum = Triangle.of(blocks, (training.y.T * roots).T).spectrum(layer.width(), NULL_SPACE_CUT)
        if training.y.ndim == 1:
            return BayesianNetwork(layer, maximise_evidence(spectrum))
        # The columns share α and σ², as one problem would in which each singular value comes once a class.
        values = np.tile(spectrum.singular_values, len(spectrum.projections))
        joint = Spectrum(
            values,
            np.empty((len(values), 0)),
            spectrum.projections.ravel(),
            spectrum.unexplained,
            training.y.size,
        )
        found = maximise_evidence(joint)
        shrunk = spectrum.singular_values + found.alpha * found.noise_variance / spectrum.singular_values
        return Network(layer, replace(spectrum, singular_values=shrunk).minimum_norm())
