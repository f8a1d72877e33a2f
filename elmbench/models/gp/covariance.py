"""The covariance of targets under a kernel, and its factors."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import LinAlgError, blas, lapack

from elmbench.arrays import Matrix
from elmbench.models.gp.kernels.base import Kernel
from elmbench.models.gp.sample import Sample


@dataclass(frozen=True)
class Covariance:
    """Kernel + bias + group_effect · [same group] + noise / weight, in units of the kernel's amplitude."""

    kernel: Kernel
    group_effect: float
    """What a group's rows share, and a new group will not. Without it the kernel learns to spot groups."""
    noise: float
    bias: float = 0.0
    """What all rows share."""

    def factor(self, values: Matrix, sample: Sample) -> Matrix:
        """Return the lower Cholesky factor. It overwrites the upper triangle of the kernel's `values`."""
        if self.bias:
            values += self.bias
        values.flat[:: len(values) + 1] += self.noise / sample.weights
        if sample.groups is not None:
            np.add(values, self.group_effect, out=values, where=sample.groups[:, None] == sample.groups)
        factor, failed = lapack.dpotrf(values.T, lower=1, overwrite_a=True)
        if failed:
            raise LinAlgError("the kernel matrix is not positive definite")
        return factor

    def sure_factor(self, values: Matrix, sample: Sample) -> Matrix:
        """Factorise a copy of `values`. If rounding outweighs the noise, raise the noise."""
        try:
            return self.factor(values.copy(), sample)
        except LinAlgError:
            if self.noise > 1:  # then rounding is not the cause
                raise
            return replace(self, noise=10 * self.noise).sure_factor(values, sample)


def inverse_of_triangle(lower: Matrix) -> Matrix:
    """Invert `lower`, perhaps in place. Going by halves is up to twice as fast as OpenBLAS's own dtrtri."""
    if len(lower) <= 64:
        return lapack.dtrtri(lower, lower=1)[0]
    half = len(lower) // 16 * 8
    first = inverse_of_triangle(lower[:half, :half])
    second = inverse_of_triangle(lower[half:, half:])
    corner = blas.dtrmm(1.0, first, lower[half:, :half], side=1, lower=1)
    lower[half:, :half] = blas.dtrmm(-1.0, second, corner, lower=1, overwrite_b=True)
    lower[:half, :half], lower[half:, half:] = first, second
    return lower
