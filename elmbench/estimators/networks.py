"""Single networks."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from elmbench.estimators.base import Given, RandomState, Regressor
from elmbench.models.base import Fitted, Model
from elmbench.models.memory import FLOAT, Need
from elmbench.models.training import Training


def check_kernel_size(copies: int, training: Training, alternative: str) -> None:
    need = Need(
        copies * FLOAT * len(training.y) ** 2, f"Fit a sample of the rows, or use {alternative} with C."
    )
    need.check(f"the kernel of {len(training.y):,} rows")


def rvfl_name(layers: int, cost: float | Sequence[float], batch_norm: bool) -> str:
    return "rvfl" if layers == 1 and np.ndim(cost) == 0 and not batch_norm else "ed-rvfl"


class ELMRegressor(Regressor):
    """One random hidden layer with least-squares output weights: the model `elm`, or with `C`, `ridge-elm`.

    With `standardize`, inputs and target are standardised for fitting, as random weights need.

    Fitting sets `hidden_weights_` (inputs × neurons), `hidden_biases_` and the output weights `coef_`, which
    are for the data as standardised. A 2-D y shares one hidden layer, with a row of `coef_` for each target.
    """

    def __init__(
        self,
        neurons: int = 100,
        *,
        C: float | None = None,
        activation: Given = "tanh",
        weights: str | None = None,
        bias: float | str | None = None,
        direct_links: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.C = C
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.direct_links = direct_links
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "elm" if self.C is None else "ridge-elm"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(X, y, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class KernelELMRegressor(Regressor):
    """Ridge regression with the kernel exp(-gamma ‖u - v‖²): `kernel-elm` (Huang et al. 2012).

    `gamma` defaults to one over the number of inputs. A kernel too large for the memory raises ValueError.
    Fitting sets `centres_`, `dual_coef_` and `gamma_`, which are for the data as standardised.
    """

    random_state = 0  # nothing is drawn

    def __init__(
        self,
        C: float = 1.0,
        *,
        gamma: float | None = None,
        standardize: bool = True,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.standardize = standardize

    def _model_name(self) -> str:
        return "kernel-elm"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(X, y, sample_weight)

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        check_kernel_size(1, training, "ELMRegressor")
        return super()._fit_model(model, training)


class RVFLRegressor(Regressor):
    """Ridge on the inputs and a random layer: `rvfl`, or with `layers` above 1, the deep ensemble `ed-rvfl`.

    Fitting sets `hidden_weights_`, `hidden_biases_`, `intercept_` and `coef_` (for the inputs, then the
    neurons), on the data as standardised. An ensemble has one of each for every layer, as `C` may too.
    """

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
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return rvfl_name(self.layers, self.C, self.batch_norm)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(X, y, sample_weight)


class RobustELMRegressor(Regressor):
    """An ELM that resists outliers in y, by the `loss` l1, huber, bisquare, cauchy or welsch: `robust-elm`.

    Fitting sets `hidden_weights_`, `hidden_biases_` and `coef_`, on the data as standardised, and `n_iter_`.
    """

    def __init__(
        self,
        neurons: int = 100,
        *,
        loss: str = "l1",
        C: float = 0.1,
        k: float | None = None,
        iterations: int | None = None,
        activation: Given = "tanh",
        weights: str = "scaled",
        bias: float | str | None = None,
        direct_links: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.loss = loss
        self.C = C
        self.k = k
        self.iterations = iterations
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.direct_links = direct_links
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "robust-elm"
