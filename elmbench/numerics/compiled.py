"""The inner loops, compiled by Numba, all in float64."""

import math

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.jit import compiled, use_widest_vectors

_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10


@compiled("contract")
def tanh_in_place(values: Vector) -> None:
    """tanh to a few units in the last place. NumPy's own is ten times slower without AVX-512.

    With 2x = k ln 2 + r, exp(r) is the [6/6] Padé fraction (even + odd) / (even - odd), and
    tanh x = (exp(2x) - 1) / (exp(2x) + 1) then takes a single division.
    """
    use_widest_vectors()
    for i in range(values.size):
        doubled = 2.0 * values[i]
        doubled = 40.0 if doubled > 40.0 else doubled
        doubled = -40.0 if doubled < -40.0 else doubled
        shifted = doubled * (1 / math.log(2)) + _ROUNDER
        k = shifted - _ROUNDER
        r = doubled - k * _LN2_HIGH - k * _LN2_LOW
        power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
        square = r * r
        even = 1.0 + square * (5 / 44 + square * (1 / 792 + square * (1 / 665280)))
        odd = r * (1 / 2 + square * (1 / 66 + square * (1 / 15840)))
        below, above = power - 1.0, power + 1.0
        values[i] = (below * even + above * odd) / (above * even + below * odd)


@compiled("contract")
def fill_active_layer(stimuli: Matrix, active: Indices, slopes: Vector, biases: Vector, out: Matrix) -> None:
    """Row k of `out` becomes tanh(slope · stimulus + bias) of the k-th active neuron."""
    for k, neuron in enumerate(active):
        slope, bias, source, row = slopes[neuron], biases[neuron], stimuli[neuron], out[k]
        for i in range(row.size):
            row[i] = slope * source[i] + bias
        tanh_in_place(row)


@compiled("contract", "reassoc")
def _dot(left: Vector, right: Vector, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += left[i] * right[i]
    return total


@compiled("contract", "reassoc")
def _lower_gram(layer: Matrix, rows: int) -> Matrix:
    """Products of the neurons over the first rows, three by three, which beats BLAS at these sizes."""
    last = len(layer) - 1
    gram = np.empty((last + 3, last + 3))
    for i in range(0, last + 1, 3):
        a0, a1, a2 = layer[i], layer[min(i + 1, last)], layer[min(i + 2, last)]
        for j in range(0, i + 1, 3):
            b0, b1, b2 = layer[j], layer[min(j + 1, last)], layer[min(j + 2, last)]
            s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = 0.0
            for n in range(rows):
                s00 += a0[n] * b0[n]
                s01 += a0[n] * b1[n]
                s02 += a0[n] * b2[n]
                s10 += a1[n] * b0[n]
                s11 += a1[n] * b1[n]
                s12 += a1[n] * b2[n]
                s20 += a2[n] * b0[n]
                s21 += a2[n] * b1[n]
                s22 += a2[n] * b2[n]
            gram[i, j], gram[i, j + 1], gram[i, j + 2] = s00, s01, s02
            gram[i + 1, j], gram[i + 1, j + 1], gram[i + 1, j + 2] = s10, s11, s12
            gram[i + 2, j], gram[i + 2, j + 1], gram[i + 2, j + 2] = s20, s21, s22
    return gram


@compiled("contract")
def _cholesky_in_place(gram: Matrix, size: int) -> bool:
    """Overwrite the upper triangle with the factor, from the lower; False if that is not positive."""
    column = np.empty(size)
    for j in range(size):
        for i in range(j, size):
            column[i] = gram[i, j]
        rest = column[j:]
        for k in range(j):
            factor, row = gram[k, j], gram[k, j:size]
            for i in range(rest.size):
                rest[i] -= factor * row[i]
        if not rest[0] > 0.0:
            return False
        scale = 1.0 / math.sqrt(rest[0])
        for i in range(j, size):
            gram[j, i] = column[i] * scale
    return True


@compiled("contract")
def _solve_normal(factor: Matrix, layer: Matrix, target: Vector) -> Vector:
    size = len(layer)
    solution = np.empty(size)
    for i in range(size):
        solution[i] = _dot(layer[i], target, target.size)
    for i in range(size):
        solution[i] /= factor[i, i]
        solved, rest, row = solution[i], solution[i + 1 :], factor[i, i + 1 : size]
        for j in range(rest.size):
            rest[j] -= solved * row[j]
    for i in range(size - 1, -1, -1):
        known = _dot(factor[i, i + 1 : size], solution[i + 1 :], size - i - 1)
        solution[i] = (solution[i] - known) / factor[i, i]
    return solution


@compiled("contract")
def residuals(layer: Matrix, weights: Vector, target: Vector, start: int) -> Vector:
    """Target minus prediction on the rows from `start` on."""
    remainder = target.copy()
    for k in range(len(layer)):
        weight, row = weights[k], layer[k, start:]
        for i in range(remainder.size):
            remainder[i] -= weight * row[i]
    return remainder


@compiled("contract")
def refined_least_squares(layer: Matrix, target: Vector) -> tuple[Vector, bool]:
    """Cholesky with iterative refinement on the first len(target) rows, and whether to trust the result.

    The size of a refinement step measures the error of the solution before it.
    """
    size = len(layer)
    factor = _lower_gram(layer, target.size)
    if size > target.size or not _cholesky_in_place(factor, size):
        return np.zeros(size), False
    weights = _solve_normal(factor, layer, target)
    for _ in range(4):
        step = _solve_normal(factor, layer, residuals(layer, weights, target, 0))
        weights += step
        change = math.sqrt(_dot(step, step, size) / _dot(weights, weights, size))
        if change < 1e-5:
            return weights, True
        if not change < 3e-2:
            break
    return weights, False


@compiled("contract")
def run_reservoir(rows: Matrix, state: Vector, sources: Indices, weights: Matrix, leak_rate: float) -> None:
    """Overwrite each of `rows`, which holds a step's input to the neurons, with their state after it."""
    for step in range(len(rows)):
        row = rows[step]
        for neuron in range(row.size):
            total = row[neuron]
            for link in range(sources.shape[1]):
                total += weights[neuron, link] * state[sources[neuron, link]]
            row[neuron] = total
        tanh_in_place(row)
        for neuron in range(row.size):
            row[neuron] = state[neuron] = (1 - leak_rate) * state[neuron] + leak_rate * row[neuron]
