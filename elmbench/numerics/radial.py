"""Gaussians of the distance to a centre: a kernel, and a layer of radial neurons."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector

_LEAST_EXPONENT = -150.0  # e⁻¹⁵⁰ is zero to any sum, and its products stay clear of the slow subnormals


def squared_distances(centres: Matrix, x: Matrix) -> Matrix:
    """A row for each centre."""
    origin = centres.mean(axis=0)  # far from it, the three terms would cancel
    centres, x = centres - origin, x - origin
    squares = (-2 * centres) @ x.T
    squares += np.einsum("ij,ij->i", centres, centres)[:, None]
    squares += np.einsum("ij,ij->i", x, x)
    return squares.clip(0, out=squares)


def gaussians(centres: Matrix, x: Matrix, gamma: float | Vector) -> Matrix:
    """exp(−γ‖x − centre‖²), a row for each centre, which may have its own γ."""
    exponents = squared_distances(centres, x)
    exponents *= -np.reshape(gamma, (-1, 1))
    return np.exp(exponents.clip(_LEAST_EXPONENT, out=exponents), out=exponents)


@dataclass(frozen=True)
class RadialLayer:
    """Each neuron gives exp(−‖x − centre‖² / spread)."""

    centres: Matrix
    spreads: Vector

    @property
    def neurons(self) -> int:
        return len(self.centres)

    def outputs(self, columns: Matrix) -> Matrix:
        """For inputs laid out by `with_ones`."""
        if not self.neurons:
            return np.empty((0, columns.shape[1]))
        return gaussians(self.centres, columns[:-1].T, 1 / self.spreads)

    def learnt(self) -> dict[str, Matrix]:
        return {"centres": self.centres, "spreads": self.spreads}
