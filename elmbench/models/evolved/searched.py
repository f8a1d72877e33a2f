"""What the networks that are found by a search share: which rows score a candidate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, OutOfFold
from elmbench.models.folds import at_most, validation_rows
from elmbench.models.networks.network import Network
from elmbench.models.networks.readout import layer_features
from elmbench.models.one_vs_rest import OneVsRest, SharedColumns
from elmbench.models.options import RowLimit, Share
from elmbench.models.out_of_fold import out_of_fold
from elmbench.models.training import Training
from elmbench.numerics.least_squares import load_solver, solve_weighted
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import error_count
from elmbench.numerics.ridge import RidgeProblem


@dataclass(frozen=True)
class SearchRows:
    x: Matrix
    """The rows to fit, then the rows to score."""
    y_fit: Vector
    y_score: Vector
    weights: Vector | None = None
    """Of the rows of `x`, for classes."""

    def class_score(self, outputs: Matrix) -> tuple[float, float]:
        """Return a layer's held-out error rate, with ties broken by squared error, and its weights' norm."""
        fitted = len(self.y_fit)
        own = np.ones(len(self.x)) if self.weights is None else self.weights
        blocks = [(slice(0, fitted), outputs[:, :fitted])]
        weights = solve_weighted(blocks, self.y_fit, [len(outputs)], own[:fitted])[0]
        errors = error_count(weights @ outputs[:, fitted:], self.y_score.T, own[fitted:])
        return float(errors / own[fitted:].sum()), float(np.linalg.norm(weights))

    def error(self, outputs: Matrix) -> float:
        """Return a layer's held-out RMSE, or for classes its error rate."""
        if self.y_fit.ndim > 1:
            return self.class_score(outputs)[0]
        return self._held_out_rmse(outputs, self.y_fit, self.y_score)

    @cached_property
    def _held_out_rmse(self) -> Callable[[Matrix, Vector, Vector], float]:
        from elmbench.numerics.fitness import held_out_rmse  # planning and tables should not wait for Numba

        return held_out_rmse


def curve(values: Vector) -> list[Any]:
    """Five digits are enough to plot, and keep the records small."""
    return [float(f"{value:.5g}") if np.isfinite(value) else None for value in values]


class SearchedNetwork(OneVsRest):
    validation: Share = 0.3
    """Share of the training rows held out to score candidates."""
    search_rows: RowLimit | None = None
    """Search on at most this many training rows. The winner is refitted on all."""
    direct_links: bool = False
    """Wire the inputs to the output too, as an RVFL network does."""

    @property
    def note(self) -> str | None:
        if self.search_rows is None:
            return None
        return f"searches on at most {self.search_rows:,} training rows, then refits on all"

    def warm_up(self) -> None:
        from elmbench.numerics.fitness import load_kernels

        load_kernels()
        load_solver()

    def held_out_rows(self, training: Training) -> SearchRows:
        sample = at_most(training, self.search_rows)
        fit, score = validation_rows(sample, self.validation)
        both = sample.subset(np.r_[fit, score])
        return SearchRows(both.x, sample.y[fit], sample.y[score], both.weights)

    def out_of_fold_outputs(self, network: Fitted, shared: SharedColumns) -> OutOfFold[Prediction]:
        """Refit the winner's output weights alone, since a search for each fold costs too much."""
        training, layer = shared.training, cast(Network, network).layer
        if training.folds.ordered:
            return out_of_fold(partial(Network.solve, layer), training)
        problem = RidgeProblem(layer_features(layer, training.x), [0.0], training.weights)
        errors = problem.left_out_errors(training.y, training.folds.groups)[0]
        return OutOfFold(np.arange(len(training.y)), Prediction(training.y.T - errors))
