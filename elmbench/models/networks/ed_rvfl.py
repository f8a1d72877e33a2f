from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import itemgetter
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm, Cost, GridOverC
from elmbench.models.networks.network import WEIGHTS_HELP, RandomNetworks, WeightLaw
from elmbench.models.networks.readout import ridge_memory
from elmbench.models.networks.sweep import Judge, Sweep
from elmbench.models.training import Training
from elmbench.numerics.hidden import HiddenLayer, spans, with_ones
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.ridge import Features, RidgeProblem
from elmbench.numerics.scaling import Scaler


def _vote(outputs: Sequence[Matrix], axis: int) -> Matrix:
    """Each class's share of the layers' votes. The mean output breaks ties."""
    stacked = np.array(outputs)
    wins = stacked == stacked.max(axis=-2, keepdims=True)
    return 2 * wins.mean(axis=axis) - 1 + 1e-4 * np.tanh(stacked.mean(axis=axis))


COMBINATIONS: dict[str, Any] = {"median": np.median, "mean": np.mean, "vote": _vote}


def _combined_errors(combine: str, errors: Sequence[Matrix], training: Training) -> Matrix:
    """The ensemble's errors, from its layers'."""
    return training.y.T - COMBINATIONS[combine]([training.y.T - own for own in errors], axis=0)


def _features_by_layer(
    layers: Sequence[HiddenLayer], scalers: Sequence[Scaler], x: Matrix
) -> Iterator[Matrix]:
    """For each layer, the inputs and then its outputs. Its readout sees them, and so does the next layer."""
    columns = with_ones(x)
    for layer, scaler in zip_longest(layers, scalers):
        columns = _next_columns(x, layer.outputs(columns), scaler)
        yield columns[:-1]


def _next_columns(x: Matrix, outputs: Matrix, scaler: Scaler | None) -> Matrix:
    return np.vstack([x.T, scaler.apply(outputs.T).T if scaler else outputs, np.ones(len(x))])


def _fit_scalers(layers: Sequence[HiddenLayer], training: Training) -> Iterator[Scaler]:
    columns = with_ones(training.x)
    for layer in layers:
        outputs = layer.outputs(columns)
        scaler = Scaler.standard(outputs.T, training.weights)
        columns = _next_columns(training.x, outputs, scaler)
        yield scaler


@dataclass(frozen=True)
class DeepEnsemble(Fitted):
    layers: list[HiddenLayer]
    output_weights: Matrix
    """A row for each layer: for the inputs, then its neurons."""
    intercepts: Matrix
    combine: str
    scalers: Sequence[Scaler] = ()
    """With `batch_norm`, one for the outputs of each layer."""

    def _predict_block(self, x: Matrix) -> Matrix:
        by_layer = _features_by_layer(self.layers, self.scalers, x)
        readouts = zip(by_layer, self.output_weights, self.intercepts, strict=True)
        votes = [
            weights @ features + np.expand_dims(intercept, -1) for features, weights, intercept in readouts
        ]
        return COMBINATIONS[self.combine](votes, axis=0)

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(np.concatenate([self._predict_block(x[rows]) for rows in spans(len(x))], axis=-1))

    def details(self) -> dict[str, Any]:
        return {"active_neurons": sum(layer.neurons for layer in self.layers)}

    def learnt(self) -> dict[str, Any]:
        each = [layer.learnt() for layer in self.layers]
        hidden = {name: [own[name] for own in each] for name in each[0]}
        return {"coef": self.output_weights, "intercept": self.intercepts, **hidden}


class EnsembleDeepRvfl(GridOverC, ClosedForm, RandomNetworks):
    """Stacked random layers, each with its own rvfl readout, which vote (Shi, Katuwal and Suganthan)."""

    weights: WeightLaw = Field("scaled", description=WEIGHTS_HELP)
    C: Cost | tuple[Cost, ...] = 1.0
    """The inverse of the ridge penalty, or one for each layer. `select: loo` chooses it layer by layer."""
    layers: Annotated[int, Field(ge=1, le=1000)] = 10
    """Hidden layers, of `neurons` each."""
    combine: Literal["median", "mean", "vote"] = "median"
    """How the layers' outputs become one. vote is for classes."""
    batch_norm: bool = False
    """Standardise each neuron's outputs by their mean and deviation on the training rows."""

    @model_validator(mode="after")
    def _one_cost_a_layer(self) -> Self:
        if isinstance(self.C, tuple) and len(self.C) != self.layers:
            raise ValueError(f"C has {len(self.C)} values for {self.layers} layers")
        return self

    def memory(self, rows: int, inputs: int) -> Need:
        width = self.neurons + inputs
        held = FLOAT * width * (4 * rows + self.layers * self.neurons)
        return Need(
            held + ridge_memory(rows, width).bytes, "Lower neurons, or train on fewer rows with subsample."
        )

    def _draw_layers(self, training: Training) -> tuple[list[HiddenLayer], list[Scaler]]:
        inputs = training.x.shape[1]
        fan_ins = [inputs] + [inputs + self.neurons] * (self.layers - 1)
        layers = [
            HiddenLayer(self.draw_weights(training, depth, fan_in), self.activation)
            for depth, fan_in in enumerate(fan_ins)
        ]
        return layers, list(_fit_scalers(layers, training)) if self.batch_norm else []

    @classmethod
    def _costs(cls, models: Sequence[Self]) -> Matrix:
        """A row for each layer, and a column for each model."""
        return np.column_stack([np.broadcast_to(model.C, model.layers) for model in models])

    @staticmethod
    def _problems(by_layer: Iterator[Matrix], costs: Matrix, training: Training) -> Iterator[RidgeProblem]:
        for features, own in zip(by_layer, costs, strict=True):
            yield RidgeProblem(Features.of(features), list(1 / own), training.weights, intercept=True)

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[DeepEnsemble]:
        layers, scalers = models[0]._draw_layers(training)
        problems = cls._problems(
            _features_by_layer(layers, scalers, training.x), cls._costs(models), training
        )
        solved = [problem.solve(training.y) for problem in problems]
        weights, intercepts = (np.stack(part, axis=1) for part in zip(*solved, strict=True))
        return [
            DeepEnsemble(layers, weights[k], intercepts[k], model.combine, scalers)
            for k, model in enumerate(models)
        ]

    def for_numbers(self) -> Model:
        if self.combine == "vote":
            raise ValueError("has combine: vote, which is for classes")
        return super().for_numbers()

    @classmethod
    def left_out_errors(cls, models: Sequence[Self], training: Training) -> Matrix:
        by_layer = _features_by_layer(*models[0]._draw_layers(training), training.x)
        problems = cls._problems(by_layer, cls._costs(models), training)
        errors = [problem.left_out_errors(training.y, training.folds.groups) for problem in problems]
        return _combined_errors(models[0].combine, errors, training)

    @classmethod
    def outputs_of_each(cls, models: Sequence[Self], training: Training, x: Matrix) -> Matrix:
        fits = cls.fit_each(models, training)
        votes = [
            np.array([fit.output_weights[at] @ features + fit.intercepts[at, ..., None] for fit in fits])
            for at, features in enumerate(_features_by_layer(fits[0].layers, fits[0].scalers, x))
        ]
        return COMBINATIONS[models[0].combine](votes, axis=0)

    def best_left_out(self, sweep: Sweep, training: Training, judge: Judge) -> tuple[Self, float]:
        rows = self.as_fitted(training)
        return min((self._by_layer(models, rows, judge) for models in sweep.by_size(self)), key=itemgetter(1))

    @classmethod
    def _by_layer(cls, models: Sequence[Self], training: Training, judge: Judge) -> tuple[Self, float]:
        """No layer depends on the target, so the vote of the layers' left-out outputs is the ensemble's."""
        costs, chosen, votes = cls._costs(models), [], []
        by_layer = _features_by_layer(*models[0]._draw_layers(training), training.x)
        for problem, own in zip(cls._problems(by_layer, costs, training), costs, strict=True):
            outputs = training.y.T - problem.left_out_errors(training.y, training.folds.groups)
            best = judge(outputs).argmin()
            chosen.append(float(own[best]))
            votes.append(outputs[best].copy())
        total = judge(COMBINATIONS[models[0].combine](votes, axis=0))
        return models[0].model_copy(update={"C": tuple(chosen)}), float(total)
