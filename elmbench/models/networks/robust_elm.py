import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

from pydantic import model_validator

from elmbench.arrays import Vector
from elmbench.errors import ConvergenceWarning
from elmbench.models.base import Fitted
from elmbench.models.networks.network import Network
from elmbench.models.networks.readout import layer_features
from elmbench.models.networks.resistant import ResistantNetwork
from elmbench.models.options import Count, Positive
from elmbench.models.training import Training
from elmbench.numerics import robust
from elmbench.numerics.ridge import RidgeProblem

_L1_ITERATIONS = 20


@dataclass(frozen=True)
class IteratedNetwork(Network):
    iterations: int = 0

    def learnt(self) -> dict[str, Any]:
        return super().learnt() | {"n_iter": self.iterations}


class RobustElm(ResistantNetwork):
    """Output weights by least absolute errors (Zhang and Luo 2015) or an M-estimator (Barreto and Barros)."""

    loss: Literal["l1", "huber", "bisquare", "cauchy", "welsch"] = "l1"
    """All but l1 are M-estimators, fitted by reweighting."""
    k: Positive | None = None
    """An M-estimator's threshold, in robust standard deviations. The default is 95% efficient."""
    iterations: Count | None = None
    """Steps for l1 (20), or the most refits for an M-estimator (50)."""

    @model_validator(mode="after")
    def _k_needs_an_m_estimator(self) -> Self:
        if self.k is not None and self.loss == "l1":
            raise ValueError("k belongs to the M-estimators, and the loss is l1")
        return self

    def fit(self, training: Training) -> Fitted:
        return (training.context.shared or self.share([self], training))[self]()

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> dict[Self, Callable[[], Fitted]]:
        """Each model iterates in its own `fit`, so that a warning goes to the record that earned it."""
        layer, y = models[0].draw_layer(training), training.y
        features = layer_features(layer, training.x)
        factor = 2 / robust.lagrangian_step(y) if models[0].loss == "l1" else 1.0
        problem = RidgeProblem(features, [factor / model.C for model in models])

        def fit(position: int, model: Self) -> Fitted:
            def ridge(target: Vector) -> tuple[Vector, Vector]:
                weights = problem.solve(target, slice(position, position + 1))[0][0]
                return weights, features.combined(weights)

            def weighted_ridge(row_weights: Vector) -> tuple[Vector, Vector]:
                weights = model.refit(features, y, row_weights)
                return weights, features.combined(weights)

            if model.loss == "l1":
                steps = model.iterations or _L1_ITERATIONS
                return IteratedNetwork(layer, robust.least_absolute(ridge, y, steps), iterations=steps)
            result = model._reweight(weighted_ridge, ridge(y), y)
            return IteratedNetwork(layer, result.weights, iterations=result.refits)

        return {model: partial(fit, position, model) for position, model in enumerate(models)}

    def _reweight(self, solve: robust.Solve, start: tuple[Vector, Vector], y: Vector) -> robust.Reweighted:
        k = self.k or robust.WEIGHT_FUNCTIONS[self.loss].usual_k
        result = robust.reweight(solve, start, y, self.loss, k, self.iterations or robust.MOST_REFITS)
        if not result.settled:
            message = (
                f"the {self.loss} weights had not settled after {result.refits} refits. Raise iterations."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return result
