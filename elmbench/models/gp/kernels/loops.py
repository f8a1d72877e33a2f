"""The kernels' passes over pairs of rows, compiled by Numba.

Of a symmetric matrix only the upper triangle is touched, which LAPACK sees as the transpose's lower one.
"""

import math

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.kernels.base import FARTHEST
from elmbench.numerics.jit import compiled

_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits


@compiled("contract")
def decay(distance: float) -> float:
    """Return exp(-distance) to 13 digits. It has no call or branch, so the loops around it are vectorised."""
    power = -distance if distance < FARTHEST else -FARTHEST
    shifted = power * (1 / math.log(2)) + _ROUNDER
    r = power - (shifted - _ROUNDER) * math.log(2)
    two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    square = r * r
    even = 1.0 + square * (1 / 9 + square * (1 / 1008))  # of the [5/5] Padé fraction for exp(r)
    odd = r * (1 / 2 + square * (1 / 72 + square * (1 / 30240)))
    return two_to_k * (even + odd) / (even - odd)


@compiled("contract")
def euclidean_values(
    products: Matrix, left: Vector, right: Vector, rough: float, rate: float, smooth: float, upper: bool
) -> None:
    """Turn inner products into kernel values, given the points' squared norms."""
    for i in range(len(products)):
        first = i if upper else 0
        row, norms, own = products[i, first:], right[first:], left[i]
        for k in range(row.size):
            square = own + norms[k] - 2.0 * row[k]
            square = square if square > 0.0 else 0.0
            row[k] = rough * decay(rate * math.sqrt(square)) + smooth * decay(0.5 * square)


@compiled("contract")
def _distances_and_decays(products: Vector, norms: Vector, own: float, rate: float, out: Matrix) -> None:
    distances, decays = out[0], out[1]
    for k in range(products.size):
        square = own + norms[k] - 2.0 * products[k]
        distances[k] = math.sqrt(square if square > 1e-16 else 1e-16)
        decays[k] = decay(rate * distances[k])


@compiled("contract", "reassoc")
def _pulls_of_row(
    by_value: Vector, values: Vector, parts: Matrix, rough: float, rate: float, sums: Vector
) -> None:
    distances, decays = parts[0], parts[1]
    by_rough = by_rate = by_both = 0.0
    for k in range(by_value.size):
        rough_part, both = by_value[k] * rough * decays[k], by_value[k] * values[k]
        by_rough += rough_part
        by_both += both
        by_rate -= rough_part * rate * distances[k]
        by_value[k] = rough_part * rate / distances[k] + both - rough_part
    sums[0] += by_rough
    sums[1] += by_rate
    sums[2] += by_both - by_rough


@compiled("contract")
def euclidean_pulls(by_value: Matrix, values: Matrix, products: Matrix, rough: float, rate: float) -> Vector:
    """Return the gradient in ln rough, ln rate and ln smooth, from that in each pair's kernel value.

    `by_value` becomes the pairs' pulls: a point's gradient is the sum of pull · (other point − itself).
    It takes two loops a row because reassociation, which the sums need, would undo `decay`'s rounding.
    """
    norms = np.diag(products).copy()
    sums, parts = np.zeros(3), np.empty((2, len(norms)))
    for i in range(len(norms)):
        _distances_and_decays(products[i, i + 1 :], norms[i + 1 :], norms[i], rate, parts)
        _pulls_of_row(by_value[i, i + 1 :], values[i, i + 1 :], parts, rough, rate, sums)
        by_value[i, i] = 0.0
    return sums


@compiled("contract")
def city_block_values(left: Matrix, right: Matrix, upper: bool) -> Matrix:
    """Return exp(−city-block distance) between points that come input-major."""
    inputs = len(left)
    values = np.zeros((left.shape[1], right.shape[1]))
    for i in range(len(values)):
        first = i if upper else 0
        row = values[i, first:]
        for j in range(0, inputs - 3, 4):
            a, b, c, d = left[j, i], left[j + 1, i], left[j + 2, i], left[j + 3, i]
            p, q, r, s = right[j, first:], right[j + 1, first:], right[j + 2, first:], right[j + 3, first:]
            for k in range(row.size):
                row[k] += (abs(a - p[k]) + abs(b - q[k])) + (abs(c - r[k]) + abs(d - s[k]))
        for j in range(inputs - inputs % 4, inputs):
            a, p = left[j, i], right[j, first:]
            for k in range(row.size):
                row[k] += abs(a - p[k])
        for k in range(row.size):
            row[k] = decay(row[k])
    return values


@compiled("contract", "reassoc")
def city_block_gradient(by_value: Matrix, values: Matrix, points: Matrix) -> Matrix:
    """Return the gradient in the input-major points, from that in each pair's kernel value."""
    gradient = np.zeros_like(points)
    for i in range(len(values) - 1):
        pulls = by_value[i, i + 1 :] * values[i, i + 1 :]
        for j in range(len(points)):
            own, others, by_others, total = points[j, i], points[j, i + 1 :], gradient[j, i + 1 :], 0.0
            for k in range(pulls.size):
                pull = pulls[k] if own > others[k] else -pulls[k]
                by_others[k] += pull
                total += pull
            gradient[j, i] -= total
    return gradient


@compiled("contract")
def joined_values(first: Matrix, second: Matrix, weights: Vector, upper: bool) -> Matrix:
    """Return w₁A + w₂B + w₃A∘B, from the values of A and B."""
    values, (of_first, of_second, of_both) = np.zeros_like(first), weights
    for i in range(len(values)):
        start = i if upper else 0
        row, a, b = values[i, start:], first[i, start:], second[i, start:]
        for k in range(row.size):
            row[k] = a[k] * (of_first + of_both * b[k]) + of_second * b[k]
    return values


@compiled("contract", "reassoc")
def joined_gradient(
    by_value: Matrix, first: Matrix, second: Matrix, weights: Vector
) -> tuple[Matrix, Vector]:
    """Return the gradients in B's values and in the weights. `by_value` becomes that in A's values."""
    by_second, (of_first, of_second, of_both) = np.zeros_like(by_value), weights
    by_w1 = by_w2 = by_w3 = 0.0
    for i in range(len(first)):
        by_a, by_b, a, b = by_value[i, i + 1 :], by_second[i, i + 1 :], first[i, i + 1 :], second[i, i + 1 :]
        for k in range(a.size):
            own = by_a[k]
            by_w1 += own * a[k]
            by_w2 += own * b[k]
            by_w3 += own * a[k] * b[k]
            by_a[k], by_b[k] = own * (of_first + of_both * b[k]), own * (of_second + of_both * a[k])
    return by_second, np.array([by_w1, by_w2, by_w3])
