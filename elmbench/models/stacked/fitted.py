"""The stacked committee once fitted."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, HeldOut, Training
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.intervals import Skew, warped_opinion
from elmbench.models.stacked.member import Member
from elmbench.models.stacked.noise import SMALLEST_ERROR, NoiseModel
from elmbench.models.stacked.repeats import Repeats
from elmbench.models.stacked.second_stage import SecondStage
from elmbench.models.stacked.shape import StudentShape
from elmbench.models.stacked.stacking import mixture
from elmbench.models.stacked.stand_in import number_stand_in
from elmbench.numerics.prediction import Prediction
from elmbench.stored import NOT_STORED

_NO_BOUND = Bound()  # a class attribute, since the pickles of 0.2.0 have no bounds


@dataclass(frozen=True)
class Stack(Fitted):
    columns: Indices
    """The inputs that vary, which are all that the members see."""
    members: dict[str, Member]
    """Those with any weight, in the mean or in the variance."""
    weights: dict[str, float]
    relevance: Vector
    noise: NoiseModel
    scale_to_deviation: float
    repeats: Repeats | None
    shape: StudentShape
    widening: float
    skew: Skew | None = None
    second_stage: SecondStage | None = None
    extrapolation: Extrapolation | None = None
    floor: Bound = _NO_BOUND
    ceiling: Bound = _NO_BOUND
    wild_rows: tuple[int, ...] = ()
    """The training rows that were left out for their targets."""
    judged: HeldOut | None = field(default=None, metadata=NOT_STORED)
    """The predictions that its weights and intervals were fitted to."""

    def held_out(self, training: Training) -> HeldOut | None:
        return self.judged

    def _trend(self) -> list[Member]:
        return [self.extrapolation.trend] if self.extrapolation else []

    def stand_in(self, training: Training) -> Fitted | None:
        ranked = [self.members[name] for name in sorted(self.members, key=lambda name: -self.weights[name])]
        return number_stand_in([*ranked, *self._trend()], self.columns, training)

    def _means(self, x: Matrix) -> Matrix:
        return np.array([member.mean(x) for member in self.members.values()])

    def _moments(self, x: Matrix) -> Matrix:
        return np.array([member.moments(x) for member in self.members.values()]).swapaxes(0, 1)

    def _used_weights(self) -> Vector:
        return np.array([self.weights[name] for name in self.members])

    def _variance_weights(self) -> Vector:
        return self._used_weights()

    def _inside(self, x: Matrix) -> Matrix:
        return x if self.extrapolation is None else self.extrapolation.nearest_inside(x)

    def _combined(self, inside: Matrix, means: Matrix) -> Vector:
        mean = self._used_weights() @ means
        if self.second_stage is not None:
            mean += self.second_stage.correction(inside, means, mean)
        return mean.clip(self.floor.value, -self.ceiling.value)

    def _recalled(self, x: Matrix, mean: Vector) -> Vector:
        if self.repeats is not None:
            rows, places = self.repeats.find(x)
            mean[rows] = self.repeats.means[places]
        return mean

    def _bounds(self, mean: Vector, change: Vector, deviation: Vector | float = 0.0) -> tuple[Vector, Vector]:
        return self.floor.at(mean, change, deviation), -self.ceiling.at(-mean, -change, deviation)

    def predict_mean(self, x: Matrix) -> Vector:
        x = x[:, self.columns]
        inside = self._inside(x)
        mean = self._combined(inside, self._means(inside))
        change = np.zeros(len(x)) if self.extrapolation is None else self.extrapolation.beyond(x)[0]
        return np.clip(self._recalled(x, mean) + change, *self._bounds(mean, change))

    def _predict_inside(self, inside: Matrix) -> Prediction:
        means, variances = self._moments(inside)
        opinion = self._combined(inside, means), *mixture(self._variance_weights(), means, variances)[1:]
        scale = self.noise.scale(inside, warped_opinion(opinion, self.skew.warp if self.skew else None))
        deviation = np.maximum(self.widening * (self.scale_to_deviation * scale), SMALLEST_ERROR)
        if self.skew is None:
            return Prediction(opinion[0], deviation, self.shape)
        return self.skew.prediction(opinion[0], deviation, self.shape)

    def predict(self, x: Matrix) -> Prediction:
        x = x[:, self.columns]
        found = self._predict_inside(self._inside(x))
        mean, std = self._recalled(x, found.mean.copy()), np.array(found.std)
        if self.repeats is not None:
            rows, places = self.repeats.find(x)
            std[rows] = np.maximum(self.widening * self.repeats.deviations[places], SMALLEST_ERROR)
        found = replace(found, mean=mean, std=std)
        if self.extrapolation is None:
            return found
        change, growth = self.extrapolation.beyond(x)
        found = found.widened(growth + self.extrapolation.remoteness(x) * std**2)
        bounds = self._bounds(mean, change, np.asarray(found.std))
        return replace(found, mean=np.clip(mean + change, *bounds), bounds=bounds)

    def details(self) -> dict[str, Any]:
        weights = {name: round(weight, 3) for name, weight in self.weights.items()}
        return {"member_weights": weights}

    def learnt(self) -> dict[str, Any]:
        return {"member_weights": dict(self.weights), "relevance": self.relevance.copy()}

    def ignored_rows(self) -> tuple[int, ...]:
        return self.wild_rows
