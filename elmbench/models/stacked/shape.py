"""The distribution of the errors once their varying scale is taken out."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from elmbench.arrays import Vector

_FREEDOMS = (2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0, 12.0, 20.0, 50.0)  # above 2, so that the variance is finite
_TRUST_ROWS = 50  # with this many errors, their own quantiles and Student's count alike
_TAIL_ROWS = 3  # a quantile with fewer errors beyond it is too rough to use


def _student_log_density(z: Vector, freedom: float, scale: float) -> Vector:
    constant = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(math.pi * freedom) / 2
    return constant - math.log(scale) - (freedom + 1) / 2 * np.log1p((z / scale) ** 2 / freedom)


def _student_scale(errors: Vector, freedom: float) -> float:
    """The most likely scale, by expectation-maximisation. The floor is for errors that are nearly all 0."""
    squares, variance = errors**2, 1.0
    for _ in range(30):
        variance = max(float(np.mean(squares * (freedom + 1) / (freedom + squares / variance))), 1e-4)
    return math.sqrt(variance)


@dataclass(frozen=True)
class StudentShape:
    """A Student t of unit variance, whose intervals are drawn towards the errors' own quantiles."""

    freedom: float
    levels: Vector
    half_widths: Vector

    def half_width(self, level: float) -> float:
        if level <= self.levels[-1]:
            return float(np.interp(level, self.levels, self.half_widths))
        last, wanted = stdtrit(self.freedom, (1 - np.array([self.levels[-1], level])) / 2)
        return float(self.half_widths[-1] * wanted / last)

    def interval(self, level: float) -> tuple[float, float]:
        return -self.half_width(level), self.half_width(level)

    def log_density(self, z: Vector) -> Vector:
        return _student_log_density(z, self.freedom, math.sqrt(1 - 2 / self.freedom))


def fit_shape(errors: Vector) -> tuple[StudentShape, float]:
    """The shape and the standard deviation of errors whose mean square is near 1."""
    rows = len(errors)
    # A scale that is estimated from few errors is itself a reason for heavy tails.
    freedoms = [freedom for freedom in _FREEDOMS if freedom <= max(rows - 1, _FREEDOMS[0])]
    fits = [(freedom, _student_scale(errors, freedom)) for freedom in freedoms]
    freedom, scale = max(fits, key=lambda fit: _student_log_density(errors, *fit).sum())
    deviation = scale / math.sqrt(1 - 2 / freedom)

    levels = 1 - np.geomspace(1, min(_TAIL_ROWS / rows, 0.5), 200)
    own = np.interp(levels, np.arange(rows + 1) / (rows + 1), np.r_[0, np.sort(np.abs(errors))])
    trust = rows / (rows + _TRUST_ROWS)
    student = scale * stdtrit(freedom, (1 + levels) / 2)
    half_widths = np.maximum(own, trust * own + (1 - trust) * student)  # Student's may widen, but not narrow
    return StudentShape(freedom, levels, half_widths / deviation), deviation
