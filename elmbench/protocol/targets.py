"""The kinds of target. All that depends on what is predicted is a member of `Target`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.models.base import Fitted, Model
from elmbench.models.training import TargetUnits, Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.numerics.scaling import ROUNDING, Scaler
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.protocol.rules import Protocol
from elmbench.seeds import Streams

_RELIABILITY_BINS, _MOST_CONFUSED = 10, 100  # a confusion matrix of more classes would swell the records


@dataclass(frozen=True)
class Corruption:
    """What a scenario does to the training targets. Each kind of target obeys some of these keys."""

    outliers: float
    outlier_size: tuple[float, float]
    target_noise: float
    label_noise: float


class Target(ABC):
    """The class is a kind of target. An instance is that kind's encoding, fitted to some rows."""

    metrics: ClassVar[tuple[str, ...]]
    """The names in `METRICS` that every run records. Tables show the first unless asked for another."""
    card_metrics: ClassVar[tuple[str, ...]]
    """The names in `METRICS` that `fit` and `predict` report."""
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
        """Return the model as it is fitted to this kind of target. ValueError says why it cannot be."""

    @staticmethod
    @abstractmethod
    def is_scored_by(metric: Metric) -> bool: ...

    @staticmethod
    @abstractmethod
    def strata(values: Vector) -> Indices | None:
        """Return a code for each row, of which every split and fold should have its share."""

    @abstractmethod
    def training(self, x: Matrix, values: Vector, streams: Streams) -> Training:
        """Return what a model is given to learn these values from."""

    @abstractmethod
    def restored(self, arrays: Mapping[str, Vector]) -> AnyPrediction:
        """Rebuild a decoded prediction from the flat copies of its `arrays` that a record holds."""

    @abstractmethod
    def printed(self, prediction: Any, level: float) -> dict[str, np.ndarray]:
        """Return the columns that `predict` prints for a decoded prediction."""

    def details(self, values: Vector, prediction: Any) -> dict[str, Any]:
        """Return what a record keeps of the test predictions, for figures."""
        return {}

    @abstractmethod
    def row_losses(self, values: Vector, prediction: Any) -> Vector:
        """Return each row's squared error. For classes it is that of the probabilities."""

    @abstractmethod
    def quick_prediction(self, fitted: Fitted, x: Matrix) -> AnyPrediction:
        """Ask `fitted` for as little as `row_losses` needs."""

    def explained(self, prediction: Any) -> Indices:
        """Return which output of each row `predict --why` explains. A number has only one."""
        return np.zeros(len(prediction.points), dtype=np.intp)

    @abstractmethod
    def plain_guess(self, values: Vector, counted: np.ndarray, ordered: bool) -> AnyPrediction:
        """Predict each row without its inputs, from the other `counted` rows or from the earlier ones."""

    def scores(self, values: Vector, prediction: AnyPrediction) -> dict[str, float]:
        """Score a decoded prediction by each of the card's metrics that it allows."""
        metrics = (METRICS[name] for name in self.card_metrics if len(values))
        usable = (metric for metric in metrics if prediction.has_intervals or not metric.needs_distribution)
        with np.errstate(all="ignore"):
            found = {metric.name: metric.score(values, prediction) for metric in usable}
        return {name: value for name, value in found.items() if value is not None}

    @abstractmethod
    def encode(self, values: Vector) -> Vector:
        """Turn the data set's values into those that a model learns."""

    @abstractmethod
    def columns(self, encoded: Vector) -> Matrix:
        """Return encoded values as columns of numbers, which can be averaged."""

    @abstractmethod
    def decode(self, prediction: Any) -> Any:
        """Turn a model's prediction into one of the data set's values."""

    @property
    @abstractmethod
    def unit(self) -> float:
        """How many of the target's own units make one encoded unit."""

    @staticmethod
    @abstractmethod
    def corrupt(values: Vector, kept: Indices, scenario: Corruption, streams: Streams) -> Vector:
        """Return the training targets as the scenario makes them. A model gets those that are `kept`."""

    @staticmethod
    @abstractmethod
    def summary(values: Vector, error_unit: float) -> dict[str, float]:
        """Return what a record keeps of the test targets, so that readers can pool the scores of folds."""


def _earlier_means(columns: Matrix, counted: np.ndarray) -> Matrix:
    sums, counts = (own.cumsum(axis=0) - own for own in (columns * counted[:, None], counted[:, None] * 1.0))
    return sums / np.maximum(counts, 1)


@dataclass(frozen=True)
class NumericTarget(Target):
    scaler: Scaler

    metrics = ("mae", "rmse", "r2", "coverage", "interval_width")
    card_metrics = ("mae", "rmse", "r2", "coverage")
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
        return Training(x, self.encode(values), streams, units=TargetUnits(zero, self.unit, values))

    def row_losses(self, values: Vector, prediction: Prediction) -> Vector:
        return (prediction.mean - values) ** 2

    def quick_prediction(self, fitted: Fitted, x: Matrix) -> Prediction:
        return Prediction(fitted.predict_mean(x))

    def plain_guess(self, values: Vector, counted: np.ndarray, ordered: bool) -> Prediction:
        if ordered:
            return Prediction(_earlier_means(values[:, None], counted)[:, 0])
        return Prediction((values @ counted - values * counted) / np.maximum(counted.sum() - counted, 1))

    def restored(self, arrays: Mapping[str, Vector]) -> Prediction:
        return Prediction(arrays["predictions"], arrays.get("stds"))

    def printed(self, prediction: Any, level: float) -> dict[str, np.ndarray]:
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

    def decode(self, prediction: Any) -> Any:
        return prediction.unscaled(self.scaler)

    @property
    def unit(self) -> float:
        return float(self.scaler.unit)

    @staticmethod
    def corrupt(values: Vector, kept: Indices, scenario: Corruption, streams: Streams) -> Vector:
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
    positive: int | None = None
    """See `Dataset.positive`. Models that version 0.3.0 saved have none."""

    metrics = ("accuracy", "balanced_accuracy", "f1")
    card_metrics = ("accuracy", "balanced_accuracy", "log_loss", "auc")
    holds = "classes"
    corruptions = ("label_noise",)

    @classmethod
    def fit(cls, dataset: Dataset, rows: Indices, protocol: Protocol) -> Self:
        return cls(dataset.classes, dataset.positive)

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

    def row_losses(self, values: Vector, prediction: ClassPrediction) -> Vector:
        count = len(self.labels)
        return np.sum((prediction.shares(count) - np.eye(count)[self.strata(values)]) ** 2, axis=1)

    def quick_prediction(self, fitted: Fitted, x: Matrix) -> ClassPrediction:
        return fitted.predict(x)

    def explained(self, prediction: ClassPrediction) -> Indices:
        is_of_positive = len(self.labels) == 2 and self.positive is not None
        return np.full_like(prediction.labels, self.positive) if is_of_positive else prediction.labels

    def plain_guess(self, values: Vector, counted: np.ndarray, ordered: bool) -> ClassPrediction:
        """Without its own row, the commonest of even classes would always be another, so that row counts."""
        columns = np.eye(len(self.labels))[self.strata(values)]
        overall = np.tile(columns[counted].mean(axis=0), (len(values), 1))
        return ClassPrediction.of(_earlier_means(columns, counted) if ordered else overall)

    def restored(self, arrays: Mapping[str, Vector]) -> ClassPrediction:
        by_class = {
            name: flat.reshape(-1, len(self.labels)) for name, flat in arrays.items() if name != "predictions"
        }
        return ClassPrediction(self.strata(arrays["predictions"]), **by_class)

    def printed(self, prediction: Any, level: float) -> dict[str, np.ndarray]:
        found = {"prediction": np.array(self.labels, dtype=object)[prediction.labels]}
        columns = zip(self.labels, prediction.arrays().get("probabilities", np.empty((0, 0))).T, strict=False)
        return found | {f"p_{label}": values for label, values in columns}

    def details(self, values: Vector, prediction: Any) -> dict[str, Any]:
        count = len(self.labels)
        truth = self.strata(values)
        predicted = prediction.labels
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

    def decode(self, prediction: Any) -> Any:
        return prediction

    @property
    def unit(self) -> float:
        return 1.0

    @staticmethod
    def corrupt(values: Vector, kept: Indices, scenario: Corruption, streams: Streams) -> Vector:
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
