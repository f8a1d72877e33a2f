"""Any object with `fit` and `predict`, held to the contract in docs/own-model.md."""

import copy
import inspect
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, Outcome, Training, Trial
from elmbench.numerics.prediction import NoIntervalsError, Prediction


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # compiled code may have no signature
        return {}


def _checked(values: Any, rows: int, what: str) -> Vector:
    if values is None:
        raise ValueError(f"predict returned None in place of {what}")
    array = np.asarray(values)
    if array.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"predict returned {what} of shape {array.shape}; expected ({rows},) or ({rows}, 1)")
    if np.iscomplexobj(array):
        raise ValueError(f"predict returned complex {what}")
    array = array.astype(np.float64).ravel()
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise ValueError(f"predict returned NaN or infinite {what} for {bad} of {rows} rows")
    return array


@dataclass(frozen=True)
class FittedEstimator(Fitted):
    estimator: Any

    def predict_mean(self, x: Matrix) -> Vector:
        return _checked(self.estimator.predict(x.copy()), len(x), "predictions")

    def predict(self, x: Matrix) -> Prediction:
        if "return_std" not in parameters_of(self.estimator.predict):
            return Prediction(self.predict_mean(x))
        try:
            answer = self.estimator.predict(x.copy(), return_std=True)
        except NoIntervalsError:
            return Prediction(self.predict_mean(x))
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError("predict(X, return_std=True) must return (predictions, standard deviations)")
        std = _checked(answer[1], len(x), "standard deviations")
        if (std < 0).any():
            raise ValueError("predict returned negative standard deviations")
        return Prediction(_checked(answer[0], len(x), "predictions"), std)


SEED_PARAMETERS = ("random_state", "seed")


class UserModel(Model):
    code_id: str
    """Changes whenever the class's code does."""
    params: dict[str, Any]
    code: Any = None
    """How to get the class: a `user_code.Code`. It travels to a worker once, as an attachment."""

    def options(self) -> dict[str, Any]:
        return dict(self.params)

    def identity(self) -> dict[str, Any]:
        return {"revision": self.revision, "code": self.code_id, "options": self.params}

    @property
    def attachments(self) -> dict[str, Any]:
        return {self.code_id: self.code}

    def __reduce__(self) -> tuple[Any, ...]:
        return _without_code, (self.code_id, self.params)

    def ready(self, attachments: Mapping[str, Any]) -> Self:
        code = attachments[self.code_id]
        code.load()
        return self.model_copy(update={"code": code})

    def evaluate(self, trial: Trial, prepared: Any) -> Outcome:
        with self.code.in_use():
            return super().evaluate(trial, prepared)

    def fit(self, training: Training) -> FittedEstimator:
        constructor = self.code.load()
        seed = training.streams.integer("model")
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - users' models draw from the global generator
        seeds = {name: seed for name in SEED_PARAMETERS if name in parameters_of(constructor)}
        estimator = constructor(**(seeds | copy.deepcopy(self.params)))
        estimator.fit(training.x.copy(), training.y.copy())
        return FittedEstimator(estimator)


def _without_code(code_id: str, params: dict[str, Any]) -> UserModel:
    return UserModel(code_id=code_id, params=params)
