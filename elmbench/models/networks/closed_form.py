"""Models whose leave-one-out errors have a closed form, and those that share a factorisation over C."""

import math
from collections.abc import Hashable, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, Training
from elmbench.models.memory import Need
from elmbench.models.one_vs_rest import HeldOut, OneVsRest, SharedColumns
from elmbench.models.options import Positive
from elmbench.numerics.probabilities import error_count

_ROWS_FOR_A_WEIGHT = 20  # with more, a row's own part in its outputs is too small to sway the temperature
_CALIBRATION_ROWS = 1000


def _within_reach(cost: float) -> float:
    if not 1e-100 <= cost <= 1e100:
        raise ValueError("should lie between 1e-100 and 1e100")
    return cost


Cost = Annotated[Positive, AfterValidator(_within_reach)]


def left_out_losses(errors: Matrix, training: Training) -> Vector:
    """For each model's left-out errors, their sum of squares, or for classes the rows that it gets wrong."""
    y = training.y.T
    totals = error_count(y - errors, y, training.weights) if y.ndim > 1 else np.sum(errors**2, axis=-1)
    return np.where(np.isnan(totals), np.inf, totals)


class ClosedForm(OneVsRest):
    """What `select: loo` needs. `models` have the same `shared_work`."""

    def left_out_memory(self, rows: int, inputs: int) -> Need:
        return self.memory(rows, inputs)

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        """For each model, each row's error when it, or its whole group, takes no part in the fit."""
        raise NotImplementedError

    @classmethod
    def best_left_out(cls, models: Sequence[Self], training: Training) -> tuple[Self, float]:
        """The choice, and its loss."""
        totals = left_out_losses(cls.left_out_errors(models, training), training)
        return models[int(totals.argmin())], float(totals.min())

    def held_out_outputs(self, network: Fitted, shared: SharedColumns) -> HeldOut:
        training, neurons = shared.training, network.details().get("active_neurons", math.inf)
        rows = np.arange(len(training.y))
        if training.ordered or len(rows) < 3 or (training.groups is not None and not np.ptp(training.groups)):
            return super().held_out_outputs(network, shared)
        if training.groups is None and len(rows) > _ROWS_FOR_A_WEIGHT * (neurons + training.x.shape[1]):
            rows = training.streams.rng("calibration").permutation(rows)[:_CALIBRATION_ROWS]
            return network.predict_mean(training.x[rows]), rows
        return training.y.T - shared.left_out_errors[list(shared.models).index(self)], rows


class GridOverC(Model):
    """Models that differ in C alone are fitted together."""

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> Sequence[Fitted]:
        raise NotImplementedError

    def fit(self, training: Training) -> Any:
        return training.shared[self] if training.shared else self.fit_each([self], training)[0]

    @property
    def shared_work(self) -> Hashable | None:
        return (type(self), *(value for name, value in self if name != "C"))

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Any:
        return dict(zip(models, cls.fit_each(models, training), strict=True)) if len(models) > 1 else None
