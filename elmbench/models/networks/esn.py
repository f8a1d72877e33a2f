from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import Cost, GridOverC
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.options import Positive
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.reservoir import Reservoir
from elmbench.numerics.ridge import Features, RidgeProblem

Fraction = Annotated[float, Field(gt=0, le=1)]


def _states(layers: Sequence[Reservoir], x: Matrix, start: Vector) -> Matrix:
    """Return the states of all the layers side by side, after each row. Each layer feeds the next."""
    found = [x]
    for layer, own in zip(layers, np.split(start, len(layers)), strict=True):
        found.append(layer.states(found[-1], own))
    return np.hstack(found[1:]) if len(layers) > 1 else found[1]


@dataclass(frozen=True)
class ReservoirNetwork(Fitted):
    layers: list[Reservoir]
    output_weights: Vector
    intercept: float
    state: Vector
    """The layers' states, one after another, from which `predict` goes on."""

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(_states(self.layers, x, self.state) @ self.output_weights + self.intercept)

    def after(self, x: Matrix) -> Self:
        start = np.zeros_like(self.state)
        return replace(self, state=_states(self.layers, x, start)[-1].copy() if len(x) else start)

    def details(self) -> dict[str, Any]:
        return {"active_neurons": len(self.state)}


class EchoStateNetwork(GridOverC):
    """For rows in time order: a ridge on the state of a sparse random recurrent layer (Jaeger 2001)."""

    neurons: Annotated[int, Field(ge=1, le=5000)] = 100
    """Neurons in each layer."""
    layers: Annotated[int, Field(ge=1, le=100)] = 1
    """Recurrent layers. Each feeds the next, and the ridge reads them all."""
    spectral_radius: Positive = 0.9
    """The largest absolute eigenvalue of the recurrent weights. Near 1, the memory is long."""
    leak_rate: Fraction = 1.0
    """The share of the state that each step replaces."""
    input_scaling: Positive = 0.5
    """The biases come from U(-this, this), and so do the input weights, over the root of their number."""
    connectivity: Fraction = 0.1
    """The share of a layer's neurons that feed each one."""
    washout: Annotated[int, Field(ge=0)] = 20
    """First training rows, which only set the state. It is at most half of them."""
    C: Cost = 1.0
    """The inverse of the ridge penalty."""

    @property
    def has_state(self) -> bool:
        return True

    def warm_up(self) -> None:
        Reservoir.draw(np.ones((1, 2)), 1, 1.0, 1.0, np.random.default_rng(0)).states(
            np.ones((1, 1)), np.ones(1)
        )

    def memory(self, rows: int, inputs: int) -> Need:
        width = self.layers * self.neurons
        return Need(ridge_memory(rows, width).bytes + 3 * FLOAT * rows * width, "Lower neurons or layers.")

    def _layer(self, training: Training, depth: int) -> Reservoir:
        rng, inputs = training.streams.rng("member", depth), self.neurons if depth else training.x.shape[1]
        weights = self.input_scaling * rng.uniform(-1, 1, (self.neurons, inputs + 1))
        weights[:, :-1] /= np.sqrt(inputs)
        links = max(round(self.connectivity * self.neurons), 1)
        return Reservoir.draw(weights, links, self.spectral_radius, self.leak_rate, rng)

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[ReservoirNetwork]:
        first = models[0]
        layers = [first._layer(training, depth) for depth in range(first.layers)]
        states = _states(layers, training.x, np.zeros(first.layers * first.neurons))
        washout, last = min(first.washout, len(states) // 2), states[-1].copy()
        problem = RidgeProblem(Features.of(states[washout:].T), [1 / one.C for one in models], intercept=True)
        solutions = zip(*problem.solve(training.y[washout:]), strict=True)
        return [ReservoirNetwork(layers, weights, float(intercept), last) for weights, intercept in solutions]
