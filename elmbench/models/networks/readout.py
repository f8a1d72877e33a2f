"""A hidden layer that owes nothing to the target, under a ridge or least-squares readout."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm, Cost, GridOverC
from elmbench.models.networks.network import Network, SingleNetwork
from elmbench.models.networks.sweep import Folds, Judge, Sweep
from elmbench.models.one_vs_rest import signs
from elmbench.models.training import Training
from elmbench.numerics.hidden import CompoundLayer, HiddenLayer, with_ones
from elmbench.numerics.nested_ridge import NestedRidge
from elmbench.numerics.radial import RadialLayer
from elmbench.numerics.ridge import Features, RidgeProblem

Layer = HiddenLayer | RadialLayer | CompoundLayer


def layer_features(layer: Layer, x: Matrix) -> Features:
    return Features(lambda rows: layer.outputs(with_ones(x[rows])), len(x))


def ridge_memory(rows: int, width: int) -> Need:
    """The factorisation, with its workspace, and a block of the layer's outputs."""
    side = min(rows, width)
    return Need(FLOAT * (5 * side**2 + 3 * width * min(rows, max(side, 2048))), "Lower neurons.")


class Readout(ClosedForm):
    """Output weights by ridge or least squares, on all the outputs of such a layer."""

    has_intercept: ClassVar[bool] = False
    is_nested: ClassVar[bool] = True
    """Whether a smaller layer's outputs are the first ones of a larger layer."""
    layer_adapts: ClassVar[bool] = False
    """Whether the layer depends on the training rows' inputs, so that each fold needs its own."""

    def hidden_layer(self, training: Training) -> Layer:
        raise NotImplementedError

    @property
    def ridge_penalty(self) -> float:
        return 1 / cost if (cost := getattr(self, "C", None)) else 0.0

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        features = layer_features(models[0].hidden_layer(training), training.x)
        penalties = [model.ridge_penalty for model in models]
        problem = RidgeProblem(features, penalties, training.weights, cls.has_intercept)
        return problem.left_out_errors(training.y, training.folds.groups)

    def _ridge(self, sweep: Sweep, seen: Training, everything: Training) -> NestedRidge:
        """The sweep's problems on all the rows, with a layer that has seen only some of them."""
        features = layer_features(sweep.at(self, -1, 0).hidden_layer(seen), everything.x)
        sizes = np.array(sweep.neurons or [0])
        penalties = np.array([model.ridge_penalty for model in next(sweep.by_size(self))])
        return NestedRidge(
            features, everything.y, features.width - sizes[-1] + sizes, penalties, self.has_intercept
        )

    def _each_size(self, sweep: Sweep) -> list[Self]:
        return [sweep.at(self, size, 0) for size in range(len(sweep.neurons))]

    def best_left_out(self, sweep: Sweep, training: Training, judge: Judge) -> tuple[Self, float]:
        if not self.is_nested:
            return super().best_left_out(sweep, training, judge)
        rows, losses = self.as_fitted(training), np.zeros(sweep.shape)
        for places, outputs in self._ridge(sweep, rows, rows).left_out(rows.weights, rows.folds.groups):
            losses[places] = judge(outputs)
        return self._least(sweep, losses)

    def held_out_losses(self, sweep: Sweep, training: Training, folds: Folds) -> Matrix:
        if sweep.neurons and not self.is_nested:
            each = self._each_size(sweep)
            return np.vstack([model.held_out_losses(Sweep(C=sweep.C), training, folds) for model in each])
        # Each fold weighs its own rows, so no weights are worked out from all of them.
        everything = (
            replace(training, y=signs(training.labels, training.classes)) if training.classes else training
        )
        losses, ridge = np.zeros(sweep.shape), None
        for division, judge in folds:
            rows = self.as_fitted(training.subset(division[0]))
            if ridge is None or self.layer_adapts:
                ridge = self._ridge(sweep, rows, everything)
            for places, outputs in ridge.held_out(
                division, rows.weights, len(folds) > 1 and not self.layer_adapts
            ):
                losses[places] += judge(outputs)
        return losses


class RidgeReadout(GridOverC, Readout, SingleNetwork):
    C: Cost | None = None
    """The inverse of a ridge penalty on the output weights. Without it, they are least squares."""

    def hidden_layer(self, training: Training) -> HiddenLayer:
        return self.draw_layer(training)

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + inputs)

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[Network]:
        layer, weights = models[0].hidden_layer(training), {}
        if costs := [model.C for model in models if model.C]:
            problem = RidgeProblem(
                layer_features(layer, training.x), [1 / C for C in costs], training.weights
            )
            weights = dict(zip(costs, problem.solve(training.y)[0], strict=True))
        return [
            Network(layer, weights[model.C]) if model.C else Network.solve(layer, training)
            for model in models
        ]
