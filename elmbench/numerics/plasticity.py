"""Triesch's rule, which draws a logistic neuron's outputs towards an exponential distribution."""

import math

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.jit import compiled


@compiled("contract")
def adapt(
    x: Matrix, order: Indices, weights: Matrix, slopes: Vector, biases: Vector, mean: float, rate: float
) -> None:
    """One step for each row of `order`, in place. `weights` has a column for each neuron."""
    stimuli = np.empty(len(slopes))
    for row in order:
        stimuli[:] = 0.0
        for i in range(x.shape[1]):
            for j in range(len(slopes)):
                stimuli[j] += x[row, i] * weights[i, j]
        for j in range(len(slopes)):
            output = 1 / (1 + math.exp(-slopes[j] * stimuli[j] - biases[j]))
            step = rate * (1 - (2 + 1 / mean) * output + output**2 / mean)
            slopes[j] += rate / slopes[j] + stimuli[j] * step
            biases[j] += step
