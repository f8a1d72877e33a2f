"""The classifiers. Each takes the parameters of its regressor, and most take `class_weight` too.

That is "balanced", or a weight for each label, as in scikit-learn.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from elmbench.arrays import Matrix
from elmbench.estimators.base import Estimator, Given, RandomState
from elmbench.estimators.committees import committee_name
from elmbench.estimators.networks import check_kernel_size, rvfl_name
from elmbench.estimators.stacked import pasted_once
from elmbench.models.base import Fitted, Model
from elmbench.models.classifiers import balanced_weights
from elmbench.models.one_vs_rest import LargestOutput
from elmbench.models.standardised import Rescaled, fit_on_standardised_inputs
from elmbench.models.training import Training
from elmbench.numerics.repeats import row_codes
from elmbench.seeds import Streams

_MOST_SPELT_OUT = 5000  # rows


def spelt_out(training: Training) -> Training:
    """Repeat each row as often as its whole weight says, and sort the rows if any then repeats.

    A weight of 2 and two copies then give the same fit. Merging the copies would be wrong: with all of them
    left out at once, only the other labels of the same inputs would be left to calibrate by.
    """
    weights = training.weights
    if weights is not None and not (weights % 1).any() and weights.sum() <= _MOST_SPELT_OUT:
        rows = np.repeat(np.arange(len(weights)), weights.astype(np.intp))
        training = replace(training.subset(rows), weights=None)
    if row_codes(training.x, training.y).max() + 1 == len(training.y):
        return training
    return training.subset(np.lexsort([training.y, *training.x.T]))


class Classifier(ClassifierMixin, Estimator):
    """Fitting sets `classes_`. A network also has `coef_`, a row for each class, and `temperature_`."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A row of weight 2 counts as two. `class_weight` multiplies these weights."""
        return self._fit(X, y, sample_weight)

    def _training(self, X: ArrayLike, y: ArrayLike, streams: Streams) -> Training:
        x, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return Training(x, codes.astype(np.float64), streams, classes=len(self.classes_), strata=codes)

    def _with_class_weight(self, training: Training) -> Training:
        if (given := self.get_params(deep=False).get("class_weight")) is None:
            return training
        if given == "balanced":
            return replace(training, weights=balanced_weights(training))
        weights = compute_sample_weight(given, self.classes_)[training.labels]
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
            raise ValueError(f"class_weight needs finite weights, none below 0 and not all 0; found {given}")
        return replace(training, weights=weights if training.weights is None else weights * training.weights)

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        training = spelt_out(training)
        fit, weighted = model.for_classes().fit, self._with_class_weight(training)
        return (
            fit_on_standardised_inputs(fit, weighted, training.weights) if self.standardize else fit(weighted)
        )

    def _decisions(self, rows: Matrix) -> Matrix:
        """Return a network's outputs, a column for each class. Other models give their log probabilities."""
        fitted = self.fitted_
        if isinstance(fitted, Rescaled):
            rows, fitted = fitted.inner_inputs(rows), fitted.fitted
        if isinstance(fitted, LargestOutput):
            return fitted.outputs(rows)
        return np.log(np.maximum(fitted.predict(rows).probabilities, np.finfo(float).tiny))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return a score for each class, of which the largest wins.

        For two classes it is one score, half the lead of `classes_[1]`: a network's output for targets of ±1.
        """
        scores = self._decisions(self._rows(X))
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.classes_[self.fitted_.predict_mean(rows).astype(np.intp)]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The calibrated probability of each class, in the order of `classes_`."""
        rows = self._rows(X)
        return self.fitted_.predict(rows).arrays()["probabilities"]


class ELMClassifier(Classifier):
    """One random hidden layer with an output for each class: the model `elm`, or with `C`, `ridge-elm`."""

    def __init__(
        self,
        neurons: int = 100,
        *,
        C: float | None = None,
        activation: Given = "tanh",
        weights: str | None = None,
        bias: float | str | None = None,
        direct_links: bool = False,
        class_weight: str | dict[Any, float] | None = None,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.C = C
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.direct_links = direct_links
        self.class_weight = class_weight
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "elm" if self.C is None else "ridge-elm"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = (
            self.C is None
        )  # on few rows it interpolates, whatever their weights
        return tags


class KernelELMClassifier(Classifier):
    """Ridge classification with the kernel exp(-gamma ‖u - v‖²): `kernel-elm` (Huang et al. 2012)."""

    random_state = 0  # nothing is drawn

    def __init__(
        self,
        C: float = 1.0,
        *,
        gamma: float | None = None,
        class_weight: str | dict[Any, float] | None = None,
        standardize: bool = True,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.standardize = standardize

    def _model_name(self) -> str:
        return "kernel-elm"

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        check_kernel_size(3, training, "ELMClassifier")
        return super()._fit_model(model, training)


class RVFLClassifier(Classifier):
    """Ridge on the inputs and a random layer: `rvfl`, or with `layers` above 1, the ensemble `ed-rvfl`."""

    def __init__(
        self,
        neurons: int = 100,
        *,
        layers: int = 1,
        C: float | Sequence[float] = 1.0,
        combine: str = "median",
        batch_norm: bool = False,
        activation: Given = "tanh",
        weights: str = "scaled",
        bias: float | str | None = None,
        class_weight: str | dict[Any, float] | None = None,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.layers = layers
        self.C = C
        self.combine = combine
        self.batch_norm = batch_norm
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.class_weight = class_weight
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return rvfl_name(self.layers, self.C, self.batch_norm)


class CommitteeClassifier(Classifier):
    """ELMs combined by `rule`, as for `CommitteeRegressor`. The classes share each member's weight."""

    def __init__(
        self,
        neurons: int = 100,
        members: int = 100,
        *,
        rule: Given = "bayes",
        params: dict[str, Any] | None = None,
        activation: Given = "tanh",
        weights: str = "normal",
        bias: float | None = None,
        leave_one_out: bool = False,
        class_weight: str | dict[Any, float] | None = None,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.members = members
        self.rule = rule
        self.params = params
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.leave_one_out = leave_one_out
        self.class_weight = class_weight
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return committee_name(self.rule, self.params)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = (
            True  # on few rows its members interpolate, whatever the rows' weights
        )
        return tags


class StackedCommitteeClassifier(Classifier):
    """Gaussian process classifiers, kernel ELMs and a network, stacked on left-out rows: `stacked-committee`.

    It always standardises. Options left at None take the model's defaults. Fitting sets `member_weights_`.
    """

    def __init__(
        self,
        neurons: int | None = None,
        *,
        iterations: int | None = None,
        tuning_rows: int | None = None,
        class_weight: str | dict[Any, float] | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.iterations = iterations
        self.tuning_rows = tuning_rows
        self.class_weight = class_weight
        self.random_state = random_state

    def _model_name(self) -> str:
        return "stacked-committee"

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        return model.for_classes().fit(self._with_class_weight(pasted_once(training)))

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """With `groups`, whole groups are left out, and the probabilities are for groups not yet seen."""
        return self._fit(X, y, groups=groups)
