"""Models whose leave-one-out errors have a closed form, and those that share a factorisation over C."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model, OutOfFold
from elmbench.models.memory import Need
from elmbench.models.networks.sweep import Folds, Judge, Sweep
from elmbench.models.one_vs_rest import OneVsRest, SharedColumns
from elmbench.models.options import Positive
from elmbench.models.out_of_fold import refits, with_shared_work
from elmbench.models.training import Training
from elmbench.numerics.fuzzy import fuzzy_scores
from elmbench.numerics.prediction import Prediction

_ROWS_FOR_A_WEIGHT = 20  # with more, a row's own part in its outputs is too small to sway the temperature
_CALIBRATION_ROWS = 1000
_LEAST_WEIGHT = 1e-20  # it stands for 0, since left-out errors are divided by the weights' roots


def _within_reach(cost: float) -> float:
    if not 1e-100 <= cost <= 1e100:
        raise ValueError("should lie between 1e-100 and 1e100")
    return cost


Cost = Annotated[Positive, AfterValidator(_within_reach)]
Width = Cost


class ClosedForm(OneVsRest):
    """What `select` needs to try many sizes and penalties at once. `models` differ in C alone."""

    row_weights: Literal["fuzzy"] | None = None
    """For classes: fuzzy trusts a row less if it lies far from its class's centre, or among other classes."""
    sigma: Width = 1.0
    """With row_weights: the width of the kernel exp(-‖u - v‖²/sigma²), which measures those distances."""

    @model_validator(mode="after")
    def _sigma_has_a_use(self) -> Self:
        if self.sigma != 1 and not self.row_weights:
            raise ValueError("sigma is the width for row_weights: fuzzy, so give that too")
        return self

    def options(self) -> dict[str, Any]:
        unused = () if self.row_weights else ("row_weights", "sigma")
        return {name: value for name, value in super().options().items() if name not in unused}

    def for_numbers(self) -> Model:
        if self.row_weights:
            raise ValueError("has fuzzy row weights, which are for classes")
        return super().for_numbers()

    def as_columns(self, training: Training) -> Training:
        columns = super().as_columns(training)
        if not self.row_weights:
            return columns
        scores = training.remembered(
            ("fuzzy scores", self.sigma),
            lambda rows: fuzzy_scores(rows.x, rows.labels, self.sigma, rows.weights),
        )
        # A score multiplies the row's error, so its square is the weight.
        weights = np.maximum(scores**2, _LEAST_WEIGHT)
        return replace(columns, weights=weights if columns.weights is None else weights * columns.weights)

    def left_out_memory(self, rows: int, inputs: int) -> Need:
        return self.memory(rows, inputs)

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        """For each model, each row's error when it, or its whole group, takes no part in the fit."""
        raise NotImplementedError

    def as_fitted(self, training: Training) -> Training:
        """The rows as `fit` takes them."""
        return self.as_columns(training) if training.classes else training

    def best_left_out(self, sweep: Sweep, training: Training, judge: Judge) -> tuple[Self, float]:
        """Return the point of the sweep whose left-out outputs have the least loss, and that loss."""
        rows = self.as_fitted(training)
        losses = [judge(rows.y.T - self.left_out_errors(models, rows)) for models in sweep.by_size(self)]
        return self._least(sweep, np.array(losses))

    def best_held_out(self, sweep: Sweep, training: Training, folds: Folds) -> tuple[Self, float]:
        """Return the point of the sweep with the least loss on the folds' held-out rows, and that loss."""
        return self._least(sweep, self.held_out_losses(sweep, training, folds))

    def held_out_losses(self, sweep: Sweep, training: Training, folds: Folds) -> Matrix:
        """Return the loss of each size and penalty, summed over the folds."""
        losses = np.zeros(sweep.shape)
        divisions, judges = zip(*folds, strict=True)
        for (rows, held), judge in zip(refits(self.as_fitted, training, divisions), judges, strict=True):
            for at, models in enumerate(sweep.by_size(self)):
                losses[at] += judge(self.outputs_of_each(models, rows, training.x[held]))
        return losses

    @classmethod
    def outputs_of_each(cls, models: Sequence[Self], training: Training, x: Matrix) -> Matrix:
        """Fit the models, and return their outputs for the rows `x`."""
        sharing = with_shared_work(models, training)
        return np.array([model.fit(sharing).predict_mean(x) for model in models])

    def _least(self, sweep: Sweep, losses: Matrix) -> tuple[Self, float]:
        size, cost = np.unravel_index(losses.argmin(), losses.shape)
        return sweep.at(self, int(size), int(cost)), float(losses.min())

    def out_of_fold_outputs(self, network: Fitted, shared: SharedColumns) -> OutOfFold[Prediction]:
        training, neurons = shared.training, network.details().get("active_neurons", math.inf)
        rows = np.arange(len(training.y))
        if training.folds.ordered or len(rows) < 3 or training.independent_rows < 2:
            return super().out_of_fold_outputs(network, shared)
        if training.folds.groups is None and len(rows) > _ROWS_FOR_A_WEIGHT * (neurons + training.x.shape[1]):
            rows = training.streams.rng("calibration").permutation(rows)[:_CALIBRATION_ROWS]
            return OutOfFold(rows, Prediction(network.predict_mean(training.x[rows])))
        errors = shared.left_out_errors[list(shared.models).index(self)]
        return OutOfFold(rows, Prediction(training.y.T - errors))


class GridOverC(Model):
    """Models that differ in C alone are fitted together."""

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> Sequence[Fitted]:
        raise NotImplementedError

    def fit(self, training: Training) -> Any:
        return (
            training.context.shared[self] if training.context.shared else self.fit_each([self], training)[0]
        )

    @property
    def shared_work(self) -> Hashable | None:
        return (type(self), *(value for name, value in self if name != "C"))

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Any:
        return dict(zip(models, cls.fit_each(models, training), strict=True)) if len(models) > 1 else None
