"""Standard models from scikit-learn, to set beside the networks."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model
from elmbench.models.baselines.adapter import Baseline, OnlyForClasses, TwoWayBaseline
from elmbench.models.folds import training_folds, validation_rows
from elmbench.models.memory import FLOAT, Need
from elmbench.models.one_vs_rest import signs
from elmbench.models.options import Count, Positive
from elmbench.models.out_of_fold import FOLDS, refits
from elmbench.models.training import Training
from elmbench.numerics.ridge import Features, RidgeProblem

_PENALTIES = np.logspace(-4, 4, 33)
EARLY_STOPPING_ROWS, _EARLY_STOPPING_SHARE = 10_000, 0.1  # scikit-learn's, for boosting
_GP_GRADIENT_COPIES, _GP_MOST_INPUTS = 3.3, 100


class Logistic(OnlyForClasses):
    """Multinomial logistic regression, for classes."""

    C: Positive = 1.0
    """The inverse of the ridge penalty."""

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.C, max_iter=1000)


class Svm(OnlyForClasses):
    """A support vector machine with an RBF kernel, for classes. It gains much from a grid with `select`."""

    C: Positive = 1.0
    """The cost of an error."""
    gamma: Positive | Literal["scale", "auto"] = "scale"
    """The kernel's inverse squared width."""

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.svm import SVC

        return SVC(**self.arguments(), break_ties=True)


def _ridge_path(training: Training) -> tuple[Matrix, Matrix]:
    problem = RidgeProblem(Features.of(training.x.T), list(_PENALTIES), training.weights, intercept=True)
    return problem.solve(training.y)


class Ridge(TwoWayBaseline):
    """Linear ridge regression."""

    alpha: Positive | None = None
    """The penalty; by default leave-one-out sets it, or for rows in order the error on later rows."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn import linear_model

        return linear_model.Ridge(self.alpha) if self.alpha else linear_model.RidgeCV(_PENALTIES)

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV

        return RidgeClassifier(self.alpha) if self.alpha else RidgeClassifierCV(_PENALTIES)

    def _judged_forwards(self, estimator: Any, training: Training) -> Any:
        """Leaving a row out would judge it by later ones, so rows in order choose the penalty forwards."""
        if self.alpha or not training.folds.ordered or training.independent_rows < 3:
            return estimator
        errors = np.zeros(len(_PENALTIES))
        for (weights, intercepts), held in refits(_ridge_path, training, training_folds(training, FOLDS)):
            squares = (weights @ training.x[held].T + intercepts[..., None] - training.y[held].T) ** 2
            squares *= 1.0 if training.weights is None else training.weights[held]
            errors += squares.reshape(len(errors), -1).sum(axis=1)
        return estimator.set_params(alphas=[_PENALTIES[errors.argmin()]])

    def _trained(self, estimator: Any, training: Training) -> Any:
        return super()._trained(self._judged_forwards(estimator, training), training)

    def _trained_on_classes(self, classifier: Any, training: Training) -> Any:
        columns = replace(training, y=signs(training.labels, training.classes))
        return super()._trained_on_classes(self._judged_forwards(classifier, columns), training)


class Svr(Baseline):
    """Support vector regression with an RBF kernel. It gains much from a grid with `select`."""

    C: Positive = 1.0
    """The cost of an error."""
    gamma: Positive | Literal["scale", "auto"] = "scale"
    """The kernel's inverse squared width."""
    epsilon: Annotated[float, Field(ge=0)] = 0.1
    """Errors under this, in standard deviations of the target, cost nothing."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.svm import SVR

        return SVR(**self.model_dump())


class RandomForest(TwoWayBaseline):
    """A random forest."""

    n_estimators: Count = 100
    """Trees."""
    min_samples_leaf: Count = 1
    """Fewest rows in a leaf."""
    max_features: Annotated[float, Field(gt=0, le=1)] | None = None
    """Share of the inputs tried at each split. Default: all for numbers, and their root for classes."""

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(exclude={"class_weight"}, exclude_none=True)

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import RandomForestRegressor

        return RandomForestRegressor(**self.arguments(), random_state=seed)

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(**self.arguments(), random_state=seed)


class ExtraTrees(TwoWayBaseline):
    """Extremely randomised trees."""

    n_estimators: Count = 100
    """Trees."""
    min_samples_leaf: Count = 1
    """Fewest rows in a leaf."""
    max_features: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Share of the inputs tried at each split."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import ExtraTreesRegressor

        return ExtraTreesRegressor(**self.arguments(), random_state=seed)

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import ExtraTreesClassifier

        return ExtraTreesClassifier(**self.arguments(), random_state=seed)


class Boosting(TwoWayBaseline):
    """Histogram gradient boosting."""

    max_iter: Count = 100
    """Trees."""
    learning_rate: Positive = 0.1
    """Shrinkage of each tree."""
    max_leaf_nodes: Annotated[int, Field(ge=2)] = 31
    """Most leaves in a tree."""
    min_samples_leaf: Count = 20
    """Fewest rows in a leaf."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import HistGradientBoostingRegressor

        return HistGradientBoostingRegressor(**self.arguments(), random_state=seed)

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier

        # Its own early stopping would ignore groups and order, and fails on a class of one row.
        return HistGradientBoostingClassifier(**self.arguments(), early_stopping=False, random_state=seed)

    def _trained(self, estimator: Any, training: Training) -> Any:
        if not training.folds.ordered or len(training.y) <= EARLY_STOPPING_ROWS:
            return super()._trained(estimator, training)
        fit, stop = map(training.subset, validation_rows(training, _EARLY_STOPPING_SHARE))
        return estimator.set_params(early_stopping=True).fit(fit.x, fit.y, X_val=stop.x, y_val=stop.y)


class GpArd(TwoWayBaseline):
    """A Gaussian process with an RBF length scale for each input. For small data sets."""

    restarts: Annotated[int, Field(ge=0, le=100)] = 0
    """Further random starts of the optimiser."""
    max_rows: Count = 2000
    """Refuse more training rows than this: time grows with their cube, and memory with their square."""

    def memory(self, rows: int, inputs: int) -> Need:
        """The kernel's gradient has a rows × rows matrix for each input."""
        each_input = _GP_GRADIENT_COPIES * FLOAT * (rows if rows <= self.max_rows else 0) ** 2
        limit = _GP_GRADIENT_COPIES * FLOAT * self.max_rows**2 * _GP_MOST_INPUTS
        advice = "Use fewer inputs, or fewer rows with `subsample`. A higher max_rows raises its limit."
        return Need(each_input * inputs, advice, limit)

    def _checked(self, training: Training) -> Training:
        if len(training.y) > self.max_rows:
            raise ValueError(f"{len(training.y)} training rows are more than max_rows ({self.max_rows})")
        return training

    def fit(self, training: Training) -> Fitted:
        return super().fit(self._checked(training))

    def fit_classes(self, training: Training) -> Fitted:
        return super().fit_classes(self._checked(training))

    def for_classes(self) -> Model:
        if self.class_weight:
            raise ValueError("cannot take class_weight")
        return super().for_classes()

    def classifier(self, inputs: int, seed: int) -> Any:
        from sklearn.gaussian_process import GaussianProcessClassifier

        signal = self.estimator(inputs, seed).kernel.k1
        return GaussianProcessClassifier(signal, n_restarts_optimizer=self.restarts, random_state=seed)

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.gaussian_process import GaussianProcessRegressor
        from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

        signal = ConstantKernel(1.0, (1e-3, 1e3)) * RBF(np.full(inputs, np.sqrt(inputs)), (1e-2, 1e3))
        kernel = signal + WhiteKernel(0.1, (1e-6, 10))
        return GaussianProcessRegressor(kernel, n_restarts_optimizer=self.restarts, random_state=seed)
