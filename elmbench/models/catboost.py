"""CatBoost, as a baseline. It is an optional dependency."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted
from elmbench.models.classifiers import Classifying, FittedClassifier, class_shares
from elmbench.models.options import Count, Positive
from elmbench.models.standardised import fit_on_standardised_inputs, fit_standardised
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction


def _catboost() -> Any:
    try:
        import catboost
    except ModuleNotFoundError:
        raise ModuleNotFoundError("it needs its extra: in a checkout, pip install '.[catboost]'") from None
    return catboost


@dataclass(frozen=True)
class FittedCatBoost(Fitted):
    regressor: Any

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.regressor.predict(x, thread_count=1))


@dataclass(frozen=True)
class FittedCatBoostClassifier(FittedClassifier):
    classifier: Any
    classes: int

    def predict(self, x: Matrix) -> ClassPrediction:
        probabilities = np.zeros((len(x), self.classes))
        probabilities[:, self.classifier.classes_] = self.classifier.predict_proba(x, thread_count=1)
        return ClassPrediction.of(probabilities)


class CatBoost(Classifying):
    """Gradient boosting by CatBoost, on one thread. Needs the extra `catboost`."""

    iterations: Count | None = None
    """Trees. Like the other options, it is by default left to CatBoost."""
    learning_rate: Positive | None = None
    """Shrinkage of each tree."""
    depth: Annotated[int, Field(ge=1, le=16)] | None = None
    """Levels of each tree."""
    l2_leaf_reg: Positive | None = None
    """The penalty on the leaves' values."""

    def warm_up(self) -> None:
        _catboost()

    def fit(self, training: Training) -> Fitted:
        return fit_standardised(self._fit, training)  # CatBoost holds its data in float32

    def fit_classes(self, training: Training) -> Fitted:
        return fit_on_standardised_inputs(self._fit_classes, training)

    def _arguments(self, training: Training) -> dict[str, Any]:
        return self.model_dump(exclude={"class_weight"}, exclude_none=True) | {
            "random_seed": training.streams.integer("model"),
            "thread_count": 1,
            "allow_const_label": True,
            "allow_writing_files": False,
            "verbose": False,
        }

    def _fit(self, training: Training) -> FittedCatBoost:
        regressor = _catboost().CatBoostRegressor(**self._arguments(training))
        return FittedCatBoost(regressor.fit(training.x, training.y))

    def _fit_classes(self, training: Training) -> Fitted:
        if not np.ptp(training.labels):
            return class_shares(training)
        classifier = _catboost().CatBoostClassifier(**self._arguments(training))
        classifier.fit(training.x, training.labels, sample_weight=self.weighted(training).weights)
        return FittedCatBoostClassifier(classifier, training.classes)
