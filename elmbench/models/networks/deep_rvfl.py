from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.memory import Need
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.networks.rvfl import Rvfl
from elmbench.models.training import Training
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer


@dataclass(frozen=True)
class DeepLayer(CompoundLayer):
    """Each layer sees the one before it. The outputs are the inputs, and then every layer's."""

    layers: list[HiddenLayer]

    def outputs(self, columns: Matrix) -> Matrix:
        found, ones = [columns[:-1]], columns[-1:]
        for layer in self.layers:
            found.append(layer.outputs(np.vstack([found[-1], ones])))
        return np.vstack(found)

    @property
    def neurons(self) -> int:
        return sum(layer.neurons for layer in self.layers)


class DeepRvfl(Rvfl):
    """Stacked random layers, with one ridge readout on the inputs and all of them (Shi et al. 2021)."""

    is_nested = False

    layers: Annotated[int, Field(ge=1, le=100)] = 5
    """Hidden layers, of `neurons` each."""

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.layers * self.neurons + inputs)

    def hidden_layer(self, training: Training) -> DeepLayer:
        fan_ins = [training.x.shape[1]] + [self.neurons] * (self.layers - 1)
        weights = (self.draw_weights(training, depth, fan_in) for depth, fan_in in enumerate(fan_ins))
        return DeepLayer([HiddenLayer(own, self.activation) for own in weights])
