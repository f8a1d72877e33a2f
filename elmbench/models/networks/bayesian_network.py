"""A hidden layer with a Gaussian posterior over its output weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.numerics.evidence import Posterior, maximise_evidence
from elmbench.numerics.hidden import Blocks, Columns, HiddenLayer, columns_of
from elmbench.numerics.least_squares import Spectrum, normal_equations
from elmbench.numerics.prediction import Prediction


@dataclass(frozen=True)
class BayesianNetwork(Fitted):
    layer: HiddenLayer
    posterior: Posterior

    def predict_mean(self, x: Matrix) -> Vector:
        return self.layer.predict(self.posterior.mean, columns_of(x))

    def predict(self, x: Matrix) -> Prediction:
        mean, std = np.empty((2, len(x)))
        for rows, block in self.layer.blocks(columns_of(x)):
            part = self.posterior.predict(block)
            mean[rows], std[rows] = part.mean, part.std
        return Prediction(mean, std)

    def details(self) -> dict[str, Any]:
        return {"active_neurons": self.layer.neurons}

    def learnt(self) -> dict[str, Any]:
        return self.layer.learnt() | self.posterior.learnt()


@dataclass(frozen=True)
class WeightedFit:
    network: BayesianNetwork
    left_out: Prediction
    """For each training row, by the fit to the others, at the same α and σ²."""
    degrees_of_freedom: float


def fit_weighted(layer: HiddenLayer, columns: Columns, y: Vector, row_weights: Vector) -> WeightedFit:
    """The evidence procedure, where a row of weight w has the noise variance σ² / w."""
    blocks = Blocks(layer, columns)
    gram, moments = normal_equations(blocks, y, layer.width(), row_weights)
    posterior = maximise_evidence(Spectrum.of_gram(gram, moments, float(row_weights @ y**2), len(y)))

    fitted, uncertainty = np.empty((2, len(y)))
    for rows, block in blocks:
        fitted[rows] = posterior.mean @ block
        uncertainty[rows] = posterior.variances @ (posterior.directions @ block) ** 2
    leverage = row_weights * uncertainty / posterior.noise_variance
    slack = np.maximum(1 - leverage, 1e-12)
    left_out = Prediction(y - (y - fitted) / slack, np.sqrt(posterior.noise_variance + uncertainty / slack))
    return WeightedFit(BayesianNetwork(layer, posterior), left_out, float(leverage.sum()))
