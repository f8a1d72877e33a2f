"""Any object with `fit` and `predict`, held to the contract in docs/own-model.md."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.classifiers import FittedClassifier
from elmbench.models.later_rows import reads_later_rows, row_by_row
from elmbench.models.options import BY_NAME, built_in_or_own
from elmbench.models.training import Training
from elmbench.numerics.prediction import NoIntervalsError, Prediction
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.parts import Part, parameters_of, seed_globals, using_parts

SEED_PARAMETERS = ("random_state", "seed")


@dataclass(frozen=True)
class FittedEstimator(Fitted):
    estimator: Any
    part: Part | None = None
    """Where it came from, if it is a user's."""
    guarded_length: int = field(default=0, kw_only=True)
    """Above 0, the estimator is asked row by row, since it reads later rows. It was fitted to so many."""

    def _ask(self, method: Callable[[Matrix], Any], x: Matrix, axis: int = 0) -> Any:
        return row_by_row(method, x, self.guarded_length, axis) if self.guarded_length else method(x.copy())

    def guarded(self, training: Training) -> Self:
        """Return a fit whose predictions depend on no later row, if the rows are in order."""

        def answers(estimator: Any, x: Matrix) -> Matrix:
            with using_parts(self.part, 0):  # so that each call draws the same numbers
                return np.column_stack(list(replace(self, estimator=estimator).predict(x).arrays().values()))

        with training.context.stopwatch.timing("untimed"):
            leaks = training.folds.ordered and reads_later_rows(self.estimator, answers, training.x)
        return replace(self, guarded_length=len(training.x)) if leaks else self

    def details(self) -> dict[str, Any]:
        return {"row_by_row": True} if self.guarded_length else {}

    def _broke(self, rule: str) -> ValueError:
        return self.part.broke(rule) if self.part else ValueError(rule)

    def _checked(self, values: Any, rows: int, what: str) -> Vector:
        if values is None:
            raise self._broke(f"predict returned None in place of {what}")
        array = np.asarray(values)
        if array.shape not in ((rows,), (rows, 1)):
            raise self._broke(
                f"predict returned {what} of shape {array.shape}; expected ({rows},) or ({rows}, 1)"
            )
        if array.dtype.kind in "cSU":
            raise self._broke(
                f"predict returned {'complex' if array.dtype.kind == 'c' else 'text as'} {what}"
            )
        array = array.astype(np.float64).ravel()
        if bad := np.count_nonzero(~np.isfinite(array)):
            raise self._broke(f"predict returned NaN or infinite {what} for {bad} of {rows} rows")
        return array

    def predict_mean(self, x: Matrix) -> Vector:
        return self._checked(self._ask(self.estimator.predict, x), len(x), "predictions")

    def _with_std(self, x: Matrix) -> tuple[Vector, Vector]:
        answer = self.estimator.predict(x, return_std=True)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise self._broke("predict(X, return_std=True) must return (predictions, standard deviations)")
        std = self._checked(answer[1], len(x), "standard deviations")
        if (std < 0).any():
            raise self._broke("predict returned negative standard deviations")
        return self._checked(answer[0], len(x), "predictions"), std

    def predict(self, x: Matrix) -> AnyPrediction:
        if "return_std" not in parameters_of(self.estimator.predict):
            return Prediction(self.predict_mean(x))
        try:
            return Prediction(*self._ask(self._with_std, x, axis=1))
        except NoIntervalsError:
            return Prediction(self.predict_mean(x))


@dataclass(frozen=True)
class FittedEstimatorClassifier(FittedEstimator, FittedClassifier):
    known: tuple[int, ...] = ()
    """The codes that its training rows had."""
    classes: int = 0

    def predict_mean(self, x: Matrix) -> Vector:
        codes = super().predict_mean(x)
        if (strange := codes[~np.isin(codes, np.arange(self.classes))]).size:
            raise self._broke(
                f"predict returned {strange[0]:g}; expected a class code from 0 to {self.classes - 1}"
            )
        return codes

    def _decisions(self, x: Matrix) -> Matrix | None:
        """Return the estimator's `decision_function`, if it has one that scores each class."""
        by_pairs = getattr(self.estimator, "decision_function_shape", None) == "ovo" and len(self.known) > 2
        if by_pairs or not hasattr(self.estimator, "decision_function"):
            return None
        given = np.asarray(self._ask(self.estimator.decision_function, x), dtype=np.float64)
        if len(self.known) == 2 and given.shape in ((len(x),), (len(x), 1)):
            given = np.c_[-given, given]
        if given.shape not in ((len(x), len(self.known)), (len(x), self.classes)):
            return None
        return self._by_class(given) if np.isfinite(given).all() else None

    def _by_class(self, given: Matrix) -> Matrix:
        """Add a column of zeros for each class that the estimator never saw."""
        columns = np.zeros((len(given), self.classes))
        columns[:, list(self.known) if given.shape[1] < self.classes else slice(None)] = given
        return columns

    def predict(self, x: Matrix) -> ClassPrediction:
        if not hasattr(self.estimator, "predict_proba"):
            return ClassPrediction(self.predict_mean(x).astype(np.intp), decisions=self._decisions(x))
        given = np.asarray(self._ask(self.estimator.predict_proba, x), dtype=np.float64)
        if given.shape not in ((len(x), len(self.known)), (len(x), self.classes)):
            raise self._broke(
                f"predict_proba returned the shape {given.shape}; expected {len(x), len(self.known)}"
            )
        if not ((given >= 0).all() and np.allclose(given.sum(axis=1), 1, atol=1e-4)):
            raise self._broke("predict_proba must return rows of probabilities that sum to 1")
        probabilities = self._by_class(given / given.sum(axis=1, keepdims=True))
        return ClassPrediction(self.predict_mean(x).astype(np.intp), probabilities)

    @classmethod
    def of(cls, estimator: Any, training: Training, part: Part | None = None) -> "FittedEstimatorClassifier":
        return cls(estimator, part, tuple(np.unique(training.labels).tolist()), training.classes)


def fit_own(part: Part, params: Mapping[str, Any], x: Matrix, y: np.ndarray, seed: int) -> FittedEstimator:
    constructor = part.load()
    seed_globals(seed)
    seeds = {name: seed for name in SEED_PARAMETERS if name in parameters_of(constructor)}
    estimator = constructor(**(seeds | copy.deepcopy(dict(params))))
    estimator.fit(x.copy(), y.copy())
    return FittedEstimator(estimator, part)


class UserModel(Model):
    part: Annotated[Part, built_in_or_own(()), BY_NAME]
    params: dict[str, Any]

    def options(self) -> dict[str, Any]:
        return dict(self.params)

    def fit(self, training: Training) -> FittedEstimator:
        seed = training.streams.integer("model")
        return fit_own(self.part, self.params, training.x, training.y, seed).guarded(training)

    def for_classes(self) -> Model:
        return UserClassifier(part=self.part, params=self.params)


class UserClassifier(UserModel):
    def fit(self, training: Training) -> FittedEstimator:
        seed = training.streams.integer("model")
        estimator = fit_own(self.part, self.params, training.x, training.labels, seed).estimator
        return FittedEstimatorClassifier.of(estimator, training, self.part).guarded(training)
