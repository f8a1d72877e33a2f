from dataclasses import replace

import numpy as np
from pydantic import field_validator

from elmbench.models.networks.readout import RidgeReadout
from elmbench.models.options import Positive
from elmbench.models.training import Training
from elmbench.numerics.activations import ACTIVATIONS, activation_function
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.parts import Part


class ElmBip(RidgeReadout):
    """An ELM whose slopes and biases are set by batch intrinsic plasticity."""

    layer_adapts = True

    mean_activity: Positive = 0.2
    """Mean of the exponential distribution that each neuron's outputs should follow."""
    penalty: Positive = 0.001
    """Ridge penalty on each neuron's slope and bias."""

    @field_validator("activation")
    @classmethod
    def _invertible(cls, activation: str | Part) -> str | Part:
        if activation_function(activation).inverse is None:
            usable = ", ".join(name for name, known in ACTIVATIONS.items() if known.inverse)
            raise ValueError(
                f"needs an inverse for elm-bip: use {usable}, or give your function an `inverse`"
            )
        return activation

    def hidden_layer(self, training: Training) -> HiddenLayer:
        inverse = activation_function(self.activation).inverse
        assert inverse
        layer = self.draw_layer(training)
        rng = training.streams.rng("plasticity")
        weights = layer.weights.copy()
        for neuron in weights:
            design = with_ones(np.sort(training.x @ neuron[:-1])[:, None])
            activity = np.sort(rng.exponential(self.mean_activity, len(training.y))).clip(0.001, 0.999)
            wanted = inverse(activity)
            slope, bias = np.linalg.solve(design @ design.T + self.penalty * np.eye(2), design @ wanted)
            neuron[:-1] *= slope
            neuron[-1] = bias
        return replace(layer, weights=weights)
