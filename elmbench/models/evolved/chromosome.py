"""ANHNA's encoding: [thresholds | slopes | biases], a gene of each kind for every possible neuron."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.hidden import HiddenLayer


@dataclass(frozen=True)
class Encoding:
    input_weights: Matrix
    """A row for each possible neuron. The search never changes them."""
    min_neurons: int
    rng: np.random.Generator
    direct_links: bool = False

    def sample(self, count: int) -> Matrix:
        lowest = np.repeat([0.0, 0.0, -1.0], len(self.input_weights))
        return self.rng.uniform(lowest, 1.0, (count, len(lowest)))

    def repair(self, population: Matrix) -> Matrix:
        thresholds, slopes, _ = np.split(population, 3, axis=1)
        thresholds.clip(0.0, 1.0, out=thresholds)
        np.abs(slopes, out=slopes)
        for row in np.flatnonzero((thresholds >= 0.5).sum(axis=1) < self.min_neurons):
            switched_on = self.rng.choice(thresholds.shape[1], self.min_neurons, replace=False)
            thresholds[row, switched_on] = self.rng.uniform(0.5, 1.0, self.min_neurons)
        return population

    def decode(self, chromosome: Vector) -> tuple[Indices, Vector, Vector]:
        """The active neurons, and every neuron's slope and bias."""
        size = len(self.input_weights)
        return (chromosome[:size] >= 0.5).nonzero()[0], chromosome[size : 2 * size], chromosome[2 * size :]

    def layer(self, chromosome: Vector) -> HiddenLayer:
        active, slopes, biases = self.decode(chromosome)
        weights = np.column_stack([slopes[:, None] * self.input_weights, biases])
        return HiddenLayer(weights[active], "tanh", self.direct_links)
