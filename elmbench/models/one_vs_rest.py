"""A regressor as a classifier: a column of ±1 for each class, and the softmax of the outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, OutOfFold
from elmbench.models.classifiers import Classifying, FittedClassifier
from elmbench.models.folds import judging_folds
from elmbench.models.out_of_fold import FOLDS, SharedFolds, with_shared_work
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction, fit_gain, softmax

_WIDEST_SPREAD = 4.0  # twice that of the targets


def signs(labels: Indices, classes: int) -> Matrix:
    """Return a row for each label, with +1 in its class's column and −1 in the others."""
    return (2 * np.eye(classes) - 1)[labels]


def tamed(outputs: Matrix) -> Matrix:
    """Shrink the rows on which least squares has blown up, or those few would decide the temperature."""
    return outputs / np.maximum(np.ptp(outputs, axis=1, keepdims=True) / _WIDEST_SPREAD, 1)


@dataclass(frozen=True)
class LargestOutput(FittedClassifier):
    network: Fitted
    """Its predictions are class-major: a row of outputs for each class."""
    gain: float

    def predict_mean(self, x: Matrix) -> Vector:
        return self.network.predict_mean(x).argmax(axis=0).astype(np.float64)

    def outputs(self, x: Matrix) -> Matrix:
        return self.network.predict_mean(x).T

    def predict(self, x: Matrix) -> ClassPrediction:
        outputs = self.outputs(x)
        return ClassPrediction(outputs.argmax(axis=1), softmax(self.gain * tamed(outputs)))

    def details(self) -> dict[str, Any]:
        return self.network.details()

    def learnt(self) -> dict[str, Any]:
        return self.network.learnt() | {"temperature": 1 / self.gain}


@dataclass
class SharedColumns:
    """The work that a grid shares. What only calibration needs is done when it is first asked for."""

    models: Sequence[Any]
    training: Training
    """With a column for each class, and with what the models share as regressors."""

    @cached_property
    def folds(self) -> SharedFolds:
        return SharedFolds.of(self.models, self.training, judging_folds(self.training, FOLDS))

    @cached_property
    def left_out_errors(self) -> Matrix:
        return self.models[0].left_out_errors(self.models, self.training)


class OneVsRest(Classifying):
    """Its `fit` takes a column of `y` for each class, and solves them all by one factorisation."""

    def as_columns(self, training: Training) -> Training:
        if test := training.context.test:
            test = test[0], signs(test[1].astype(np.intp), training.classes)
        columns = replace(self.weighted(training), y=signs(training.labels, training.classes))
        return columns.with_context(test=test, shared=None, needs_intervals=False)

    @classmethod
    def share_classes(cls, models: Sequence[Self], training: Training) -> SharedColumns:
        return SharedColumns(models, with_shared_work(models, models[0].as_columns(training)))

    def out_of_fold_outputs(self, network: Fitted, shared: SharedColumns) -> OutOfFold[Prediction]:
        """Return class-major outputs for unseen rows. Models that have a closed form override it."""
        return shared.folds.out_of_fold(lambda fold, x: Prediction(self.fit(fold).predict_mean(x)))

    def fit_classes(self, training: Training) -> LargestOutput:
        shared = training.context.shared or SharedColumns([self], self.as_columns(training))
        columns = shared.training if training.context.test is None else self.as_columns(training)
        network = self.fit(columns)
        if not training.context.needs_intervals:
            return LargestOutput(network, 1.0)
        found = self.out_of_fold_outputs(network, shared)
        outputs = found.prediction.mean.reshape(training.classes, -1).T
        weights = self.weighted(training).weights  # every row counts here, whatever its fuzzy score
        weights = None if weights is None else weights[found.rows]
        # A class that training lacks would sharpen the probabilities of the others.
        present, codes = np.unique(training.labels, return_inverse=True)
        return LargestOutput(network, fit_gain(tamed(outputs)[:, present], codes[found.rows], weights))
