"""What a model says about new rows: a mean for each, and where it can, a distribution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Protocol

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.numerics.scaling import Scaler

Z_95 = 1.959963984540054  # half the width of a 95% interval, in standard deviations
UNBOUNDED = (-math.inf, math.inf)
_NEXT_TO_ZERO = 1e-8  # in scaled units of the target
_HEAP_ROWS, _HEAP_SHARE = 3, 0.05
_HEAP_REACH = 0.02  # in deviations of the target


class ErrorShape(Protocol):
    """The distribution of (target − mean) / std. It may be skewed, and may differ from row to row."""

    def interval(self, level: float) -> tuple[float | Vector, float | Vector]:
        """Return the low and high ends of the central interval that holds this share of the rows."""

    def log_density(self, z: Vector) -> Vector: ...


@dataclass(frozen=True)
class Gaussian:
    def interval(self, level: float) -> tuple[float, float]:
        half_width = NormalDist().inv_cdf((1 + level) / 2)
        return -half_width, half_width

    def log_density(self, z: Vector) -> Vector:
        return -(z**2 + math.log(2 * math.pi)) / 2


GAUSSIAN = Gaussian()


@dataclass(frozen=True)
class Widened:
    """The shape of an error to which a Gaussian one is added, which has this share of each row's variance."""

    base: ErrorShape
    share: Vector

    def interval(self, level: float) -> tuple[Vector, Vector]:
        added = GAUSSIAN.interval(level)[1] * np.sqrt(self.share)
        low, high = (np.hypot(end * np.sqrt(1 - self.share), added) for end in self.base.interval(level))
        return -low, high

    def log_density(self, z: Vector) -> Vector:
        """A mixture of the two shapes stands in for their sum, which has no closed form."""
        with np.errstate(divide="ignore"):
            own, added = np.log1p(-self.share), np.log(self.share)
        return np.logaddexp(own + self.base.log_density(z), added + GAUSSIAN.log_density(z))


@dataclass(frozen=True)
class JoinedShape:
    """The shapes of several runs of rows, one after another."""

    shapes: Sequence[ErrorShape]
    sizes: Sequence[int]

    def interval(self, level: float) -> tuple[Vector, Vector]:
        return _joined_ends([shape.interval(level) for shape in self.shapes], self.sizes)

    def log_density(self, z: Vector) -> Vector:
        runs = np.split(z, np.cumsum(self.sizes)[:-1])
        return np.concatenate([shape.log_density(own) for shape, own in zip(self.shapes, runs, strict=True)])


def _joined_ends(ends: Sequence[tuple[Any, Any]], sizes: Sequence[int]) -> tuple[Vector, Vector]:
    low, high = (np.concatenate(list(map(np.broadcast_to, side, sizes))) for side in zip(*ends, strict=True))
    return low, high


@dataclass(frozen=True)
class Heaps:
    """Values that many targets equal exactly. An interval that all but holds one is stretched to hold it."""

    values: Vector
    reach: float

    @classmethod
    def of(cls, y: Vector) -> "Heaps | None":
        values, counts = np.unique(y, return_counts=True)
        values = values[counts >= max(_HEAP_ROWS, _HEAP_SHARE * len(y))]
        return cls(values, _HEAP_REACH * float(y.std())) if len(values) else None

    def unscaled(self, target: Scaler) -> "Heaps":
        values = target.undo(self.values)
        return Heaps(
            np.where(np.abs(values) < _NEXT_TO_ZERO * target.unit, 0.0, values), self.reach * target.unit
        )

    def held(self, low: Vector, high: Vector) -> tuple[Vector, Vector]:
        for value in self.values:
            is_near = (low - self.reach <= value) & (value <= high + self.reach)
            # Unscaling has rounded the value. A short one is restored, and a long one gets some slack.
            size = abs(value) + self.reach / _HEAP_REACH or 1.0
            short = round(float(value), 10 - math.ceil(math.log10(size)))
            value, slack = (short, 0.0) if abs(short - value) < 1e-14 * size else (value, 1e-13 * size)
            low = np.where(is_near, np.minimum(low, value - slack), low)
            high = np.where(is_near, np.maximum(high, value + slack), high)
        return low, high


class NoIntervalsError(ValueError):
    """Standard deviations were asked of a model that, with these options, has none."""


@dataclass(frozen=True)
class Prediction:
    """A model's answer for each of some rows.

    Args:
        mean: The expected target.
        std: The standard deviation of a new observation, or None if the model gives no intervals.
        shape: The distribution of the errors, in units of `std`.
        bounds: The least and the greatest value that the target can take. Intervals stop there.
        heaps: The values that targets pile up on.
    """

    mean: Vector
    std: Vector | None = None
    shape: ErrorShape = GAUSSIAN
    bounds: tuple[float | Vector, float | Vector] = UNBOUNDED
    heaps: Heaps | None = None

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> "Prediction":
        """Put predictions for different rows one after another."""
        mean, sizes = np.concatenate([part.mean for part in parts], axis=-1), [len(p.mean) for p in parts]
        if not all(part.has_intervals for part in parts):
            return cls(mean)
        std = np.concatenate([part._known_std() for part in parts])
        shape = JoinedShape([part.shape for part in parts], sizes)
        return cls(mean, std, shape, _joined_ends([part.bounds for part in parts], sizes), parts[0].heaps)

    def points_of(self, rows: Indices) -> "Prediction":
        """Return the means of some rows, without their intervals."""
        return Prediction(self.mean[rows])

    @property
    def points(self) -> Vector:
        return self.mean

    @property
    def has_intervals(self) -> bool:
        return self.std is not None

    def _known_std(self) -> Vector:
        if self.std is None:
            raise NoIntervalsError("this model gives no intervals")
        return self.std

    def arrays(self) -> dict[str, np.ndarray]:
        """Return what a record keeps of it, by name."""
        return {"predictions": self.mean} | ({} if self.std is None else {"stds": self.std})

    def unscaled(self, target: Scaler) -> "Prediction":
        """Return the prediction in the units that the target had before `target` scaled it."""
        bounds = target.undo(np.array(np.broadcast_arrays(*self.bounds)))
        bounds[np.abs(bounds) < _NEXT_TO_ZERO * target.unit] = 0.0  # rounding must not take a bound below 0
        std = None if self.std is None else self.std * target.unit
        mean, heaps = np.clip(target.undo(self.mean), *bounds), self.heaps and self.heaps.unscaled(target)
        return Prediction(mean, std, self.shape, (bounds[0], bounds[1]), heaps)

    def widened(self, extra_variance: Vector) -> "Prediction":
        """Add `extra_variance` to each row's. A prediction without `std` is returned as it is."""
        if self.std is None or not extra_variance.any():
            return self
        std = np.hypot(self.std, np.sqrt(extra_variance))
        share = np.minimum(extra_variance / np.where(std > 0, std, 1) ** 2, 1)
        return replace(self, std=std, shape=Widened(self.shape, share))

    def over_fillings(
        self, rows: Indices, fillings: Sequence["Prediction"], is_new: np.ndarray
    ) -> "Prediction":
        """Allow for what the missing inputs of some rows could have changed.

        Args:
            rows: The rows that have gaps.
            fillings: Their predictions, for each way to fill the gaps.
            is_new: Whether a row has a gap that the model never met. It then gets the fillings' mean.
        """
        mean, means = self.mean.copy(), np.array([one.mean for one in fillings])
        mean[rows[is_new]] = means.mean(axis=0)[is_new]
        if self.std is None:
            return replace(self, mean=mean)
        total = np.mean([one._known_std() ** 2 for one in fillings] + (means - mean[rows]) ** 2, axis=0)
        extra = np.zeros(len(mean))
        extra[rows] = np.maximum(total - self.std[rows] ** 2, np.where(is_new, means.var(axis=0), 0))
        return replace(self, mean=mean).widened(extra)

    def interval(self, level: float) -> tuple[Vector, Vector]:
        """Return each row's low and high ends, which should hold the share `level` of new observations."""
        if not 0 < level < 1:
            raise ValueError(f"the level should lie between 0 and 1, such as 0.95; found {level}")
        std = self._known_std()
        low, high = (np.clip(self.mean + end * std, *self.bounds) for end in self.shape.interval(level))
        return self.heaps.held(low, high) if self.heaps else (low, high)

    def log_density(self, target: Vector) -> Vector:
        """Return the logarithm of each row's predictive density at `target`, ignoring the bounds."""
        std = self._known_std()
        return self.shape.log_density((target - self.mean) / std) - np.log(std)
