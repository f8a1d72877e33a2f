"""The calibrator, which turns errors on unseen rows into the widths of intervals. No other code does."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Vector
from elmbench.numerics.prediction import Z_95, Prediction

_FREEDOMS = (2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0, 12.0, 20.0, 50.0)  # above 2, so that the variance is finite
_TRUST_ROWS = 50  # with this many errors, their own quantiles and Student's count alike
_TAIL_ROWS = 3  # a quantile with fewer errors beyond it is too rough to use
_STRETCHES, _FEWEST_FOR_RECENCY = 6, 18
_HALF_LIVES = (2.0, 1.0, 0.5, 0.25)  # in stretches
_PRIOR_FREEDOM, _PRIOR_SCALE = 6.0, 0.9  # real errors have heavier tails than a model's: 95% lie within 2.2
_LEAST_SCALE = 0.05  # of the mean error, so that a run of exact predictions does not close an interval


def _student_quantile(freedom: float, shares: Vector) -> Vector:
    from scipy.special import stdtrit  # most models never need it, and it is slow to import

    return stdtrit(freedom, shares)


def _student_log_density(z: Vector, freedom: float, scale: float) -> Vector:
    constant = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(math.pi * freedom) / 2
    return constant - math.log(scale) - (freedom + 1) / 2 * np.log1p((z / scale) ** 2 / freedom)


def _student_scale(errors: Vector, freedom: float) -> float:
    """Find the likeliest scale by expectation-maximisation. The floor is for errors that are nearly all 0."""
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
    leans: Vector | None = None
    """At each level, the share of its half width by which the interval moves towards the longer tail."""

    def half_width(self, level: float) -> float:
        if level <= self.levels[-1]:
            return float(np.interp(level, self.levels, self.half_widths))
        last, wanted = _student_quantile(self.freedom, (1 - np.array([self.levels[-1], level])) / 2)
        return float(self.half_widths[-1] * wanted / last)

    def interval(self, level: float) -> tuple[float, float]:
        lean = 0.0 if self.leans is None else float(np.interp(level, self.levels, self.leans))
        return (lean - 1) * self.half_width(level), (lean + 1) * self.half_width(level)

    def log_density(self, z: Vector) -> Vector:
        return _student_log_density(z, self.freedom, math.sqrt(1 - 2 / self.freedom))


def independent_share(errors: Vector) -> float:
    """Return how much one of a sequence of errors tells. It is under 1 where neighbours are alike."""
    likeness = float(np.clip(errors[1:] @ errors[:-1] / (errors @ errors + 1e-300), 0, 0.98))
    return max((1 - likeness) / (1 + likeness), min(3 / max(len(errors), 1), 1))


def recent_scales(errors: Vector, gap: int = 0) -> tuple[Vector, float] | None:
    """Follow the size of a sequence of errors, if its recent past foretells it better than a constant does.

    The errors are cut into stretches, and each stretch gets a weighted mean of the sizes known before it.
    The first has no past, so it gets its own. Return each error's scale, and the scale of those to come.
    """
    rows = len(errors)
    if rows < _FEWEST_FOR_RECENCY or not errors.any():
        return None
    sizes = np.abs(errors) / np.abs(errors).mean() + _LEAST_SCALE
    starts = np.linspace(0, rows, _STRETCHES + 1).astype(np.intp)
    ages = np.r_[np.maximum(starts[:-1] - gap, starts[1]), rows][:, None] - np.arange(rows)

    def loss(scales: Vector) -> float:
        """This is the Laplace distribution's, at the best common factor, which the widths will supply."""
        later = slice(starts[1], None)
        return float(np.log(np.mean(sizes[later] / scales[later])) + np.log(scales[later]).mean())

    found, least = None, loss(np.ones(rows))
    for half_life in _HALF_LIVES:
        weights = np.where(ages > 0, 0.5 ** (np.abs(ages) / (half_life * starts[1])), 0)
        by_stretch = weights @ sizes / weights.sum(axis=1)
        if (own := loss(scales := np.repeat(by_stretch[:-1], np.diff(starts)))) < least:
            found, least = (scales, float(by_stretch[-1])), own
    return found


def _quantile(values: Vector, shares: Vector | float) -> Vector:
    """Return the value that a new one stays under with this chance. The kth of n has the chance k/(n + 1)."""
    return np.asarray(np.interp(shares, np.arange(1, len(values) + 1) / (len(values) + 1), np.sort(values)))


@dataclass(frozen=True)
class Calibrator:
    errors: Vector
    """Targets minus predictions, each at the size that it would have on a new row."""
    independent: float
    """The number of unrelated errors that would tell as much."""

    @classmethod
    def of(cls, errors: Vector, ordered: bool = False, gap: int = 0) -> Self:
        """Learn from errors on unseen rows. If they are `ordered`, the recent ones may count for more.

        Each is then measured against the errors known before it. So if errors have kept outgrowing their
        past, the widths allow for the next ones to do the same.
        """
        if not ordered:
            return cls(errors, len(errors))
        if recent := recent_scales(errors, gap):
            errors = (errors / recent[0] * recent[1])[len(errors) // _STRETCHES :]
        return cls(errors, len(errors) * independent_share(errors))

    def with_prior(self, count: int) -> Self:
        """Add so many errors as a model expects of itself. Its errors must be in units of its deviation.

        A few errors of a short series are much alike, and would otherwise set a width by themselves.
        """
        expected = _PRIOR_SCALE * _student_quantile(_PRIOR_FREEDOM, (np.arange(count) + 0.5) / count)
        return type(self)(np.r_[self.errors, expected], self.independent)

    def gaussian_factor(self) -> float:
        """Return the deviation of a Gaussian whose 95% interval holds at least 95% of new errors."""
        if not (places := len(self.errors) + 1) > 1:
            return 1.0
        return float(_quantile(np.abs(self.errors), math.ceil(0.95 * places) / places) / Z_95) or 1.0

    def shape(self) -> tuple[StudentShape, float]:
        """Return the errors' distribution, which gives intervals at any level, and their deviation."""
        rows, unit = len(self.errors), float(np.sqrt(np.mean(self.errors**2)))
        errors = self.errors / (unit or 1.0)
        # A scale that is estimated from few errors is itself a reason for heavy tails.
        freedoms = [freedom for freedom in _FREEDOMS if freedom <= max(rows - 1, _FREEDOMS[0])]
        fits = [(freedom, _student_scale(errors, freedom)) for freedom in freedoms]
        freedom, scale = max(fits, key=lambda fit: _student_log_density(errors, *fit).sum())
        deviation = scale / math.sqrt(1 - 2 / freedom)

        levels = 1 - np.geomspace(1, min(_TAIL_ROWS / rows, 0.5), 200)
        own = _quantile(np.abs(errors), levels) * np.minimum(levels * (rows + 1), 1)
        trust = rows / (rows + _TRUST_ROWS)
        student = scale * _student_quantile(freedom, (1 + levels) / 2)
        half_widths = np.maximum(own, trust * own + (1 - trust) * student)  # Student's may only widen

        low, high = _quantile(errors, (1 - levels) / 2), _quantile(errors, (1 + levels) / 2)
        leans = (high + low) / (np.abs(high) + np.abs(low) + 1e-300)
        leans *= levels * self.independent / (self.independent + _TRUST_ROWS)  # only tails show a skew
        return StudentShape(freedom, levels, half_widths / deviation, leans), deviation * unit

    def around(self, mean: Vector, scale: Vector | float = 1.0) -> Prediction:
        """Give intervals to new predictions. `scale` is the unit that their errors are measured in."""
        shape, deviation = self.shape()
        return Prediction(mean, np.broadcast_to(deviation * scale, mean.shape), shape)
