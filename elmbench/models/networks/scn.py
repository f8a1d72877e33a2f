from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.network import Network
from elmbench.models.one_vs_rest import OneVsRest
from elmbench.models.options import Count, Neurons
from elmbench.models.training import Training
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.least_squares import load_solver

_SCALES = (0.5, 1, 3, 5, 7, 9, 15, 25, 50, 100, 150, 200)  # the paper's λ
_LEAST_SHARES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5)  # the paper's 1 − r
_TOLERANCE = 1e-4  # of the training RMSE
_SILENT = 1e-6  # a neuron whose outputs are smaller than this would need an output weight beyond all trust


def _best_candidate(outputs: Matrix, residuals: Matrix, least_norm: float) -> int | None:
    """Return the candidate that explains most, among those that explain enough of every output's residual.

    Both arrays have a column for each training row. What counts as enough is lowered until some do.
    """
    norms = np.einsum("ij,ij->i", outputs, outputs)
    explained = (outputs @ residuals.T) ** 2 / np.where(norms > least_norm, norms, np.inf)[:, None]
    totals = np.einsum("ij,ij->i", residuals, residuals)
    for share in _LEAST_SHARES:
        if (kept := np.flatnonzero((explained > share * totals).all(axis=1))).size:
            return int(kept[explained[kept].sum(axis=1).argmax()])
    return None


class StochasticConfigurationNetwork(OneVsRest):
    """Sigmoid neurons added one at a time, each the best of many random ones (Wang and Li 2017)."""

    neurons: Neurons = 50
    """The most hidden neurons. It stops sooner at a training RMSE of 0.0001, or when no candidate helps."""
    candidates: Count = 100
    """Random neurons to try at each range of the weights."""

    def warm_up(self) -> None:
        activate(np.zeros((1, 1)))
        load_solver()

    def memory(self, rows: int, inputs: int) -> Need:
        held = FLOAT * rows * (2 * self.neurons + 2 * self.candidates + 2 * inputs)
        return Need(held, "Lower neurons or candidates.")

    def _next_neuron(
        self, columns: Matrix, roots: Vector, residuals: Matrix, rng: np.random.Generator
    ) -> tuple[Vector, Vector] | None:
        """Return the weights and the weighted outputs of a neuron, from the narrowest range that has one."""
        for scale in _SCALES:
            drawn = rng.uniform(-scale, scale, (self.candidates, len(columns)))
            outputs = activate(drawn @ columns, "sigmoid")
            outputs *= roots
            if (best := _best_candidate(outputs, residuals, _SILENT**2 * float(roots @ roots))) is not None:
                return drawn[best], outputs[best]
        return None

    def _grown(self, training: Training) -> Matrix:
        """Return a row for each neuron that was added: its input weights, then its bias."""
        low, ranges = training.x.min(axis=0), np.ptp(training.x, axis=0)
        ranges[ranges == 0] = np.inf
        columns, rng = with_ones((training.x - low) / ranges), training.streams.rng("member", 0)
        roots = np.ones(len(training.y)) if training.weights is None else np.sqrt(training.weights)
        residuals, added = np.atleast_2d(training.y.T) * roots, list[Vector]()
        basis = np.empty((self.neurons, len(roots)))
        while len(added) < self.neurons and np.linalg.norm(residuals) > _TOLERANCE * np.linalg.norm(roots):
            if (found := self._next_neuron(columns, roots, residuals, rng)) is None:
                break
            # With an orthonormal basis of the outputs, one projection gives the residual of a whole refit.
            (weights, direction), earlier = found, basis[: len(added)]
            for _ in range(2):
                direction = direction - (earlier @ direction) @ earlier
            basis[len(added)] = direction = direction / np.linalg.norm(direction)
            residuals = residuals - np.outer(residuals @ direction, direction)
            added.append(weights)
        # The method wants inputs from 0 to 1, and that scaling becomes part of the weights.
        layer = np.array(added or [np.zeros(len(columns))])
        layer[:, :-1] /= ranges
        layer[:, -1] -= layer[:, :-1] @ low
        return layer

    def fit(self, training: Training) -> Network:
        weights = self._grown(training) if training.context.shared is None else training.context.shared
        return Network.solve(HiddenLayer(weights[: self.neurons], "sigmoid"), training)

    @property
    def shared_work(self) -> Hashable:
        return type(self), self.candidates

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Matrix:
        """A smaller network is the first neurons of a larger one, so only the largest is grown."""
        return max(models, key=lambda model: model.neurons)._grown(training)
