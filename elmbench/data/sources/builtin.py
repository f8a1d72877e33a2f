"""The tables that are computed, and have no file of their own. In each, the target is the last column."""

import math
from collections.abc import Callable

import numpy as np

from elmbench.arrays import Matrix


def add10() -> Matrix:
    """Draw rows of Friedman's function of five inputs, with unit noise and five inputs that play no part."""
    # NumPy keeps the stream of RandomState the same in every release.
    random = np.random.RandomState(0)
    inputs = random.uniform(size=(9792, 10))
    x1, x2, x3, x4, x5 = inputs.T[:5]
    signal = 10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5
    # The last bit of a sine differs between processors; rounding keeps the fingerprint the same.
    return np.column_stack([inputs, np.round(signal + random.standard_normal(len(inputs)), 6)])


def sinc() -> Matrix:
    """Draw rows of sin(x)/x: 5,000 with uniform noise, and then 5,000 without."""
    random = np.random.RandomState(0)
    x = random.uniform(-10, 10, 10_000)
    y = np.sin(x) / x
    y[:5000] += random.uniform(-0.2, 0.2, 5000)
    return np.column_stack([x, np.round(y, 6)])


def diabetes() -> Matrix:
    """Return scikit-learn's copy of the diabetes data, in its original units."""
    from sklearn.datasets import load_diabetes

    # Some releases have 4.803999999999999 for 4.804.
    return np.column_stack(load_diabetes(return_X_y=True, scaled=False)).round(6)


def mackey_glass() -> Matrix:
    """Compute the Mackey-Glass series as Liang et al. do, with inputs 50, 56, 62 and 68 steps back."""
    values = [0.3] * 18
    while len(values) < 18 + 68 + 4500:
        # The series is chaotic, and a power's last bit differs between machines, so this multiplies.
        pulls = [u / (1 + math.prod([u] * 10)) for u in values[-18:-16]]
        values.append(1.9 / 2.1 * values[-1] + 0.2 / 2.1 * (pulls[0] + pulls[1]))
    series = np.array(values[18:])
    return np.column_stack([series[68 - back : len(series) - back] for back in (50, 56, 62, 68, 0)]).round(9)


def narma10() -> Matrix:
    """The NARMA system of order ten. Each row has its step, the input u, and the output that follows u."""
    u, y = np.random.RandomState(0).uniform(0, 0.5, 4009).round(6).tolist(), [0.0] * 10
    for t in range(9, len(u)):
        y.append(0.3 * y[t] + 0.05 * y[t] * math.fsum(y[t - 9 :]) + 1.5 * u[t - 9] * u[t] + 0.1)
    return np.column_stack([np.arange(1, 4001), u[9:], np.round(y[10:], 9)])


def houses(california: Matrix) -> Matrix:
    return np.column_stack([california[:, :-1], np.log(california[:, -1]).round(9)])


def wine_quality(red: Matrix, white: Matrix) -> Matrix:
    return np.vstack([np.insert(wines, -1, is_white, axis=1) for is_white, wines in enumerate((red, white))])


BUILTIN: dict[str, Callable[..., Matrix]] = {
    table.__name__: table for table in (add10, diabetes, houses, mackey_glass, narma10, sinc, wine_quality)
}
