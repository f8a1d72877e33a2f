"""Models whose leave-one-out errors have a closed form, and those that share a factorisation over C."""

from collections.abc import Hashable, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model, Training
from elmbench.models.memory import Need
from elmbench.models.options import Positive


def _within_reach(cost: float) -> float:
    if not 1e-100 <= cost <= 1e100:
        raise ValueError("should lie between 1e-100 and 1e100")
    return cost


Cost = Annotated[Positive, AfterValidator(_within_reach)]


def total_squares(errors: Matrix) -> Matrix:
    """Of each row. NaN ranks last."""
    totals = np.sum(errors**2, axis=-1)
    return np.where(np.isnan(totals), np.inf, totals)


class ClosedForm(Model):
    """What `select: loo` needs. `models` have the same `shared_work`."""

    def left_out_memory(self, rows: int, inputs: int) -> Need:
        return self.memory(rows, inputs)

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        """For each model, each row's error when it, or its whole group, takes no part in the fit."""
        raise NotImplementedError

    @classmethod
    def best_left_out(cls, models: Sequence[Self], training: Training) -> tuple[Self, float]:
        """The choice, and the sum of its squared errors."""
        totals = total_squares(cls.left_out_errors(models, training))
        return models[int(totals.argmin())], float(totals.min())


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
