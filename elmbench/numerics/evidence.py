"""Bayesian linear regression by the evidence procedure. Equation numbers are Martínez-Martínez et al.'s."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.numerics.least_squares import Spectrum
from elmbench.numerics.prediction import Prediction

# Members that interpolate differ on the training rows by rounding alone, which must not be fitted.
NULL_SPACE_CUT = 1e-10
_NOISE_FLOOR = 1e-12  # as a share of the target's mean square
_MAX_ALPHA = 1e30  # reached when the features explain nothing and the weights shrink to zero
_TOLERANCE, _MAX_STEPS = 1e-12, 1000
_UNSETTLED = 1e-6  # a last step that moves the fit by this share of the target's size


@dataclass(frozen=True)
class Posterior:
    """Gaussian over the weights: diagonal along `directions`, and still the prior across them."""

    mean: Vector
    directions: Matrix
    variances: Vector
    alpha: float
    noise_variance: float
    steps: int = 0

    def learnt(self) -> dict[str, Any]:
        return {
            "coef": self.mean,
            "alpha": self.alpha,
            "noise_variance": self.noise_variance,
            "n_iter": self.steps,
        }

    def shifted(self, prior_mean: Vector) -> "Posterior":
        return replace(self, mean=self.mean + prior_mean)

    def predict(self, features: Matrix) -> Prediction:
        """Mean and standard deviation of a new observation (eq. 13), from feature-major rows."""
        along = self.directions @ features
        variance = np.full(features.shape[1:], self.noise_variance)
        if len(self.directions) < len(self.mean):
            variance += np.sum((features - self.directions.T @ along) ** 2, axis=0) / self.alpha
        variance += self.variances @ np.square(along, out=along)
        return Prediction(self.mean @ features, np.sqrt(variance))


def maximise_evidence(
    spectrum: Spectrum, fixed_alpha: float | None = None, fixed_noise: float | None = None
) -> Posterior:
    """The posterior under a zero-mean prior, with α and σ² re-estimated unless they are fixed."""
    values, projections = spectrum.singular_values, spectrum.projections
    squares, moments = values**2, values * projections
    mean_square = (float(projections @ projections) + spectrum.unexplained) / spectrum.rows or 1.0
    alpha = fixed_alpha or min((squares.sum() / spectrum.rows or 1.0) / mean_square, 1.0)
    noise = fixed_noise or mean_square
    previous_norm, weights, steps = np.inf, np.zeros_like(values), 0
    while steps < _MAX_STEPS:
        steps += 1
        shrunk = squares + alpha * noise
        weights = moments / shrunk  # eq. 8 and 9
        norm = float(np.sqrt(weights @ weights))
        if abs(norm - previous_norm) <= _TOLERANCE * norm:
            break
        previous_norm = norm
        gamma = float(np.sum(squares / shrunk))  # eq. 10
        misfit = projections - values * weights
        if fixed_alpha is None:
            alpha = gamma / norm**2 if gamma < _MAX_ALPHA * norm**2 else _MAX_ALPHA  # eq. 11
        if fixed_noise is None:
            estimate = (misfit @ misfit + spectrum.unexplained) / max(spectrum.rows - gamma, 1e-8)  # eq. 12
            noise = max(float(estimate), _NOISE_FLOOR * mean_square)
    shrunk = squares + alpha * noise
    if np.linalg.norm(values * (moments / shrunk - weights)) > _UNSETTLED * np.sqrt(
        mean_square * spectrum.rows
    ):
        warnings.warn(
            f"the evidence procedure had not settled after {steps} steps", ConvergenceWarning, stacklevel=2
        )
    mean = (moments / shrunk) @ spectrum.directions
    return Posterior(mean, spectrum.directions, noise / shrunk, float(alpha), float(noise), steps)
