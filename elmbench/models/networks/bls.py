from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.memory import Need
from elmbench.models.networks.closed_form import Cost
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.networks.rvfl import LinkedReadout
from elmbench.models.options import Neurons, Positive
from elmbench.models.training import Training
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer, spans, with_ones

_BIAS_INPUT = 0.1  # the constant that the authors' code appends to each row
_SPARSITY, _ADMM_STEPS = 1e-3, 50


@dataclass(frozen=True)
class BroadLayer(CompoundLayer):
    """The outputs are the linear feature nodes, and then the enhancement neurons that see them."""

    features: Matrix
    """A row for each node: its input weights, then its bias."""
    enhancement: HiddenLayer

    def outputs(self, columns: Matrix) -> Matrix:
        nodes = self.features @ columns
        return np.vstack([nodes, self.enhancement.outputs(np.vstack([nodes, columns[-1:]]))])

    @property
    def neurons(self) -> int:
        return len(self.features) + self.enhancement.neurons


def _into_range(weights: Matrix, columns: Matrix, low: float) -> Matrix:
    """Rescale linear nodes so that each runs from `low` to 1 over these rows."""
    values = weights @ columns
    gains = (1 - low) / np.where(np.ptp(values, axis=1) > 0, np.ptp(values, axis=1), np.inf)
    scaled = gains[:, None] * weights
    scaled[:, -1] += low - gains * values.min(axis=1)
    return scaled


def sparse_decoder(nodes: Matrix, inputs: Matrix) -> Matrix:
    """Find the lasso weights that rebuild `inputs` from `nodes`, both feature-major, by ADMM."""
    inverse = np.linalg.inv(nodes @ nodes.T + np.eye(len(nodes)))
    moments = nodes @ inputs.T
    sparse, dual = np.zeros((2, *moments.shape))
    for _ in range(_ADMM_STEPS):
        shifted = inverse @ (moments + sparse - dual) + dual
        dual = shifted.clip(-_SPARSITY, _SPARSITY)
        sparse = shifted - dual
    return sparse


class BroadLearningSystem(LinkedReadout):
    """Groups of linear feature nodes, enhancement neurons on those, and a ridge on both (Chen and Liu)."""

    has_intercept: ClassVar[bool] = False
    is_nested = False
    layer_adapts = True

    neurons: Neurons = 100
    """Enhancement neurons."""
    groups: Annotated[int, Field(ge=1, le=1000)] = 10
    """Groups of feature nodes."""
    group_size: Annotated[int, Field(ge=1, le=1000)] = 10
    """Feature nodes in a group."""
    shrinkage: Positive = 0.8
    """The largest stimulus of an enhancement neuron on the training rows."""
    C: Cost = 1000.0
    """The inverse of the ridge penalty."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + self.groups * self.group_size)

    def hidden_layer(self, training: Training) -> BroadLayer:
        columns, rng = with_ones(training.x), training.streams.rng("member", 0)
        units = np.r_[np.ones(len(columns) - 1), _BIAS_INPUT]
        groups = []
        for drawn in rng.uniform(-1, 1, (self.groups, self.group_size, len(columns))):
            decoder = sparse_decoder(_into_range(drawn, columns, -1) @ columns, units[:, None] * columns)
            groups.append(_into_range(decoder * units, columns, 0))
        features = np.vstack(groups)
        drawn = rng.uniform(-1, 1, (self.neurons, len(features) + 1))
        left, _, right = np.linalg.svd(drawn, full_matrices=False)
        weights = left @ right * np.r_[np.ones(len(features)), _BIAS_INPUT]
        on_inputs = weights @ np.vstack([features, np.eye(len(columns))[-1]])
        largest = max(np.abs(on_inputs @ columns[:, rows]).max() for rows in spans(columns.shape[1]))
        return BroadLayer(features, HiddenLayer(self.shrinkage / largest * weights))
