"""What it takes for a model to classify, and the face that the runner sees of one that does."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.training import Training
from elmbench.models.wrapper import FittedWrapper, Wrapper
from elmbench.numerics.probabilities import ClassPrediction, error_count


class FittedClassifier(Fitted):
    def predict(self, x: Matrix) -> ClassPrediction:
        raise NotImplementedError

    def loss(self, rows: Training) -> float:
        shares, targets = self.predict(rows.x).shares(rows.classes), np.eye(rows.classes)[rows.labels]
        return float(error_count(shares.T, targets.T, rows.weights))


@dataclass(frozen=True)
class ClassShares(FittedClassifier):
    """Gives every row the same probabilities, where the rows are too few or too alike to learn more from."""

    probabilities: Vector

    def predict(self, x: Matrix) -> ClassPrediction:
        return ClassPrediction.of(np.tile(self.probabilities, (len(x), 1)))


@dataclass(frozen=True)
class AbsentClasses(FittedWrapper):
    """Leaves next to no probability to the classes that the training rows lacked."""

    absent: Indices
    most: float
    """No absent class gets more. It is above 0, so that a row of such a class has a finite log loss."""

    def outer_prediction(self, prediction: ClassPrediction, x: Matrix) -> ClassPrediction:
        if prediction.probabilities is None:
            return prediction
        present, absent = prediction.probabilities.copy(), np.zeros_like(prediction.probabilities)
        absent[:, self.absent], present[:, self.absent] = present[:, self.absent].clip(max=self.most), 0
        labels = np.where(np.isin(prediction.labels, self.absent), present.argmax(axis=1), prediction.labels)
        present /= present.sum(axis=1, keepdims=True)
        return ClassPrediction(labels, present * (1 - absent.sum(axis=1, keepdims=True)) + absent)

    def predict_mean(self, x: Matrix) -> Vector:
        return self.predict(x).points


def class_shares(training: Training) -> ClassShares:
    counts = np.bincount(training.labels, training.weights, training.classes) + 0.5
    return ClassShares(counts / counts.sum())


def balanced_weights(training: Training) -> Vector:
    """Return a weight for each row that gives every class the same total, and keeps the total of all."""
    weights = np.ones(len(training.y)) if training.weights is None else training.weights
    totals = np.bincount(training.labels, weights)
    return weights * weights.sum() / (np.count_nonzero(totals) * totals[training.labels])


class Classifying(Model):
    """A model that has a meaning for classes. It defines `fit_classes`, where `y` holds class codes."""

    class_weight: Literal["balanced"] | None = None
    """For classes: balanced gives every class the same weight, however few its rows."""

    def fit_classes(self, training: Training) -> Fitted:
        raise NotImplementedError

    @classmethod
    def share_classes(cls, models: Sequence[Self], training: Training) -> Any:
        return None

    def for_classes(self) -> Model:
        return Classifier(model=self)

    def for_numbers(self) -> Model:
        if self.class_weight:
            raise ValueError("has class_weight, which is for classes")
        return self

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in super().options().items() if name != "class_weight" or value}

    def weighted(self, training: Training) -> Training:
        return replace(training, weights=balanced_weights(training)) if self.class_weight else training


class Classifier(Wrapper):
    """A `Classifying` model, whose `fit` and `share` are those for classes."""

    model: Classifying

    @property
    def inner(self) -> Model:
        return self.model

    def fit(self, training: Training) -> Fitted:
        fitted = self.model.fit_classes(training)
        if not (absent := np.setdiff1d(np.arange(training.classes), training.labels)).size:
            return fitted
        # Together they get at most a tenth of what one more row of another class would have earned them.
        return AbsentClasses(fitted, absent, 0.1 / (len(absent) * (len(training.y) + 1)))

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Any:
        return models[0].model.share_classes([one.model for one in models], training)

    @property
    def shared_work(self) -> Hashable | None:
        return self.model.shared_work and (self.model.shared_work, self.model.class_weight)

    def warm_up(self) -> None:
        self.model.warm_up_classes()
