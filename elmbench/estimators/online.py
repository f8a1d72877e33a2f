"""A network that learns from a stream."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from elmbench.arrays import Matrix, Vector
from elmbench.estimators.base import Given, RandomState, Regressor
from elmbench.models.base import Training
from elmbench.models.standardised import Rescaled, fit_standardised
from elmbench.numerics.scaling import Scaler
from elmbench.parts import using_parts
from elmbench.seeds import Streams

_SPARE_ROWS = 50  # the paper's first block has this many rows more than there are neurons
_FAR = 10  # standard deviations


class OSELMRegressor(Regressor):
    """Least squares on a random layer, updated by `partial_fit` in constant memory: `os-elm`.

    However the rows are divided among calls, the result is that of one `fit`. For that, `standardize` takes
    its means and deviations from the first `neurons` + 50 rows. If those are not typical, scale the data
    yourself and turn it off. `activation="rbf"` gives radial nodes.

    Fitting sets `coef_`, `n_samples_seen_`, and `hidden_weights_` and `hidden_biases_`, or for radial nodes
    `centres_` and `spreads_`. They are for the data as standardised.
    """

    fitted_: Any
    _first_rows: Training | None

    def __init__(
        self,
        neurons: int = 100,
        *,
        activation: Given = "sigmoid",
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.activation = activation
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "os-elm"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._learn(X, y, afresh=True)

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._learn(X, y, afresh=not hasattr(self, "fitted_"))

    def _learn(self, X: ArrayLike, y: ArrayLike, afresh: bool) -> Self:
        model = self._model()
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True, reset=afresh)
        target = np.asarray(target, dtype=np.float64)
        if afresh:
            self._seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            self._first_rows = Training(x[:0], target[:0], Streams((self._seed,)))
        with using_parts(model, self._seed):
            if (first := self._first_rows) is not None:  # until the first block is whole, it is fitted anew
                lacking = self.neurons + _SPARE_ROWS - len(first.y)
                first = replace(
                    first, x=np.vstack([first.x, x[:lacking]]), y=np.r_[first.y, target[:lacking]]
                )
                if self.standardize:
                    self.fitted_ = fit_standardised(model.fit, first)
                else:
                    self.fitted_ = Rescaled(model.fit(first), Scaler(), Scaler())
                self._first_rows = first if len(target) < lacking else None
                x, target = x[lacking:], target[lacking:]
            if len(target):
                self._update(x, target)
        self.converged_ = True
        self._keep_learnt()
        return self

    def _update(self, x: Matrix, y: Vector) -> None:
        x, y = self.fitted_.inputs.apply(x), self.fitted_.target.apply(y)
        if self.standardize and (sizes := np.abs(x).mean(axis=0)).max() > _FAR:
            warnings.warn(
                f"input {sizes.argmax()} lies far outside the first rows, which set the scale. "
                "Shuffle the rows, or scale them yourself and pass standardize=False.",
                stacklevel=4,
            )
        self.fitted_ = replace(self.fitted_, fitted=self.fitted_.fitted.taught(x, y))
