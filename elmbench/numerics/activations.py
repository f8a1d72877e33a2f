"""The hidden neurons' functions. A new one is an entry of `ACTIVATIONS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix
from elmbench.parts import Part

Elementwise = Callable[[Matrix], Matrix]
_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


@dataclass(frozen=True)
class ActivationFunction:
    function: Elementwise
    """It may overwrite its argument, which is C-contiguous."""
    inverse: Elementwise | None = None
    """For outputs between 0 and 1."""


def _tanh(stimuli: Matrix) -> Matrix:
    from elmbench.numerics.compiled import tanh_in_place  # planning and tables should not wait for Numba

    tanh_in_place(stimuli.reshape(-1))
    return stimuli


def _sigmoid(stimuli: Matrix) -> Matrix:
    stimuli *= 0.5
    _tanh(stimuli)
    stimuli += 1.0
    stimuli *= 0.5
    return stimuli


def _selu(stimuli: Matrix) -> Matrix:
    return _SELU_SCALE * (np.maximum(stimuli, 0) + _SELU_ALPHA * np.expm1(np.minimum(stimuli, 0)))


ACTIVATIONS = {
    "tanh": ActivationFunction(_tanh, np.arctanh),
    "sigmoid": ActivationFunction(_sigmoid, lambda h: np.log(h / (1 - h))),
    "relu": ActivationFunction(lambda z: np.maximum(z, 0)),
    "sine": ActivationFunction(np.sin),
    "hardlim": ActivationFunction(lambda z: np.heaviside(z, 1)),
    "tribas": ActivationFunction(lambda z: np.maximum(1 - np.abs(z), 0)),
    "radbas": ActivationFunction(lambda z: np.exp(-z * z)),
    "selu": ActivationFunction(_selu, lambda h: h / _SELU_SCALE),
}


def _checked(part: Part, function: Elementwise) -> Elementwise:
    def apply(values: Matrix) -> Matrix:
        given = values.T  # a row for each data row, as its author would expect
        result = np.asarray(function(given))
        if result.shape != given.shape or result.dtype.kind not in "biuf":
            raise part.broke(
                "an activation must return real numbers in the shape that it was given, "
                f"{given.shape}; found {result.dtype} of shape {result.shape}"
            )
        if not np.isfinite(result).all():
            raise part.broke("an activation must return finite numbers; found NaN or infinity")
        return result.T

    return apply


def activation_function(activation: str | Part) -> ActivationFunction:
    if isinstance(activation, str):
        return ACTIVATIONS[activation]
    function = activation.load()
    inverse = getattr(function, "inverse", None)
    return ActivationFunction(_checked(activation, function), inverse and _checked(activation, inverse))


def activate(stimuli: Matrix, activation: str | Part = "tanh") -> Matrix:
    """Overwrites `stimuli`, which must be C-contiguous."""
    outputs = activation_function(activation).function(stimuli)
    if outputs is not stimuli:
        stimuli[...] = outputs
    return stimuli
