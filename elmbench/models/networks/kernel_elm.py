from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm, Cost, GridOverC
from elmbench.models.options import Positive
from elmbench.models.sharing import RowCache
from elmbench.models.training import Training
from elmbench.numerics.hidden import spans
from elmbench.numerics.left_out import errors_by_kernel
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.radial import gaussians
from elmbench.numerics.shifted import Eigen, factorise

_LARGEST_CONDITION = 1e15  # C · rows bounds the condition number; beyond this, no digit is sure
_FEWER_ROWS = "Train on fewer rows with subsample, or use ridge-elm, whose memory does not grow with them."


def _expand(coefficients: Matrix, centres: Matrix, gamma: float, x: Matrix) -> Matrix:
    blocks = (gaussians(centres, x[rows], gamma) for rows in spans(len(x), 256))
    return np.concatenate([coefficients @ block for block in blocks], axis=-1)


@dataclass(frozen=True)
class KernelExpansion(Fitted):
    centres: Matrix
    gamma: float
    coefficients: Vector

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.expand(x))

    def expand(self, x: Matrix) -> Vector:
        return _expand(self.coefficients, self.centres, self.gamma, x)

    def learnt(self) -> dict[str, Any]:
        return {"dual_coef": self.coefficients, "centres": self.centres, "gamma": self.gamma}


@dataclass(frozen=True)
class _CachedExpansion(KernelExpansion):
    """One of a grid over C, all of which use one kernel of the new rows."""

    cache: RowCache
    position: int

    def expand(self, x: Matrix) -> Vector:
        return self.cache(x)[self.position]


class KernelElm(GridOverC, ClosedForm):
    """Ridge regression with the kernel exp(-gamma ‖u - v‖²) for a hidden layer (Huang et al. 2012)."""

    C: Cost = 1.0
    """The inverse of the ridge penalty."""
    gamma: Positive | None = None
    """The kernel's inverse squared width. The default is relative_gamma over the number of inputs."""
    relative_gamma: Positive = 1.0
    """gamma times the number of inputs, so that one grid suits data sets of any width."""

    @model_validator(mode="after")
    def _one_gamma(self) -> Self:
        if self.gamma is not None and self.relative_gamma != 1:
            raise ValueError("give gamma or relative_gamma, not both")
        return self

    def memory(self, rows: int, inputs: int) -> Need:
        """The kernel, and the copy that a grid over C makes."""
        return Need(FLOAT * 2 * rows**2, _FEWER_ROWS)

    def left_out_memory(self, rows: int, inputs: int) -> Need:
        return Need(FLOAT * 3 * rows**2, _FEWER_ROWS)

    def _gamma(self, x: Matrix) -> float:
        return self.gamma or self.relative_gamma / x.shape[1]

    @classmethod
    def _system(cls, models: Sequence[Self], training: Training) -> tuple[Matrix, Vector, Vector]:
        """The kernel with its rows and columns weighted, the roots of those weights, and the penalties."""
        roots = np.ones(len(training.y)) if training.weights is None else np.sqrt(training.weights)
        costs, limit = np.array([model.C for model in models]), _LARGEST_CONDITION / (roots @ roots)
        if costs.max() > limit:
            raise ValueError(
                f"C = {costs.max():g} is lost in rounding on this many rows: keep it under {limit:.1e}"
            )
        kernel = gaussians(training.x, training.x, models[0]._gamma(training.x)).T
        if training.weights is not None:
            kernel *= roots
            kernel *= roots[:, None]
        return kernel, roots, 1 / costs

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[KernelExpansion]:
        kernel, roots, penalties = cls._system(models, training)
        coefficients = factorise(kernel, penalties).solve(roots * training.y.T, penalties) * roots
        centres = training.x.copy()
        return [KernelExpansion(centres, models[0]._gamma(centres), own) for own in coefficients]

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        kernel, roots, penalties = cls._system(models, training)
        return (
            errors_by_kernel(Eigen.of(kernel), roots * training.y.T, penalties, training.folds.groups) / roots
        )

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> dict[Self, KernelExpansion]:
        fits = cls.fit_each(models, training)
        coefficients = np.array([fit.coefficients for fit in fits])
        # The training residuals are the coefficients over C, so those rows need no second kernel.
        residuals = (coefficients.T / [model.C for model in models]).T
        residuals /= 1 if training.weights is None else training.weights
        expand = partial(_expand, coefficients, training.x, fits[0].gamma)
        cache = RowCache(expand, training.x, training.y.T - residuals)
        return {
            model: _CachedExpansion(fit.centres, fit.gamma, fit.coefficients, cache, position)
            for position, (model, fit) in enumerate(zip(models, fits, strict=True))
        }
