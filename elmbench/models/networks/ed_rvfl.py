from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Training
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm, Cost, GridOverC, total_squares
from elmbench.models.networks.network import WEIGHTS_HELP, RandomNetworks, WeightLaw
from elmbench.models.networks.readout import ridge_memory
from elmbench.numerics.hidden import HiddenLayer, spans, with_ones
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.ridge import Features, RidgeProblem

COMBINATIONS: dict[str, Any] = {"median": np.median, "mean": np.mean}


def _features_by_layer(layers: Sequence[HiddenLayer], x: Matrix) -> Iterator[Matrix]:
    """The inputs over a layer's outputs. Its readout sees them, and so does the next layer."""
    columns = with_ones(x)
    for layer in layers:
        columns = np.vstack([x.T, layer.outputs(columns), np.ones(len(x))])
        yield columns[:-1]


@dataclass(frozen=True)
class DeepEnsemble(Fitted):
    layers: list[HiddenLayer]
    output_weights: Matrix
    """A row for each layer: for the inputs, then its neurons."""
    intercepts: Matrix
    combine: str

    def _predict_block(self, x: Matrix) -> Matrix:
        readouts = zip(_features_by_layer(self.layers, x), self.output_weights, self.intercepts, strict=True)
        votes = [weights @ features + intercept for features, weights, intercept in readouts]
        return COMBINATIONS[self.combine](votes, axis=0)

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(np.concatenate([self._predict_block(x[rows]) for rows in spans(len(x))]))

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
    combine: Literal["median", "mean"] = "median"
    """How the layers' predictions become one."""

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

    def _draw_layers(self, training: Training) -> list[HiddenLayer]:
        inputs = training.x.shape[1]
        fan_ins = [inputs] + [inputs + self.neurons] * (self.layers - 1)
        return [
            HiddenLayer(self.draw_weights(training, depth, fan_in), self.activation)
            for depth, fan_in in enumerate(fan_ins)
        ]

    @classmethod
    def _costs(cls, models: Sequence[Self]) -> Matrix:
        """A row for each layer, and a column for each model."""
        return np.column_stack([np.broadcast_to(model.C, model.layers) for model in models])

    @staticmethod
    def _problems(layers: list[HiddenLayer], costs: Matrix, training: Training) -> Iterator[RidgeProblem]:
        for features, own in zip(_features_by_layer(layers, training.x), costs, strict=True):
            yield RidgeProblem(Features.of(features), list(1 / own), training.weights, intercept=True)

    @classmethod
    def fit_each(cls, models: Sequence[Self], training: Training) -> list[DeepEnsemble]:
        layers = models[0]._draw_layers(training)
        solved = [
            problem.solve(training.y) for problem in cls._problems(layers, cls._costs(models), training)
        ]
        weights, intercepts = (np.stack(part, axis=1) for part in zip(*solved, strict=True))
        return [
            DeepEnsemble(layers, weights[k], intercepts[k], model.combine) for k, model in enumerate(models)
        ]

    @classmethod
    def best_left_out(cls, models: Sequence[Self], training: Training) -> tuple[Self, float]:
        """No layer depends on the target, so the vote of the layers' left-out errors is the ensemble's."""
        costs, chosen, votes = cls._costs(models), [], []
        problems = cls._problems(models[0]._draw_layers(training), costs, training)
        for problem, own in zip(problems, costs, strict=True):
            errors = problem.left_out_errors(training.y, training.groups)
            best = total_squares(errors).argmin()
            chosen.append(float(own[best]))
            votes.append(errors[best].copy())
        total = total_squares(COMBINATIONS[models[0].combine](votes, axis=0))
        return models[0].model_copy(update={"C": tuple(chosen)}), float(total)
