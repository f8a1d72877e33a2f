"""The evidence of a random network as a function of its input scales, and its maximum."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.arrays import Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.numerics.hidden import HiddenLayer

# Wide enough for noise-free data, and narrow enough that αI + βHᵀH always factorises.
_LOG_SCALE_BOUNDS, _LOG_ALPHA_BOUNDS, _LOG_BETA_BOUNDS = (-9.0, 4.0), (-6.0, 14.0), (-3.0, 12.0)


def scaled_layer(weights: Matrix, parameters: Vector) -> HiddenLayer:
    return HiddenLayer(weights * np.r_[np.exp(parameters[:-2]), 1.0])


@dataclass(frozen=True)
class ScaleEvidence:
    """The parameters are [s | ln α | ln β]: a log-scale for each input, then the two precisions."""

    weights: Matrix
    columns: Matrix
    y: Vector

    @property
    def prior_mean(self) -> float:
        """Gives stimuli of unit variance on standardised inputs."""
        return -0.5 * np.log(len(self.columns) - 1)

    def start(self) -> Vector:
        return np.r_[np.full(len(self.columns) - 1, self.prior_mean), np.log(len(self.weights) / 10), 1.0]

    def loss_and_gradient(self, parameters: Vector) -> tuple[float, Vector]:
        """The negative log of evidence times prior, up to a constant."""
        layer, (log_alpha, log_beta) = scaled_layer(self.weights, parameters), parameters[-2:]
        alpha, beta = np.exp(log_alpha), np.exp(log_beta)
        outputs = layer.outputs(self.columns)
        size, rows = outputs.shape

        precision = blas.dsyrk(beta, outputs.T, trans=1, lower=1)
        precision[np.diag_indices(size)] += alpha
        factor, failed = lapack.dpotrf(precision, lower=1, overwrite_a=True)
        if failed:
            return np.inf, np.zeros_like(parameters)
        mean = lapack.dpotrs(factor, beta * (outputs @ self.y), lower=1)[0]
        covariance = lapack.dpotri(factor, lower=1)[0]
        covariance += np.tril(covariance, -1).T
        residual = self.y - mean @ outputs
        misfit, shrinkage = beta * (residual @ residual), alpha * (mean @ mean)
        gamma = size - alpha * np.trace(covariance)
        offsets = parameters[:-2] - self.prior_mean
        loss = misfit + shrinkage + 2 * np.log(factor.diagonal()).sum() - size * log_alpha - rows * log_beta

        by_stimulus = covariance @ outputs  # with the next line, the gradient in H, over β
        by_stimulus = blas.dger(-1.0, residual, mean, a=by_stimulus.T, overwrite_a=True).T
        np.square(outputs, out=outputs)
        by_stimulus *= np.subtract(1.0, outputs, out=outputs)
        by_scale = beta * np.sum((by_stimulus @ self.columns.T) * layer.weights, axis=0)[:-1]
        gradient = np.r_[by_scale + offsets, (shrinkage - gamma) / 2, (misfit + gamma - rows) / 2]
        return float(loss + offsets @ offsets) / 2, gradient

    def maximise(self, iterations: int) -> Vector:
        from scipy.optimize import minimize

        scales = len(self.columns) - 1
        low, high = np.array([_LOG_SCALE_BOUNDS] * scales + [_LOG_ALPHA_BOUNDS, _LOG_BETA_BOUNDS]).T
        # The loss curves far more in ln β than in the rest, and L-BFGS does better with that evened out.
        stretch = np.r_[np.ones(scales + 1), max(np.sqrt(len(self.y) / 50), 1.0)]

        def bounded(point: Vector) -> tuple[float, Vector]:
            """Bounds given to L-BFGS-B itself would make its first step the whole gradient, not a unit."""
            excess = point - point.clip(low * stretch, high * stretch)
            loss, gradient = self.loss_and_gradient((point - excess) / stretch)
            return loss + excess @ excess, np.where(excess == 0, gradient / stretch, 2 * excess)

        options = {"maxiter": iterations, "maxfun": 2 * iterations, "ftol": 1e-7}
        found = minimize(bounded, self.start() * stretch, jac=True, method="L-BFGS-B", options=options)
        # The steps are a budget, so running out of them is no failure.
        if not np.isfinite(found.fun) or (found.status == 2 and found.nit == 0):
            warnings.warn("the input scales could not be tuned", ConvergenceWarning, stacklevel=2)
        return (found.x / stretch).clip(low, high)
