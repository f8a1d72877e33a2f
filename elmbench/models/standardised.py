"""Fitting on standardised inputs and target, and answering in the original units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, HeldOut, Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler


@dataclass(frozen=True)
class Rescaled(Fitted):
    fitted: Fitted
    inputs: Scaler
    target: Scaler

    def predict_mean(self, x: Matrix) -> Vector:
        return self.target.undo(self.fitted.predict_mean(self.inputs.apply(x)))

    def predict(self, x: Matrix) -> Prediction:
        return self.fitted.predict(self.inputs.apply(x)).unscaled(self.target)

    def loss(self, rows: Training) -> float:
        scaled = replace(rows, x=self.inputs.apply(rows.x), y=self.target.apply(rows.y))
        return self.fitted.loss(scaled) * float(self.target.unit) ** 2

    def details(self) -> dict[str, Any]:
        return self.fitted.details()

    def held_out(self, training: Training) -> HeldOut | None:
        found = self.fitted.held_out(training)
        return found and HeldOut(found.rows, found.prediction.unscaled(self.target))

    @property
    def has_stand_in(self) -> bool:
        return self.fitted.has_stand_in

    def stand_in(self, training: Training) -> Fitted | None:
        scaled = replace(training, x=self.inputs.apply(training.x), y=self.target.apply(training.y))
        found = self.fitted.stand_in(scaled)
        return found and Rescaled(found, self.inputs, self.target)

    def ignored_rows(self) -> tuple[int, ...]:
        return self.fitted.ignored_rows()

    def learnt(self) -> dict[str, Any]:
        return self.fitted.learnt()


def fit_standardised(fit: Callable[[Training], Fitted], training: Training) -> Rescaled:
    inputs, target = (Scaler.standard(values, training.weights) for values in (training.x, training.y))
    inputs = inputs.holding_constants(training.x)
    zero = float(target.apply(np.array([training.zero]))[0])
    standardised = replace(training, x=inputs.apply(training.x), y=target.apply(training.y), zero=zero)
    return Rescaled(fit(standardised), inputs, target)


def fit_on_standardised_inputs(fit: Callable[[Training], Fitted], training: Training) -> Rescaled:
    """The same for classes, whose codes stay as they are."""
    inputs = Scaler.standard(training.x).holding_constants(training.x)
    return Rescaled(fit(replace(training, x=inputs.apply(training.x))), inputs, Scaler())
