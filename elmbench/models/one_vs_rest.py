"""A regressor as a classifier: a column of ±1 for each class, and the softmax of the outputs."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.models.base import Fitted, Training
from elmbench.models.calibration import calibration_folds
from elmbench.models.classifiers import Classifying, FittedClassifier
from elmbench.numerics.probabilities import ClassPrediction, fit_gain, softmax

_WIDEST_SPREAD = 4.0  # twice that of the targets

HeldOut = tuple[Matrix, Indices]
"""Class-major outputs for rows that the fit did not see, and those rows."""


def signs(labels: Indices, classes: int) -> Matrix:
    """Return a row for each label, with +1 in its class's column and −1 in the others."""
    return (2 * np.eye(classes) - 1)[labels]


def _tamed(outputs: Matrix) -> Matrix:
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
        labels = outputs.argmax(axis=1).astype(np.float64)
        return ClassPrediction(labels, probabilities=softmax(self.gain * _tamed(outputs)))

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
    def refits(self) -> list[tuple[Training, Indices]]:
        folds, share = calibration_folds(self.training, 5), self.models[0].share
        return [(replace(fold, shared=share(self.models, fold)), held) for fold, held in folds]

    @cached_property
    def left_out_errors(self) -> Matrix:
        return self.models[0].left_out_errors(self.models, self.training)


class OneVsRest(Classifying):
    """Its `fit` takes a column of `y` for each class, and solves them all by one factorisation."""

    def as_columns(self, training: Training) -> Training:
        test = training.test and (training.test[0], signs(training.test[1].astype(np.intp), training.classes))
        y = signs(training.labels, training.classes)
        return replace(self.weighted(training), y=y, test=test, shared=None, needs_intervals=False)

    @classmethod
    def share_classes(cls, models: Sequence[Self], training: Training) -> SharedColumns:
        columns = models[0].as_columns(training)
        return SharedColumns(models, replace(columns, shared=cls.share(models, columns)))

    def held_out_outputs(self, network: Fitted, shared: SharedColumns) -> HeldOut:
        """Refit without each fold in turn. Models that have a quicker way define it."""
        x = shared.training.x
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            outputs = [self.fit(fold).predict_mean(x[held]) for fold, held in shared.refits]
        rows = np.concatenate([np.arange(0), *(held for _, held in shared.refits)])
        return np.hstack([np.empty((shared.training.classes, 0)), *outputs]), rows

    def fit_classes(self, training: Training) -> LargestOutput:
        shared = training.shared or SharedColumns([self], self.as_columns(training))
        columns = shared.training
        if training.test is not None:
            columns = self.as_columns(training)
        network = self.fit(columns)
        if not training.needs_intervals:
            return LargestOutput(network, 1.0)
        outputs, rows = self.held_out_outputs(network, shared)
        weights = None if columns.weights is None else columns.weights[rows]
        return LargestOutput(network, fit_gain(_tamed(outputs.T), training.labels[rows], weights))
