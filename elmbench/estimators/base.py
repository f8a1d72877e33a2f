"""scikit-learn regressors over the code that the runner uses. `elmbench models` explains each option."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from elmbench.arrays import Matrix, Vector
from elmbench.errors import suggest
from elmbench.models.base import Model, Training
from elmbench.models.registry import model_class
from elmbench.models.standardised import fit_standardised
from elmbench.numerics.prediction import NoIntervalsError
from elmbench.seeds import Streams

RandomState = int | np.random.RandomState | None
RULES = ("bayes", "ls", "mean", "ridge", "lasso", "elastic-net")
OPTIMISERS = ("de", "gpso", "lpso")


def _one_of(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ValueError(f"unknown {name} {value!r}. {suggest(value, choices)}")
    return value


class _Regressor(RegressorMixin, BaseEstimator):
    standardize: bool = False
    random_state: RandomState

    def _model_name(self) -> str:
        raise NotImplementedError

    def _model(self) -> Model:
        """Parameters that are None, or that the chosen model lacks, are not passed on."""
        model = model_class(self._model_name())
        options = {k: v for k, v in self.get_params().items() if k in model.model_fields and v is not None}
        return model(**{k: v.tolist() if hasattr(v, "tolist") else v for k, v in options.items()})

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        model = self._model()
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        training = Training(x, np.array(target, dtype=np.float64), Streams((seed,)))
        self.fitted_ = fit_standardised(model.fit, training) if self.standardize else model.fit(training)
        self._keep_details(self.fitted_.details())
        return self

    def _keep_details(self, details: dict[str, Any]) -> None:
        """Make fitted attributes of what the runner would record."""

    def _rows(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self, "fitted_")
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def predict(self, X: ArrayLike) -> Vector:
        rows = self._rows(X)
        return self.fitted_.predict_mean(rows)


class _BayesianRegressor(_Regressor):
    def predict(self, X: ArrayLike, return_std: bool = False) -> Vector | tuple[Vector, Vector]:  # type: ignore[override]
        """With `return_std`, also the standard deviation of a new observation at each row."""
        if not return_std:
            return super().predict(X)
        rows = self._rows(X)
        prediction = self.fitted_.predict(rows)
        if prediction.std is None:
            raise NoIntervalsError("return_std needs a Bayesian model: use rule='bayes'")
        return prediction.mean, prediction.std


class ELMRegressor(_Regressor):
    """One random hidden layer with least-squares output weights: the model `elm`.

    With `standardize`, inputs and target are standardised for fitting, as random weights need.
    """

    def __init__(
        self,
        neurons: int = 100,
        *,
        activation: str = "tanh",
        weights: str = "normal",
        bias: float | None = None,
        direct_links: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.direct_links = direct_links
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "elm"


class CommitteeRegressor(_BayesianRegressor):
    """ELMs combined by `rule`: bayes, ls, mean, ridge, lasso or elastic-net.

    `prior_mean`, `alpha`, `noise_variance`, `leave_one_out` and `return_std` belong to the rule bayes,
    and other rules ignore them. With `standardize`, `noise_variance` is a share of the target's variance.
    """

    def __init__(
        self,
        neurons: int = 100,
        members: int = 100,
        *,
        rule: str = "bayes",
        activation: str = "tanh",
        weights: str = "normal",
        bias: float | None = None,
        prior_mean: str | ArrayLike = "zero",
        alpha: float | None = None,
        noise_variance: float | None = None,
        leave_one_out: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.members = members
        self.rule = rule
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.prior_mean = prior_mean
        self.alpha = alpha
        self.noise_variance = noise_variance
        self.leave_one_out = leave_one_out
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return f"{_one_of('rule', self.rule, RULES)}-committee"


class AnhnaRegressor(_Regressor):
    """ANHNA, scored on held-out training rows, by the `optimiser` de, gpso or lpso.

    `population` and `generations` default to the paper's for that optimiser. Fitting sets
    `active_neurons_`, and `fitness_curve_`, the best held-out RMSE of each generation.
    """

    def __init__(
        self,
        optimiser: str = "de",
        *,
        population: int | None = None,
        generations: int | None = None,
        max_neurons: int = 100,
        min_neurons: int = 10,
        validation: float = 0.3,
        search_rows: int | None = None,
        direct_links: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.optimiser = optimiser
        self.population = population
        self.generations = generations
        self.max_neurons = max_neurons
        self.min_neurons = min_neurons
        self.validation = validation
        self.search_rows = search_rows
        self.direct_links = direct_links
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return f"anhna-{_one_of('optimiser', self.optimiser, OPTIMISERS)}"

    def _keep_details(self, details: dict[str, Any]) -> None:
        self.active_neurons_ = details["active_neurons"]
        self.fitness_curve_ = np.array(details["curves"]["fitness"], dtype=float)


class TunedCommitteeRegressor(_BayesianRegressor):
    """Networks whose input scales are tuned by the evidence, with calibrated intervals: `tuned-committee`.

    It always standardises. Options left at None take the model's defaults.
    """

    def __init__(
        self,
        neurons: int | None = None,
        members: int | None = None,
        *,
        iterations: int | None = None,
        tuning_neurons: int | None = None,
        tuning_rows: int | None = None,
        robust: bool | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.members = members
        self.iterations = iterations
        self.tuning_neurons = tuning_neurons
        self.tuning_rows = tuning_rows
        self.robust = robust
        self.random_state = random_state

    def _model_name(self) -> str:
        return "tuned-committee"
