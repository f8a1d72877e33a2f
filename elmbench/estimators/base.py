"""What the estimators share: from scikit-learn's parameters to a model, and from its fit to attributes."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike
from sklearn import exceptions
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from elmbench.arrays import Matrix, Vector
from elmbench.errors import noting_convergence
from elmbench.estimators.old_pickles import rebuilt
from elmbench.experiment.loader import CONTRACTS, is_own, load_part
from elmbench.models.base import Fitted, Model
from elmbench.models.each_target import EachTarget
from elmbench.models.registry import model_class
from elmbench.models.standardised import fit_standardised
from elmbench.models.training import FoldRule, Training
from elmbench.models.with_part import ModelWithPart
from elmbench.numerics.prediction import NoIntervalsError, Prediction
from elmbench.parts import using_parts
from elmbench.process_state import keeping_warning_filters
from elmbench.seeds import Streams
from elmbench.stored import Packer, unpack

RandomState = int | np.random.RandomState | None
Given = str | Callable[..., Any]
"""A part: a built-in name, `file.py:Name`, `module:Name`, or the class or function itself."""


def _option(name: str, value: Any) -> Any:
    if name in CONTRACTS and isinstance(value, str) and is_own(value):
        try:
            return load_part(name, value, Path.cwd())
        except LookupError as error:
            raise ValueError(str(error)) from None
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _row_weights(sample_weight: ArrayLike, rows: int) -> Vector:
    given = np.full(rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = check_array(given, dtype=np.float64, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}; expected ({rows},)")
    if (weights < 0).any() or not weights.any():
        raise ValueError("sample weights cannot be negative, nor all zero")
    return weights


def with_sample_weight(training: Training, sample_weight: ArrayLike | None) -> Training:
    """Give the rows these weights, and leave out those that weigh nothing."""
    if sample_weight is None:
        return training
    weights = _row_weights(sample_weight, len(training.x))
    return replace(training, weights=weights).subset(np.flatnonzero(weights))


class Estimator(BaseEstimator):
    standardize: bool = False
    random_state: RandomState

    def _model_name(self) -> str:
        raise NotImplementedError

    def _model(self) -> Model:
        """Parameters that are None, or that the chosen model lacks, are not passed on."""
        model = model_class(self._model_name())
        given = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        given.pop("class_weight", None)  # it reaches the model as a weight for each row
        options = {name: _option(name, value) for name, value in given.items() if name in model.model_fields}
        if issubclass(model, ModelWithPart) and isinstance(part := options[model.part_option], str):
            own = {name: _option(name, given[name]) for name in model.built_in_params(part) if name in given}
            options["params"] = own | options.get("params", {})
        return model(**options)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._fit(X, y)

    @keeping_warning_filters
    def _fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        model = self._model()
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        training = self._training(X, y, Streams((seed,)))
        if groups is not None:
            check_consistent_length(training.x, groups)
            training = replace(training, folds=FoldRule(np.unique(np.ravel(groups), return_inverse=True)[1]))
        training = with_sample_weight(training, sample_weight)
        with noting_convergence(unconverged := list[str]()), using_parts(model, seed):
            self.fitted_ = self._fit_model(model, training)
        self.converged_ = not unconverged
        for message in unconverged:  # ours become scikit-learn's, which its users know how to filter
            warnings.warn(message, exceptions.ConvergenceWarning, stacklevel=4)
        self._keep_learnt()
        return self

    def _training(self, X: ArrayLike, y: ArrayLike, streams: Streams) -> Training:
        raise NotImplementedError

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        raise NotImplementedError

    def _learnt(self) -> dict[str, Any]:
        return self.fitted_.learnt()

    def _keep_learnt(self) -> None:
        learnt = {f"{name}_": value for name, value in self._learnt().items()}
        for name in getattr(self, "_learnt_names", ()):  # a fit with other parameters may have set others
            del self.__dict__[name]
        self.__dict__.update(learnt)
        self._learnt_names = list(learnt)

    @property
    def coef_(self) -> Any:
        """The weights of the neurons, or of a committee's members. They are not weights of the inputs.

        scikit-learn's RFE and SelectFromModel take any `coef_` for the inputs' weights. They fail on more
        weights than there are inputs, but would run on as many or fewer, so reading those gives a warning.
        """
        name = type(self).__name__
        if (weights := vars(self).get("coef_")) is None:
            raise AttributeError(f"{name!r} object has no attribute 'coef_'")
        if isinstance(weights, np.ndarray) and weights.shape[-1] <= self.n_features_in_:
            warnings.warn(
                f"The coef_ of {name} weighs its neurons or members, not its inputs, so RFE and "
                "SelectFromModel would choose inputs by chance. SequentialFeatureSelector needs no weights.",
                stacklevel=2,
            )
        return weights

    @keeping_warning_filters
    def _rows(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self, "fitted_")
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    # A pickle holds the estimator's public name and its fit's stored names, so inner modules can move.

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        from elmbench import estimators

        name = type(self).__name__
        if getattr(estimators, name, None) is not type(self):  # a user's subclass goes by its own path
            return super().__reduce_ex__(protocol)
        return estimators._blank, (name,), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "fitted_" in state:
            packer = Packer()
            state["_packed_fit"] = (packer.pack(state.pop("fitted_")), packer.arrays, packer.objects)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle takes its default."""
        parameters = inspect.signature(type(self)).parameters.values()
        state = {one.name: one.default for one in parameters if one.default is not one.empty} | state
        if "_packed_fit" in state:
            state["fitted_"] = unpack(*state.pop("_packed_fit"))
        elif "fitted_" in state:
            state["fitted_"] = rebuilt(state["fitted_"])
        super().__setstate__(state)


class Regressor(RegressorMixin, Estimator):
    def _training(self, X: ArrayLike, y: ArrayLike, streams: Streams) -> Training:
        several = get_tags(self).target_tags.multi_output
        x, target = validate_data(
            self, X, y, dtype=np.float64, order="C", y_numeric=True, multi_output=several
        )
        return Training(x, np.array(target, dtype=np.float64), streams)

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        if training.y.ndim == 2:
            return EachTarget([self._fit_model(model, replace(training, y=y.copy())) for y in training.y.T])
        fit = model.for_numbers().fit
        return fit_standardised(fit, training) if self.standardize else fit(training)

    def predict(self, X: ArrayLike) -> Vector:
        rows = self._rows(X)
        return self.fitted_.predict_mean(rows)


class IntervalRegressor(Regressor):
    def _distribution(self, X: ArrayLike) -> Prediction:
        rows = self._rows(X)
        if (prediction := self.fitted_.predict(rows)).std is None:
            raise NoIntervalsError("intervals need a Bayesian model: use rule='bayes'")
        return prediction

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """With `return_std`, also the standard deviation of a new observation at each row."""
        if not return_std:
            return super().predict(X)
        prediction = self._distribution(X)
        return prediction.mean, prediction.std

    def predict_interval(self, X: ArrayLike, level: float = 0.95) -> tuple[Vector, Vector]:
        """The low and high ends of the interval that should hold this share of new observations."""
        return self._distribution(X).interval(level)
