"""Standard regressors from scikit-learn, to set beside the networks."""

import warnings
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from elmbench.models.base import Fitted, Model, Training
from elmbench.models.external import FittedEstimator
from elmbench.models.held_out import validation_rows
from elmbench.models.memory import FLOAT, Need
from elmbench.models.options import Count, Positive
from elmbench.models.standardised import fit_standardised

_COPIES = 4  # of the inputs, ours and scikit-learn's together
EARLY_STOPPING_ROWS, _EARLY_STOPPING_SHARE = 10_000, 0.1  # scikit-learn's, for boosting
_GP_GRADIENT_COPIES, _GP_MOST_INPUTS = 3.3, 100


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


class Ridge(Baseline):
    """Linear ridge regression."""

    alpha: Positive | None = None
    """The penalty; by default leave-one-out cross-validation sets it."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn import linear_model

        return linear_model.Ridge(self.alpha) if self.alpha else linear_model.RidgeCV(np.logspace(-4, 4, 33))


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


class ExtraTrees(Baseline):
    """Extremely randomised trees."""

    n_estimators: Count = 100
    """Trees."""
    min_samples_leaf: Count = 1
    """Fewest rows in a leaf."""
    max_features: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Share of the inputs tried at each split."""

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.ensemble import ExtraTreesRegressor

        return ExtraTreesRegressor(**self.model_dump(), random_state=seed)


class Boosting(Baseline):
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

        return HistGradientBoostingRegressor(**self.model_dump(), random_state=seed)

    def _trained(self, estimator: Any, training: Training) -> Any:
        if not training.ordered or len(training.y) <= EARLY_STOPPING_ROWS:
            return super()._trained(estimator, training)
        fit, stop = map(training.subset, validation_rows(training, _EARLY_STOPPING_SHARE))
        return estimator.set_params(early_stopping=True).fit(fit.x, fit.y, X_val=stop.x, y_val=stop.y)


class GpArd(Baseline):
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

    def fit(self, training: Training) -> Fitted:
        if len(training.y) > self.max_rows:
            raise ValueError(f"{len(training.y)} training rows are more than max_rows ({self.max_rows})")
        return super().fit(training)

    def estimator(self, inputs: int, seed: int) -> Any:
        from sklearn.gaussian_process import GaussianProcessRegressor
        from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

        signal = ConstantKernel(1.0, (1e-3, 1e3)) * RBF(np.full(inputs, np.sqrt(inputs)), (1e-2, 1e3))
        kernel = signal + WhiteKernel(0.1, (1e-6, 10))
        return GaussianProcessRegressor(kernel, n_restarts_optimizer=self.restarts, random_state=seed)
