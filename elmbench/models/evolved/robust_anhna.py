import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.models.base import Model
from elmbench.models.evolved.anhna_any import AnyOptimiserAnhna
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.evolved.searched import SearchRows
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.network import Network
from elmbench.models.training import Training
from elmbench.numerics.hidden import with_ones
from elmbench.numerics.robust import WEIGHT_FUNCTIONS, reweighted_least_squares

_LOSSES = list(WEIGHT_FUNCTIONS)


class RobustEncoding(Encoding):
    """ANHNA's genes, then two in [0, 1]: the weight function, and its threshold."""

    def sample(self, count: int) -> Matrix:
        return np.hstack([super().sample(count), self.rng.random((count, 2))])

    def repair(self, population: Matrix) -> Matrix:
        super().repair(population[:, :-2])
        population[:, -2:] = population[:, -2:].clip(0, 1)
        return population

    def decode(self, chromosome: Vector) -> tuple[Indices, Vector, Vector]:
        return super().decode(chromosome[:-2])


def loss_and_k(chromosome: Vector) -> tuple[str, float]:
    loss = _LOSSES[min(int(chromosome[-2] * len(_LOSSES)), len(_LOSSES) - 1)]
    return loss, WEIGHT_FUNCTIONS[loss].usual_k * 4 ** float(chromosome[-1] - 0.5)


class RobustAnhna(AnyOptimiserAnhna):
    """ANHNA that also evolves an M-estimator and its threshold, scored by MAE. This is our reading."""

    def memory(self, rows: int, inputs: int) -> Need:
        return Need(FLOAT * 3 * rows * (self.max_neurons + inputs), "Lower max_neurons, or use subsample.")

    def for_classes(self) -> Model:
        raise ValueError("is for a numeric target")

    def encoding(self, training: Training) -> RobustEncoding:
        return RobustEncoding(**vars(super().encoding(training)))

    def fitness(self, encoding: Encoding, rows: SearchRows) -> Callable[[Vector], float]:
        columns, fitted = with_ones(rows.x), len(rows.y_fit)

        def held_out_mae(chromosome: Vector) -> float:
            outputs = encoding.layer(chromosome).outputs(columns)
            weights = reweighted_least_squares(
                outputs[:, :fitted], rows.y_fit, *loss_and_k(chromosome)
            ).weights
            return float(np.abs(weights @ outputs[:, fitted:] - rows.y_score).mean())

        return held_out_mae

    def refit(self, encoding: Encoding, chromosome: Vector, training: Training, **details: Any) -> Network:
        layer, (loss, k) = encoding.layer(chromosome), loss_and_k(chromosome)
        result = reweighted_least_squares(layer.outputs(with_ones(training.x)), training.y, loss, k)
        if not result.settled:
            message = f"the winner's {loss} weights had not settled after {result.refits} refits"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return Network(layer, result.weights, details | {"loss": loss, "k": round(k, 4)})
