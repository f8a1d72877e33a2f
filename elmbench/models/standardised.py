"""Fitting on standardised inputs and target, and answering in the original units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.training import Training
from elmbench.models.wrapper import FittedWrapper
from elmbench.numerics.scaling import Scaler


def _scaled(training: Training, inputs: Scaler, target: Scaler) -> Training:
    zero, unit = target.apply(np.array([training.units.zero]))[0], training.units.unit * target.unit
    units = replace(training.units, zero=float(zero), unit=float(unit))
    return replace(training, x=inputs.apply(training.x), y=target.apply(training.y), units=units)


@dataclass(frozen=True)
class Rescaled(FittedWrapper):
    inputs: Scaler
    target: Scaler

    def inner_inputs(self, x: Matrix) -> Matrix:
        return self.inputs.apply(x)

    def inner_training(self, training: Training) -> Training:
        return _scaled(training, self.inputs, self.target)

    def outer_prediction(self, prediction: Any, x: Matrix) -> Any:
        return prediction.unscaled(self.target)


def fit_standardised(fit: Callable[[Training], Fitted], training: Training) -> Rescaled:
    inputs, target = (Scaler.standard(values, training.weights) for values in (training.x, training.y))
    inputs = inputs.holding_constants(training.x)
    return Rescaled(fit(_scaled(training, inputs, target)), inputs, target)


def fit_on_standardised_inputs(
    fit: Callable[[Training], Fitted], training: Training, counts: Vector | None = None
) -> Rescaled:
    """Standardise the inputs alone, since the codes of classes must stay as they are.

    `counts` says how many rows each stands for. The weights of classes do not move the scale.
    """
    inputs = Scaler.standard(training.x, counts).holding_constants(training.x)
    return Rescaled(fit(_scaled(training, inputs, Scaler())), inputs, Scaler())
