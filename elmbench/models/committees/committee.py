"""What all committees of least-squares ELMs share. A committee adds only its rule for combining."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Outcome, Training, Trial
from elmbench.models.committees.members import Members, Votes, fit_member
from elmbench.models.external import FittedEstimator
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.network import RandomNetworks
from elmbench.models.options import Count
from elmbench.numerics.evidence import Posterior
from elmbench.numerics.hidden import HiddenLayer, columns_of
from elmbench.numerics.least_squares import solver_bytes
from elmbench.numerics.leave_one_out import leave_one_out
from elmbench.numerics.prediction import Prediction

Combination = Vector | Posterior | Fitted
"""The members' weights, a distribution over them, or a model whose inputs are the members' predictions."""


def _combined(combination: Combination, predictions: Matrix) -> Prediction:
    if isinstance(combination, Posterior):
        return combination.predict(predictions)
    if isinstance(combination, Fitted):
        return combination.predict(predictions.T)
    return Prediction(combination @ predictions)


def _combined_mean(combination: Combination, predictions: Matrix) -> Vector:
    if isinstance(combination, Fitted):
        return combination.predict_mean(predictions.T)
    return (combination.mean if isinstance(combination, Posterior) else combination) @ predictions


@dataclass(frozen=True)
class FittedCommittee(Fitted):
    layers: list[HiddenLayer]
    output_weights: list[Vector]
    combination: Combination

    def predict(self, x: Matrix) -> Prediction:
        columns = columns_of(x)
        members = zip(self.layers, self.output_weights, strict=True)
        return _combined(self.combination, np.array([layer.predict(w, columns) for layer, w in members]))

    def learnt(self) -> dict[str, Any]:
        if isinstance(self.combination, FittedEstimator):
            return {"rule": self.combination.estimator}
        return (
            self.combination.learnt()
            if isinstance(self.combination, Posterior)
            else {"coef": self.combination}
        )


class Committee(RandomNetworks):
    members: Count = 100
    """Networks in the committee."""

    def combine(self, votes: Votes, training: Training) -> Combination:
        """The weights of the first `self.members` members."""
        raise NotImplementedError(f"{type(self).__name__} defines no combine method")

    @property
    def uses_leave_one_out(self) -> bool:
        return False

    @property
    def shared_work(self) -> Hashable:
        return ("members", self.activation, self.weights, self.bias)

    def memory(self, rows: int, inputs: int) -> Need:
        networks = FLOAT * self.members * self.neurons * (inputs + 1)
        needed = networks + solver_bytes(rows, self.neurons) + solver_bytes(rows, self.members)
        return Need(
            needed, "Lower `members` or `neurons`, or use fewer rows with `subsample` and `max_test`."
        )

    @classmethod
    def prepared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        passes = 2 if any(model.uses_leave_one_out for model in models) else 1
        networks = len({model.neurons for model in models}) * max(model.members for model in models)
        return FLOAT * networks * (passes * rows + test_rows)

    @classmethod
    def prepare(cls, models: Sequence[Self], trial: Trial) -> dict[int, Members]:
        training = trial.training
        sizes = sorted({model.neurons for model in models})
        count = max(model.members for model in models)
        widest = max(models, key=lambda model: model.neurons)
        train_columns, test_columns = columns_of(training.x), columns_of(trial.x_test)
        fitted = np.empty((len(sizes), count, len(training.y)))
        left_out = np.empty_like(fitted) if any(model.uses_leave_one_out for model in models) else None
        test = np.empty((len(sizes), count, len(trial.x_test)))
        layers, output_weights = [], []
        for member in range(count):
            layer = HiddenLayer(widest.draw_weights(training, member), widest.activation)
            weights, fitted[:, member], blocks = fit_member(layer, train_columns, training.y, sizes)
            with training.stopwatch.timing("predict"):
                test[:, member] = layer.predict(weights, test_columns)
            if left_out is not None:
                left_out[:, member] = leave_one_out(blocks, training.y, sizes)
            layers.append(layer)
            output_weights.append(weights)
            training.progress((member + 1) / count)
        return {
            size: Members(
                layers=[HiddenLayer(layer.weights[:size], layer.activation) for layer in layers],
                output_weights=[weights[position, :size] for weights in output_weights],
                fitted=Votes(fitted[position], training.y),
                left_out=None if left_out is None else Votes(left_out[position], training.y),
                test=test[position],
            )
            for position, size in enumerate(sizes)
        }

    def _combination(self, pool: Members, training: Training) -> Combination:
        votes = pool.left_out if self.uses_leave_one_out and pool.left_out else pool.fitted
        return self.combine(votes, training)

    def evaluate(self, trial: Trial, prepared: dict[int, Members]) -> Outcome:
        pool = prepared[self.neurons]
        combination = self._combination(pool, trial.training)
        with trial.training.stopwatch.timing("untimed"):
            train = _combined_mean(combination, pool.fitted.predictions[: self.members])
        with trial.training.stopwatch.timing("predict"):
            return Outcome(train, _combined(combination, pool.test[: self.members]))

    def fit(self, training: Training) -> FittedCommittee:
        pool = self.prepare([self], Trial(training, training.x[:1]))[self.neurons]
        return FittedCommittee(pool.layers, pool.output_weights, self._combination(pool, training))
