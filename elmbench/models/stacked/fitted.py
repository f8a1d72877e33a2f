"""The stacked committee once fitted, and how it is put together from its members."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.stacked.member import Candidate, Member, shares
from elmbench.models.stacked.noise import SMALLEST_ERROR, NoiseModel, fit_noise
from elmbench.models.stacked.repeats import Repeats, fit_repeats
from elmbench.models.stacked.sample import Sample
from elmbench.models.stacked.shape import StudentShape, fit_shape
from elmbench.models.stacked.stacking import mixture, stacking_weights
from elmbench.numerics.prediction import Prediction

_LATE_PARAMETERS = 4  # about as many weights and scales are fitted to the left-out errors themselves


@dataclass(frozen=True)
class Stack(Fitted):
    columns: Indices
    """The inputs that vary, which are all that the members see."""
    members: dict[str, Member]
    """Those with any weight."""
    weights: dict[str, float]
    relevance: Vector
    noise: NoiseModel
    scale_to_deviation: float
    repeats: Repeats | None
    shape: StudentShape
    widening: float

    def _used_weights(self) -> Vector:
        return np.array([self.weights[name] for name in self.members])

    def predict_mean(self, x: Matrix) -> Vector:
        x = x[:, self.columns]
        mean = self._used_weights() @ np.array([member.mean(x) for member in self.members.values()])
        if self.repeats is not None:
            rows, places = self.repeats.find(x)
            mean[rows] = self.repeats.means[places]
        return mean

    def predict(self, x: Matrix) -> Prediction:
        x = x[:, self.columns]
        means, variances = zip(*(member.moments(x) for member in self.members.values()), strict=True)
        opinion = mixture(self._used_weights(), np.array(means), np.array(variances))
        mean, deviation = opinion[0], self.scale_to_deviation * self.noise.scale(x, opinion)
        if self.repeats is not None:
            rows, places = self.repeats.find(x)
            mean[rows], deviation[rows] = self.repeats.means[places], self.repeats.deviations[places]
        return Prediction(mean, np.maximum(self.widening * deviation, SMALLEST_ERROR), self.shape)

    def details(self) -> dict[str, Any]:
        weights = {name: round(weight, 3) for name, weight in self.weights.items()}
        return {"member_weights": weights, "relevance": self.relevance.round(4).tolist()}

    def learnt(self) -> dict[str, Any]:
        return {"member_weights": dict(self.weights), "relevance": self.relevance.copy()}


@dataclass(frozen=True)
class Merged:
    """A sample, and the rows and columns that it came from."""

    sample: Sample
    places: Indices
    """Each row's place in the sample."""
    y: Vector
    used: np.ndarray
    """Whether each input is in the sample."""


def stack(
    candidates: Mapping[str, Candidate], merged: Merged, optimism: float, rng: np.random.Generator
) -> Stack:
    """`optimism` is the factor by which the members' new errors should exceed their left-out ones."""
    sample = merged.sample
    means, variances, relevances = (
        np.array([getattr(candidate, part) for candidate in candidates.values()])
        for part in ("means", "variances", "relevance")
    )
    weights = stacking_weights(means - sample.y)
    opinion, relevance = mixture(weights, means, variances), shares(weights @ relevances)

    # One observation of each merged row: a mean of several would understate a new row's error.
    errors = merged.y[np.unique(merged.places, return_index=True)[1]] - opinion[0]
    row_weight = sample.independent_rows / len(errors)
    noise, scales = fit_noise(sample.x, opinion, errors, relevance, row_weight, rng)
    to_deviation = float(np.sqrt(np.mean((errors / scales) ** 2))) or 1.0
    standardised, repeats = errors / (scales * to_deviation), None
    if sample.groups is None and len(errors) < len(merged.y):
        repeats, scatter = fit_repeats(sample, merged.places, merged.y, opinion[0], scales * to_deviation)
        standardised = np.r_[standardised, scatter]
    shape, deviation = fit_shape(standardised)
    optimism += _LATE_PARAMETERS / (row_weight * len(standardised))

    by_name = dict(zip(candidates, weights.tolist(), strict=True))
    members = {name: candidate.member for name, candidate in candidates.items() if by_name[name] > 0}
    by_input = np.zeros(len(merged.used))
    by_input[merged.used] = relevance
    columns = np.flatnonzero(merged.used)
    return Stack(
        columns, members, by_name, by_input, noise, to_deviation, repeats, shape, deviation * optimism
    )
