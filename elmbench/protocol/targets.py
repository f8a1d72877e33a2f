"""The kinds of target. All that depends on what is predicted is a member of `Target`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.models.base import Model, Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction
from elmbench.numerics.scaling import ROUNDING, Scaler
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.seeds import Streams

_RELIABILITY_BINS, _MOST_CONFUSED = 10, 100  # a confusion matrix of more classes would swell the records


class Target(ABC):
    """The class is a kind of target. An instance is that kind's encoding, fitted to some rows."""

    metrics: ClassVar[tuple[str, ...]]
    """The names in `METRICS` that every run records. Tables show the first unless asked for another."""
    holds: ClassVar[str]
    """What messages say that such a target holds."""
    corruptions: ClassVar[tuple[str, ...]]
    """The keys of a scenario that `corrupt` obeys."""

    @classmethod
    @abstractmethod
    def fit(cls, dataset: Dataset, rows: Indices, protocol: Protocol) -> Self: ...

    @staticmethod
    @abstractmethod
    def adapt(model: Model) -> Model:
        """The model as it is fitted to this kind of target. ValueError says why it cannot be."""

    @staticmethod
    @abstractmethod
    def is_scored_by(metric: Metric) -> bool: ...

    @staticmethod
    @abstractmethod
    def strata(values: Vector) -> Indices | None:
        """A code for each row, of which every split and fold should have its share."""

    @abstractmethod
    def training(self, x: Matrix, values: Vector, streams: Streams) -> Training:
        """What a model is given to learn these values from."""

    @abstractmethod
    def restored(self, arrays: Mapping[str, Vector]) -> Prediction:
        """A decoded prediction, from the flat copies of its `arrays` that a record holds."""

    @abstractmethod
    def printed(self, prediction: Prediction, level: float) -> dict[str, np.ndarray]:
        """The columns that `predict` prints for a decoded prediction."""

    def details(self, values: Vector, prediction: Prediction) -> dict[str, Any]:
        """What a record keeps of the test predictions, for figures."""
        return {}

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
    holds = "numbers"
    corruptions = ("outliers", "target_noise")

    @classmethod
    def fit(cls, dataset: Dataset, rows: Indices, protocol: Protocol) -> Self:
        return cls(protocol.scaler(dataset.target[rows], protocol.target_range))

    @staticmethod
    def adapt(model: Model) -> Model:
        return model.for_numbers()

    @staticmethod
    def is_scored_by(metric: Metric) -> bool:
        return not metric.of_classes

    @staticmethod
    def strata(values: Vector) -> None:
        return None

    def training(self, x: Matrix, values: Vector, streams: Streams) -> Training:
        zero = float(self.encode(np.zeros(1))[0])
        return Training(x, self.encode(values), streams, zero=zero, original=values, unit=self.unit)

    def restored(self, arrays: Mapping[str, Vector]) -> Prediction:
        return Prediction(arrays["predictions"], arrays.get("stds"))

    def printed(self, prediction: Prediction, level: float) -> dict[str, np.ndarray]:
        ends = (
            {}
            if prediction.std is None
            else dict(zip(("low", "high"), prediction.interval(level), strict=True))
        )
        return {"prediction": prediction.mean} | ends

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


@dataclass(frozen=True)
class ClassTarget(Target):
    labels: tuple[str, ...]

    metrics = ("accuracy", "balanced_accuracy", "f1")
    holds = "classes"
    corruptions = ("label_noise",)

    @classmethod
    def fit(cls, dataset: Dataset, rows: Indices, protocol: Protocol) -> Self:
        return cls(dataset.classes)

    @staticmethod
    def adapt(model: Model) -> Model:
        return model.for_classes()

    @staticmethod
    def is_scored_by(metric: Metric) -> bool:
        return metric.of_classes or metric.part is not None

    @staticmethod
    def strata(values: Vector) -> Indices:
        return values.astype(np.intp)

    def training(self, x: Matrix, values: Vector, streams: Streams) -> Training:
        return Training(x, values, streams, classes=len(self.labels), strata=self.strata(values))

    def restored(self, arrays: Mapping[str, Vector]) -> Prediction:
        flat = arrays.get("probabilities")
        probabilities = None if flat is None else flat.reshape(-1, len(self.labels))
        return ClassPrediction(arrays["predictions"], probabilities=probabilities)

    def printed(self, prediction: Prediction, level: float) -> dict[str, np.ndarray]:
        found = {"prediction": np.array(self.labels, dtype=object)[self.strata(prediction.mean)]}
        columns = zip(self.labels, prediction.arrays().get("probabilities", np.empty((0, 0))).T, strict=False)
        return found | {f"p_{label}": values for label, values in columns}

    def details(self, values: Vector, prediction: Prediction) -> dict[str, Any]:
        count = len(self.labels)
        truth = self.strata(values)
        predicted = self.strata(prediction.mean)
        found: dict[str, Any] = {}
        if count <= _MOST_CONFUSED:
            found["confusion"] = (
                np.bincount(truth * count + predicted, minlength=count**2).reshape(count, -1).tolist()
            )
        if (probabilities := prediction.arrays().get("probabilities")) is not None:
            stated = probabilities[np.arange(len(truth)), predicted]
            bins = np.minimum((stated * _RELIABILITY_BINS).astype(np.intp), _RELIABILITY_BINS - 1)
            # Each bin of the stated probability has its rows, the sum of that probability, and its hits.
            sums = (np.bincount(bins, own, _RELIABILITY_BINS) for own in (None, stated, truth == predicted))
            found["reliability"] = [own.round(3).tolist() for own in sums]
        return found

    def encode(self, values: Vector) -> Vector:
        return values

    def columns(self, encoded: Vector) -> Matrix:
        return np.eye(len(self.labels))[self.strata(encoded), 1:]

    def decode(self, prediction: Prediction) -> Prediction:
        return prediction

    @property
    def unit(self) -> float:
        return 1.0

    @staticmethod
    def corrupt(values: Vector, kept: Indices, scenario: Scenario, streams: Streams) -> Vector:
        present, codes = np.unique(values, return_inverse=True)
        rng = streams.rng("scenario", "label noise")
        turns = rng.permutation(len(values))
        shifts = rng.integers(1, max(len(present), 2), len(values))
        changed = kept[np.argsort(turns[kept])[: round(scenario.label_noise * len(kept))]]
        codes[changed] += shifts[changed]
        return present[codes % len(present)]

    @staticmethod
    def summary(values: Vector, error_unit: float) -> dict[str, float]:
        return {}


def target_kind(dataset: Dataset) -> type[Target]:
    return ClassTarget if dataset.classes else NumericTarget
