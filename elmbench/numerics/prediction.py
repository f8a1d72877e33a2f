"""What a model says about new rows: a mean for each, and where it can, a distribution."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Protocol

import numpy as np

from elmbench.arrays import Vector
from elmbench.numerics.scaling import Scaler

Z_95 = 1.959963984540054  # half the width of a 95% interval, in standard deviations


class ErrorShape(Protocol):
    """The distribution of (target − mean) / std."""

    def half_width(self, level: float) -> float:
        """Of the central interval that holds this share of the rows."""

    def log_density(self, z: Vector) -> Vector: ...


@dataclass(frozen=True)
class Gaussian:
    def half_width(self, level: float) -> float:
        return NormalDist().inv_cdf((1 + level) / 2)

    def log_density(self, z: Vector) -> Vector:
        return -(z**2 + math.log(2 * math.pi)) / 2


GAUSSIAN = Gaussian()


class NoIntervalsError(ValueError):
    """Standard deviations were asked of a model that, with these options, has none."""


@dataclass(frozen=True)
class Prediction:
    mean: Vector
    std: Vector | None = None
    shape: ErrorShape = GAUSSIAN

    def _known_std(self) -> Vector:
        if self.std is None:
            raise NoIntervalsError("this model gives no intervals")
        return self.std

    def unscaled(self, target: Scaler) -> "Prediction":
        return Prediction(
            target.undo(self.mean), None if self.std is None else self.std * target.unit, self.shape
        )

    def margin(self, level: float) -> Vector:
        """How far the interval reaches on each side of the mean."""
        if not 0 < level < 1:
            raise ValueError(f"the level should lie between 0 and 1, such as 0.95; found {level}")
        return self.shape.half_width(level) * self._known_std()

    def interval(self, level: float) -> tuple[Vector, Vector]:
        margin = self.margin(level)
        return self.mean - margin, self.mean + margin

    def log_density(self, target: Vector) -> Vector:
        std = self._known_std()
        return self.shape.log_density((target - self.mean) / std) - np.log(std)
