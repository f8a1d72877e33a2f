"""A ridge regression whose penalty is the one of a grid that has the greatest evidence."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Matrix, Vector


@dataclass(frozen=True)
class EvidenceRidge:
    weights: Vector
    noise_variance: float
    root: Matrix
    """The inverse of the penalised Gram matrix is this matrix times its transpose."""

    @classmethod
    def fit(cls, design: Matrix, target: Vector, penalties: Vector) -> Self:
        """It has no intercept, so the caller centres what needs one."""
        strengths, axes = np.linalg.eigh(design.T @ design)
        moments, precisions = target @ design @ axes, np.maximum(strengths, 0) + penalties[:, None]
        total = target @ target
        misfits = np.maximum(total - np.sum(moments**2 / precisions, axis=1), 1e-14 * total + 1e-30)
        best = np.argmin(len(target) * np.log(misfits) + np.log(precisions / penalties[:, None]).sum(axis=1))
        weights = axes @ (moments / precisions[best])
        return cls(weights, float(misfits[best] / len(target)), axes / np.sqrt(precisions[best]))

    def leverage(self, design: Matrix) -> Vector:
        """Return the variance of the fit at each row, in units of the noise variance."""
        return np.sum((design @ self.root) ** 2, axis=1)
