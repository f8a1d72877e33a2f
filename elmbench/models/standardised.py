"""Fitting on standardised inputs and target, and answering in the original units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Training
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
        scaled = self.fitted.predict(self.inputs.apply(x))
        return Prediction(
            self.target.undo(scaled.mean), None if scaled.std is None else scaled.std * self.target.unit
        )

    def details(self) -> dict[str, Any]:
        return self.fitted.details()


def fit_standardised(fit: Callable[[Training], Fitted], training: Training) -> Rescaled:
    inputs, target = Scaler.standard(training.x), Scaler.standard(training.y)
    return Rescaled(
        fit(replace(training, x=inputs.apply(training.x), y=target.apply(training.y))), inputs, target
    )
