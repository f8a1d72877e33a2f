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
from elmbench.models.base import Model, Training
from elmbench.models.standardised import Rescaled, fit_standardised
from elmbench.numerics.hidden import BLOCK_ROWS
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
    _first_rows: tuple[Matrix, Vector] | None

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
        """Learn afresh from these rows, all of which set the scale."""
        return self._learn(X, y, afresh=True, streaming=False)

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from these rows too."""
        return self._learn(X, y, afresh=not hasattr(self, "fitted_"), streaming=True)

    def _learn(self, X: ArrayLike, y: ArrayLike, afresh: bool, streaming: bool) -> Self:
        model = self._model().model_copy(update={"chunk": BLOCK_ROWS})
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True, reset=afresh)
        target = np.asarray(target, dtype=np.float64)
        if afresh:
            self._seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            self._first_rows = (x[:0], target[:0]) if streaming and self.standardize else None
        with using_parts(model, self._seed):
            if self._first_rows is not None:  # until the first block is whole, it is fitted anew
                lacking = max(self.neurons + _SPARE_ROWS - len(self._first_rows[1]), 0)
                block = np.r_[self._first_rows[0], x[:lacking]], np.r_[self._first_rows[1], target[:lacking]]
                self._start(model, *block)
                self._first_rows = block if len(target) < lacking else None
                self._update(x[lacking:], target[lacking:])
            elif afresh:
                self._start(model, x, target)
            else:
                self._update(x, target)
        self.converged_ = True
        self._keep_learnt()
        return self

    def _start(self, model: Model, x: Matrix, y: Vector) -> None:
        training = Training(x, y, Streams((self._seed,)))
        if self.standardize:
            self.fitted_ = fit_standardised(model.fit, training)
        else:
            self.fitted_ = Rescaled(model.fit(training), Scaler(), Scaler())

    def _update(self, x: Matrix, y: Vector) -> None:
        if not len(y):
            return
        x, y = self.fitted_.inputs.apply(x), self.fitted_.target.apply(y)
        if self.standardize and (sizes := np.abs(x).mean(axis=0)).max() > _FAR:
            warnings.warn(
                f"input {sizes.argmax()} lies far outside the first rows, which set the scale. "
                "Shuffle the rows, or scale them yourself and pass standardize=False.",
                stacklevel=4,
            )
        self.fitted_ = replace(self.fitted_, fitted=self.fitted_.fitted.updated(x, y))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if isinstance(first := state.get("_first_rows"), Training):  # as version 0.2.0 pickled them
            state = state | {"_first_rows": (first.x, first.y)}
        super().__setstate__(state)
