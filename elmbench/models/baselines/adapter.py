"""How a scikit-learn estimator is fitted as a baseline."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model
from elmbench.models.classifiers import Classifying, class_shares
from elmbench.models.external import FittedEstimator, FittedEstimatorClassifier
from elmbench.models.folds import judging_folds
from elmbench.models.memory import FLOAT, Need
from elmbench.models.one_vs_rest import LargestOutput, tamed
from elmbench.models.out_of_fold import FOLDS, out_of_fold
from elmbench.models.standardised import fit_on_standardised_inputs, fit_standardised
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import fit_gain

_COPIES = 4  # of the inputs, ours and scikit-learn's together


class Baseline(Model):
    """Standardises what it is given, so that its defaults suit any protocol."""

    def estimator(self, inputs: int, seed: int) -> Any:
        raise NotImplementedError

    def warm_up(self) -> None:
        self.estimator(1, 0)

    def memory(self, rows: int, inputs: int) -> Need:
        return Need(_COPIES * FLOAT * rows * inputs)

    def fit(self, training: Training) -> Fitted:
        return fit_standardised(self._fit, training)

    def _fit(self, training: Training) -> FittedEstimator:
        estimator = self.estimator(training.x.shape[1], training.streams.integer("model"))
        with warnings.catch_warnings():
            # A setting at its bound is how a Gaussian process ignores an input, or finds no noise.
            warnings.filterwarnings("ignore", "The optimal value found for dimension")
            return FittedEstimator(self._trained(estimator, training))

    def _trained(self, estimator: Any, training: Training) -> Any:
        return estimator.fit(training.x, training.y)


@dataclass(frozen=True)
class Decisions(Fitted):
    """A classifier's decision function, class-major. A class that it never saw gets less than any other."""

    estimator: Any
    classes: int

    def predict(self, x: Matrix) -> Prediction:
        found = self.estimator.decision_function(x).T
        found = np.array([-found, found]) if found.ndim == 1 else found
        outputs = np.tile(found.min(axis=0) - 1, (self.classes, 1))
        outputs[self.estimator.classes_] = found
        return Prediction(outputs)


class TwoWayBaseline(Classifying, Baseline):
    """One that scikit-learn also has a classifier for."""

    def classifier(self, inputs: int, seed: int) -> Any:
        raise NotImplementedError

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(exclude={"class_weight"})

    def warm_up_classes(self) -> None:
        self.classifier(1, 0)

    def fit_classes(self, training: Training) -> Fitted:
        return fit_on_standardised_inputs(self._fit_classes, training)

    def _trained_classifier(self, training: Training) -> Any:
        classifier = self.classifier(training.x.shape[1], training.streams.integer("model"))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The optimal value found for dimension")
            return self._trained_on_classes(classifier, self.weighted(training))

    def _trained_on_classes(self, classifier: Any, training: Training) -> Any:
        weights = {"sample_weight": training.weights} if self.class_weight else {}
        return classifier.fit(training.x, training.labels, **weights)

    def _decisions(self, training: Training) -> Decisions:
        return Decisions(self._trained_classifier(training), training.classes)

    def _fit_classes(self, training: Training) -> Fitted:
        if not np.ptp(training.labels):
            return class_shares(training)
        decisions = self._decisions(training)
        if hasattr(decisions.estimator, "predict_proba"):
            return FittedEstimatorClassifier.of(decisions.estimator, training)
        divisions = judging_folds(training, FOLDS) if training.context.needs_intervals else []
        mixed = [(fit, held) for fit, held in divisions if np.ptp(training.labels[fit])]
        found = out_of_fold(self._decisions, training, mixed)
        outputs = found.prediction.mean.reshape(training.classes, -1).T
        return LargestOutput(decisions, fit_gain(tamed(outputs), training.labels[found.rows]))


class OnlyForClasses(TwoWayBaseline):
    def for_numbers(self) -> Model:
        raise ValueError("is for classes")
