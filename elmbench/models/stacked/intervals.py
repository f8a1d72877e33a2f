"""From left-out errors to intervals: on the scale where the errors are most nearly symmetric, and back."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.warps import AsinhWarp
from elmbench.models.stacked.noise import SMALLEST_ERROR, NoiseNetwork, Opinion, fit_noise
from elmbench.models.training import Training
from elmbench.numerics.calibrator import Calibrator, StudentShape, recent_scales
from elmbench.numerics.prediction import Prediction

_WIDTHS = (1.0, 0.3, 0.1, 0.03)  # of the warps that are tried, in deviations of the target
_FEWEST_ROWS_TO_WARP, _LEAST_GAIN = 30, 0.01
_ROUNDING = (
    1e-6  # a kernel without noise can lose so much in predicting, which its left-out errors do not show
)
_JUDGED_LEVELS = (0.8, 0.95)
_NORMAL_SCORES = ndtri((np.arange(16) + 0.5) / 16)


@dataclass(frozen=True)
class WarpedShape:
    """The shape of each row's error, where that is symmetric once the target is warped."""

    warp: AsinhWarp
    base: StudentShape
    centre: Vector
    scale: Vector
    """These two are on the warped scale."""
    mean: Vector
    std: Vector

    def interval(self, level: float) -> tuple[Vector, Vector]:
        low, high = (self.warp.undo(self.centre + end * self.scale) for end in self.base.interval(level))
        return np.minimum(low - self.mean, 0) / self.std, np.maximum(high - self.mean, 0) / self.std

    def log_density(self, z: Vector) -> Vector:
        y = self.mean + z * self.std
        warped = (self.warp.apply(y) - self.centre) / self.scale
        return self.base.log_density(warped) + np.log(self.warp.slope(y) * self.std / self.scale)


def _warped_opinion(opinion: Opinion, warp: AsinhWarp | None) -> Opinion:
    mean, variance, disagreement = opinion
    return opinion if warp is None else (warp.apply(mean), variance * warp.slope(mean) ** 2, disagreement)


@dataclass(frozen=True)
class Intervals:
    noise: NoiseNetwork
    factor: float
    """The calibrator's factor, which turns the noise model's scale into a deviation."""
    shape: StudentShape
    warp: AsinhWarp | None = None
    """If there is one, the three above are on the scale of the warped target."""
    offset: float = 0.0
    """Where the median lies from the warped mean, in deviations of the error."""
    least: float = SMALLEST_ERROR
    """No deviation is smaller."""

    def at_scales(self, mean: Vector, scales: Vector) -> Prediction:
        deviations = np.maximum(self.factor * scales, self.least)
        if self.warp is None:
            return Prediction(mean, deviations, self.shape)
        centre = self.warp.apply(mean) + self.offset * deviations
        outcomes = self.warp.undo(centre[:, None] + deviations[:, None] * _NORMAL_SCORES)
        std = np.maximum(outcomes.std(axis=1) / _NORMAL_SCORES.std(), self.least)
        return Prediction(mean, std, WarpedShape(self.warp, self.shape, centre, deviations, mean, std))

    def around(self, x: Matrix, opinion: Opinion) -> Prediction:
        return self.at_scales(opinion[0], self.noise.scale(x, _warped_opinion(opinion, self.warp)))


def _on_scale(
    rows: Training, opinion: Opinion, relevance: Vector, row_weight: float, warp: AsinhWarp | None
) -> tuple[Intervals, Prediction]:
    """Fit intervals on one scale of the target. Also return what they say of these rows, made symmetric."""
    own, rule = _warped_opinion(opinion, warp), rows.folds
    errors = (rows.y if warp is None else warp.apply(rows.y)) - own[0]
    # The calibrator follows a drift in the errors' size. The network would learn it and then stop short.
    recent = recent_scales(errors / np.sqrt(own[1]), rule.gap) if rule.ordered else None
    drift, latest = recent or (1.0, 1.0)
    noise, scales = fit_noise(rows.x, own, errors / drift, relevance, row_weight, rows.streams.rng("noise"))
    centre = 0.0 if warp is None else float(np.median(errors / scales))
    shape, factor = Calibrator.of(errors / scales - centre, rule.ordered, rule.gap).shape()
    least = max(_ROUNDING * float(rows.y.std()), SMALLEST_ERROR)
    found = Intervals(noise, factor, shape, warp, centre / (factor or 1.0), least)
    symmetric = replace(found, shape=replace(shape, leans=None))
    return found, symmetric.at_scales(opinion[0], scales * drift / latest)


def _interval_scores(prediction: Prediction, y: Vector) -> Vector:
    """Return each row's width plus a price for each miss, which is least for the true quantiles."""
    scores = np.zeros(len(y))
    for level in _JUDGED_LEVELS:
        low, high = prediction.interval(level)
        scores += high - low + 2 / (1 - level) * (np.maximum(low - y, 0) + np.maximum(y - high, 0))
    return scores


def _warps(y: Vector, errors: Vector, independent_rows: float) -> list[AsinhWarp]:
    """Return the warps to try, which draw in the side where the errors have their longer tail."""
    if independent_rows < _FEWEST_ROWS_TO_WARP:
        return []
    low, middle, high = np.quantile(errors, [0.03, 0.5, 0.97])
    anchor = y.min() if high - middle > middle - low else y.max()
    return [AsinhWarp.of(y, anchor, width) for width in _WIDTHS]


def fit_intervals(
    rows: Training, opinion: Opinion, relevance: Vector, row_weight: float
) -> tuple[Intervals, Vector]:
    """Fit intervals to unseen rows' errors, with the warp of the target that scores best, if one helps.

    Args:
        rows: One observation of each row.
        opinion: What the members say of each without having seen it.
        relevance: The share of the members' attention that each input has.
        row_weight: How much a row tells. It is under 1 where rows come in groups or in order.

    Returns:
        The intervals, and the standard deviation that they give each of these rows.
    """
    y, (best, said) = rows.y, _on_scale(rows, opinion, relevance, row_weight, None)
    units = np.asarray(said.std) + np.mean(np.asarray(said.std))
    to_beat = (1 - _LEAST_GAIN) * np.mean(_interval_scores(said, y) / units)
    # A long run of errors on one side would look like skew, so rows in order count for less.
    for warp in _warps(y, (y - opinion[0]) / units, len(y) * (row_weight if rows.folds.ordered else 1)):
        other, own = _on_scale(rows, opinion, relevance, row_weight, warp)
        if (score := np.mean(_interval_scores(own, y) / units)) < to_beat:
            best, said, to_beat = other, own, score
    return best, np.asarray(said.std)
