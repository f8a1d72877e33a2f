"""Single networks."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.utils import Tags

from elmbench.estimators.base import Given, RandomState, Regressor


class ELMRegressor(Regressor):
    """One random hidden layer with least-squares output weights: the model `elm`.

    With `standardize`, inputs and target are standardised for fitting, as random weights need.

    Fitting sets `hidden_weights_` (inputs × neurons), `hidden_biases_` and the output weights `coef_`, which
    are for the data as standardised. A 2-D y shares one hidden layer, with a row of `coef_` for each target.
    """

    def __init__(
        self,
        neurons: int = 100,
        *,
        activation: Given = "tanh",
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

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(X, y, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
