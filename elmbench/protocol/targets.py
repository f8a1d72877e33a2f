"""The kinds of target. All that depends on what is predicted is a member of `Target`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import ROUNDING, Scaler
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.seeds import Streams


class Target(ABC):
    """The class is a kind of target. An instance is that kind's encoding, fitted to some rows."""

    metrics: ClassVar[tuple[str, ...]]
    """The names in `METRICS` that every run records. Tables show the first unless asked for another."""

    @classmethod
    @abstractmethod
    def fit(cls, values: Vector, protocol: Protocol) -> Self: ...

    @abstractmethod
    def encode(self, values: Vector) -> Vector:
        """From the data set's values to those that a model learns."""

    @abstractmethod
    def columns(self, encoded: Vector) -> Matrix:
        """Encoded values as columns of numbers, which can be averaged."""

    @abstractmethod
    def decode(self, prediction: Prediction) -> Prediction:
        """From a model's prediction to one of the data set's values."""

    @property
    @abstractmethod
    def unit(self) -> float:
        """How many of the target's own units make one encoded unit."""

    @staticmethod
    @abstractmethod
    def corrupt(values: Vector, kept: Indices, scenario: Scenario, streams: Streams) -> Vector:
        """The training targets as the scenario makes them. A model gets those at the positions `kept`."""

    @staticmethod
    @abstractmethod
    def summary(values: Vector, error_unit: float) -> dict[str, float]:
        """What a record keeps of the test targets, so that readers can pool the scores of folds."""


@dataclass(frozen=True)
class NumericTarget(Target):
    scaler: Scaler

    metrics = ("mae", "rmse", "r2", "coverage", "interval_width")

    @classmethod
    def fit(cls, values: Vector, protocol: Protocol) -> Self:
        return cls(protocol.scaler(values, protocol.target_range))

    def encode(self, values: Vector) -> Vector:
        return self.scaler.apply(values)

    def columns(self, encoded: Vector) -> Matrix:
        return encoded[:, None]

    def decode(self, prediction: Prediction) -> Prediction:
        return prediction.unscaled(self.scaler)

    @property
    def unit(self) -> float:
        return float(self.scaler.unit)

    @staticmethod
    def corrupt(values: Vector, kept: Indices, scenario: Scenario, streams: Streams) -> Vector:
        rows = len(values)
        shifts = scenario.target_noise * streams.rng("scenario", "target noise").standard_normal(rows)
        rng = streams.rng("scenario", "outliers")
        turns, signs = rng.permutation(rows), rng.choice([-1, 1], rows)
        sizes = rng.uniform(*scenario.outlier_size, rows)
        outliers = kept[np.argsort(turns[kept])[: round(scenario.outliers * len(kept))]]
        shifts[outliers] += signs[outliers] * sizes[outliers]
        return values + values.std() * shifts

    @staticmethod
    def summary(values: Vector, error_unit: float) -> dict[str, float]:
        varies = np.ptp(values) > ROUNDING * np.abs(values).max()
        variance = float((values / error_unit).var()) if varies else 0.0
        return {"test_mean": float(values.mean()), "test_variance": variance}


def target_kind(dataset: Dataset) -> type[Target]:
    """Every data set has a numeric target, since the readers refuse any other."""
    return NumericTarget
