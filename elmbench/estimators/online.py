"""A network that learns from a stream."""

import warnings
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.estimators.base import Estimator, Given, RandomState, Regressor, with_sample_weight
from elmbench.estimators.classifiers import Classifier, spelt_out
from elmbench.models.base import Model
from elmbench.models.one_vs_rest import OneVsRest, signs
from elmbench.models.standardised import Rescaled, fit_on_standardised_inputs, fit_standardised
from elmbench.models.training import Training
from elmbench.numerics.hidden import BLOCK_ROWS
from elmbench.numerics.probabilities import fit_gain, softmax
from elmbench.numerics.scaling import Scaler
from elmbench.parts import using_parts
from elmbench.process_state import keeping_warning_filters
from elmbench.seeds import Streams

_SPARE_ROWS = 50  # the paper's first block has this many rows more than there are neurons
_RECENT_ROWS = 1000  # whose outputs calibrate a classifier
_FAR = 10  # standard deviations


class _Streaming(Estimator):
    """What the two estimators share. Its targets are numbers, or a column of ±1 for each class."""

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

    def _learn(
        self, x: Matrix, target: Vector, afresh: bool, streaming: bool, weights: Vector | None = None
    ) -> Self:
        model = self._model().model_copy(update={"chunk": BLOCK_ROWS})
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
                self._start(model, x, target, weights)
            else:
                self._update(x, target)
        self.converged_ = True
        self._keep_learnt()
        return self

    def _start(self, model: Model, x: Matrix, y: Vector, weights: Vector | None = None) -> None:
        training = Training(x, y, Streams((self._seed,)), weights=weights)
        if not self.standardize:
            self.fitted_ = Rescaled(model.fit(training), Scaler(), Scaler())
        elif y.ndim == 1:
            self.fitted_ = fit_standardised(model.fit, training)
        else:
            self.fitted_ = fit_on_standardised_inputs(model.fit, training, weights)

    def _update(self, x: Matrix, y: Vector) -> None:
        if not len(y):
            return
        x, y = self.fitted_.inputs.apply(x), self.fitted_.target.apply(y)
        if self.standardize and (sizes := np.abs(x).mean(axis=0)).max() > _FAR:
            warnings.warn(
                f"input {sizes.argmax()} lies far outside the first rows, which set the scale. "
                "Shuffle the rows, or scale them yourself and pass standardize=False.",
                stacklevel=5,
            )
        self.fitted_ = replace(self.fitted_, fitted=self.fitted_.fitted.updated(x, y))


class OSELMRegressor(Regressor, _Streaming):
    """Least squares on a random layer, updated by `partial_fit` in constant memory: `os-elm`.

    However the rows are divided among calls, the result is the same. For that, `standardize` takes
    its means and deviations from the first `neurons` + 50 rows. If those are not typical, scale the data
    yourself and turn it off. `activation="rbf"` gives radial nodes.

    Fitting sets `coef_`, `n_samples_seen_`, and `hidden_weights_` and `hidden_biases_`, or for radial nodes
    `centres_` and `spreads_`. They are for the data as standardised.
    """

    @keeping_warning_filters
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn afresh from these rows, all of which set the scale."""
        return self._learn(*self._checked(X, y, True), afresh=True, streaming=False)

    @keeping_warning_filters
    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from these rows too."""
        afresh = not hasattr(self, "fitted_")
        return self._learn(*self._checked(X, y, afresh), afresh=afresh, streaming=True)

    def _checked(self, X: ArrayLike, y: ArrayLike, afresh: bool) -> tuple[Matrix, Vector]:
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True, reset=afresh)
        return x, np.asarray(target, dtype=np.float64)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if isinstance(first := state.get("_first_rows"), Training):  # as version 0.2.0 pickled them
            state = state | {"_first_rows": (first.x, first.y)}
        super().__setstate__(state)


class OSELMClassifier(Classifier, _Streaming):
    """`os-elm` with an output for each class. The parameters and the scaling are as for `OSELMRegressor`.

    Its probabilities are calibrated on up to 1,000 recent rows, each predicted before it was learnt.
    """

    @keeping_warning_filters
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn afresh from these rows, all of which set the scale. A row of weight 2 counts as two."""
        training = spelt_out(with_sample_weight(self._training(X, y, Streams((0,))), sample_weight))
        targets = signs(training.labels, training.classes)
        self._learn(training.x, targets, afresh=True, streaming=False, weights=training.weights)
        scaled = replace(training, x=self.fitted_.inputs.apply(training.x), streams=Streams((self._seed,)))
        model = cast(OneVsRest, self._model())
        found = model.out_of_fold_outputs(self.fitted_.fitted, model.share_classes([model], scaled))
        self._recent = np.empty((0, training.classes + 1))
        weights = None if training.weights is None else training.weights[found.rows][-_RECENT_ROWS:]
        outputs = found.prediction.mean.reshape(training.classes, -1)
        return self._calibrated(outputs, training.labels[found.rows], weights)

    @keeping_warning_filters
    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn from these rows too. The first call needs all the `classes` that will come."""
        afresh = not hasattr(self, "fitted_")
        x, labels = validate_data(self, X, y, dtype=np.float64, order="C", reset=afresh)
        check_classification_targets(labels)
        if afresh:
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            self.classes_ = np.unique(classes)
            self._recent = np.empty((0, len(self.classes_) + 1))
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise ValueError(f"classes={classes} is not the same as on the first call: {self.classes_}")
        if (unknown := np.setdiff1d(labels, self.classes_)).size:
            raise ValueError(f"the label {unknown[0]!r} is not among the classes of the first call")
        codes = np.searchsorted(self.classes_, labels)
        # Until the rows outnumber the neurons well, the outputs swing too widely to calibrate later ones.
        judged = slice(0 if afresh or self.n_samples_seen_ < 2 * self.neurons else None)
        outputs = np.empty((len(self.classes_), 0)) if judged.stop == 0 else self.fitted_.predict_mean(x)
        self._learn(x, signs(codes, len(self.classes_)), afresh=afresh, streaming=True)
        return self._calibrated(outputs, codes[judged])

    def _calibrated(self, outputs: Matrix, codes: Indices, weights: Vector | None = None) -> Self:
        self._recent = np.r_[self._recent, np.c_[outputs.T, codes]][-_RECENT_ROWS:]
        self.temperature_ = 1 / fit_gain(self._recent[:, :-1], self._recent[:, -1].astype(np.intp), weights)
        return self

    def _decisions(self, rows: Matrix) -> Matrix:
        return self.fitted_.predict_mean(rows).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.classes_[self.fitted_.predict_mean(rows).argmax(axis=0)]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The calibrated probability of each class, in the order of `classes_`."""
        rows = self._rows(X)
        return softmax(self.fitted_.predict_mean(rows).T / self.temperature_)
