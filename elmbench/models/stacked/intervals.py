"""From left-out errors to intervals: a network gives each row's scale, and the calibrator their shape."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.stacked.noise import SMALLEST_ERROR, NoiseNetwork, Opinion, fit_noise
from elmbench.models.training import Training
from elmbench.numerics.calibrator import Calibrator, StudentShape, recent_scales
from elmbench.numerics.prediction import Prediction

_ROUNDING = 1e-6  # a kernel without noise can lose so much in predicting, unseen by its left-out errors


@dataclass(frozen=True)
class Intervals:
    noise: NoiseNetwork
    factor: float
    """The calibrator's factor, which turns the noise model's scale into a deviation."""
    shape: StudentShape
    least: float = SMALLEST_ERROR
    """No deviation is smaller."""

    def around(self, x: Matrix, opinion: Opinion) -> Prediction:
        deviations = np.maximum(self.factor * self.noise.scale(x, opinion), self.least)
        return Prediction(opinion[0], deviations, self.shape)


def fit_intervals(
    rows: Training, opinion: Opinion, relevance: Vector, row_weight: float
) -> tuple[Intervals, Vector]:
    """Fit intervals to the errors on unseen rows.

    Args:
        rows: One observation of each row.
        opinion: What the members say of each without having seen it.
        relevance: The share of the members' attention that each input has.
        row_weight: How much a row tells. It is under 1 where rows come in groups or in order.

    Returns:
        The intervals, and the standard deviation that they give each of these rows.
    """
    errors, rule = rows.y - opinion[0], rows.folds
    # The calibrator follows a drift in the errors' size. The network would learn it and then stop short.
    recent = recent_scales(errors / np.sqrt(opinion[1]), rule.gap) if rule.ordered else None
    drift, latest = recent or (1.0, 1.0)
    noise, scales = fit_noise(
        rows.x, opinion, errors / drift, relevance, row_weight, rows.streams.rng("noise")
    )
    shape, factor = Calibrator.of(errors / scales, rule.ordered, rule.gap).shape()
    least = max(_ROUNDING * float(rows.y.std()), SMALLEST_ERROR)
    return Intervals(noise, factor, shape, least), np.maximum(factor * scales * drift / latest, least)
