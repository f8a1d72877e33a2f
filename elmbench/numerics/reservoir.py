"""A reservoir: a sparse random recurrent layer, whose state is a fading memory of its inputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from elmbench.arrays import Matrix, Vector

_SQUARINGS = 20


def spectral_radius(matrix: Matrix) -> float:
    """Return the largest absolute eigenvalue to five digits, in half the time that all of them would take.

    By Gelfand's formula, it is the k-th root of the norm of a high power k. The matrix must have a cycle.
    """
    radius = 1.0
    for done in range(_SQUARINGS):
        norm = float(np.linalg.norm(matrix))
        radius *= norm ** (0.5**done)
        matrix = matrix / norm
        matrix = matrix @ matrix
    return radius


@dataclass(frozen=True)
class Reservoir:
    """Each row u moves the state s to (1 − a)s + a tanh(Ws + W_in u + b), where a is the leak rate."""

    input_weights: Matrix
    """A row for each neuron: W_in, and then b."""
    sources: NDArray[np.uint32]
    """A row for each neuron: the neurons that feed it. Unsigned, they are quicker to look up."""
    weights: Matrix
    """The entries of W at those places."""
    leak_rate: float

    @classmethod
    def draw(
        cls, input_weights: Matrix, links: int, radius: float, leak_rate: float, rng: np.random.Generator
    ) -> "Reservoir":
        """Feed each neuron from `links` random ones, by normal weights scaled to this spectral radius."""
        neurons = len(input_weights)
        sources = rng.random((neurons, neurons)).argsort(axis=1)[:, :links].astype(np.uint32)
        drawn = cls(input_weights, sources, rng.standard_normal(sources.shape), leak_rate)
        scale = radius / spectral_radius(drawn.matrix())
        return cls(input_weights, sources, scale * drawn.weights, leak_rate)

    def matrix(self) -> Matrix:
        """Return W, with its zeros."""
        dense = np.zeros((len(self.sources),) * 2)
        np.put_along_axis(dense, self.sources, self.weights, axis=1)
        return dense

    def states(self, x: Matrix, start: Vector) -> Matrix:
        """Return the state after each row of `x`, going on from the state `start`."""
        from elmbench.numerics.compiled import run_reservoir  # planning should not wait for Numba

        states = x @ self.input_weights[:, :-1].T
        states += self.input_weights[:, -1]
        run_reservoir(states, start.copy(), self.sources, self.weights, self.leak_rate)
        return states
