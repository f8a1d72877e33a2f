"""The stacked committee as an estimator."""

from typing import Self

from numpy.typing import ArrayLike

from elmbench.estimators.base import IntervalRegressor, RandomState
from elmbench.models.base import Fitted, Model
from elmbench.models.training import Training
from elmbench.numerics.repeats import first_rows, paste_codes


def pasted_once(training: Training) -> Training:
    """Keep one paste of a table that was pasted several times, so that it gives the same model."""
    return training.subset(first_rows(paste_codes(training.x, training.y, training.folds.groups)))


class StackedCommitteeRegressor(IntervalRegressor):
    """Tanh networks and kernel ELMs, stacked on left-out rows, with intervals: `stacked-committee`.

    It always standardises. Options left at None take the model's defaults. Fitting sets
    `member_weights_`, by member name, and `relevance_`, a share for each input.

    >>> from sklearn.datasets import make_friedman1
    >>> X, y = make_friedman1(120, noise=0.1, random_state=0)
    >>> model = StackedCommitteeRegressor(random_state=0).fit(X[:100], y[:100])
    >>> low, high = model.predict_interval(X[100:], level=0.9)
    """

    def __init__(
        self,
        neurons: int | None = None,
        *,
        iterations: int | None = None,
        tuning_rows: int | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.iterations = iterations
        self.tuning_rows = tuning_rows
        self.random_state = random_state

    def _model_name(self) -> str:
        return "stacked-committee"

    def _fit_model(self, model: Model, training: Training) -> Fitted:
        return super()._fit_model(model, pasted_once(training))

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """With `groups`, rows are left out a group at a time, and intervals are for groups not yet seen."""
        return self._fit(X, y, groups=groups)
