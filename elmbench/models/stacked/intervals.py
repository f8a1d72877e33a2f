"""From left-out errors to intervals: on the scale where the errors are most nearly symmetric, and back."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.warps import AsinhWarp
from elmbench.models.stacked.noise import SMALLEST_ERROR, NoiseModel, Opinion, fit_noise
from elmbench.models.stacked.shape import StudentShape, fit_shape
from elmbench.numerics.prediction import Prediction
from elmbench.seeds import Streams

_WIDTHS = (1.0, 0.3, 0.1, 0.03)  # of the warps that are tried, in deviations of the target
_FEWEST_ROWS_TO_WARP, _LEAST_GAIN = 30, 0.01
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


@dataclass(frozen=True)
class Skew:
    warp: AsinhWarp
    offset: float
    """Where the median lies from the warped mean, in deviations of the error."""

    def prediction(self, mean: Vector, scale: Vector, base: StudentShape) -> Prediction:
        centre = self.warp.apply(mean) + self.offset * scale
        outcomes = self.warp.undo(centre[:, None] + scale[:, None] * _NORMAL_SCORES)
        std = np.maximum(outcomes.std(axis=1) / _NORMAL_SCORES.std(), SMALLEST_ERROR)
        return Prediction(mean, std, WarpedShape(self.warp, base, centre, scale, mean, std))


def warped_opinion(opinion: Opinion, warp: AsinhWarp | None) -> Opinion:
    mean, variance, disagreement = opinion
    return opinion if warp is None else (warp.apply(mean), variance * warp.slope(mean) ** 2, disagreement)


@dataclass(frozen=True)
class Calibration:
    noise: NoiseModel
    scale_to_deviation: float
    shape: StudentShape
    widening: float
    skew: Skew | None
    left_out: Prediction
    """What it says of each training row without having seen that row's error."""


def _calibration(
    x: Matrix,
    opinion: Opinion,
    y: Vector,
    relevance: Vector,
    row_weight: float,
    streams: Streams,
    warp: AsinhWarp | None,
) -> Calibration:
    own = warped_opinion(opinion, warp)
    errors = (y if warp is None else warp.apply(y)) - own[0]
    noise, scales = fit_noise(x, own, errors, relevance, row_weight, streams.rng("noise"))
    to_deviation = float(np.sqrt(np.mean((errors / scales) ** 2))) or 1.0
    standardised = errors / (scales * to_deviation)
    offset = 0.0 if warp is None else float(np.median(standardised))
    shape, widening = fit_shape(standardised - offset)
    deviations = np.maximum(widening * to_deviation * scales, SMALLEST_ERROR)
    if warp is None:
        return Calibration(noise, to_deviation, shape, widening, None, Prediction(own[0], deviations, shape))
    skew = Skew(warp, offset / widening)
    return Calibration(
        noise, to_deviation, shape, widening, skew, skew.prediction(opinion[0], deviations, shape)
    )


def _interval_scores(prediction: Prediction, y: Vector) -> Vector:
    """Return each row's width plus a price for each miss, which is least for the true quantiles."""
    scores = np.zeros(len(y))
    for level in _JUDGED_LEVELS:
        low, high = prediction.interval(level)
        scores += high - low + 2 / (1 - level) * (np.maximum(low - y, 0) + np.maximum(y - high, 0))
    return scores


def calibrate(
    x: Matrix,
    opinion: Opinion,
    y: Vector,
    relevance: Vector,
    row_weight: float,
    streams: Streams,
    ordered: bool = False,
) -> Calibration:
    """Fit intervals to left-out errors, with the warp of the target that scores best, if one helps.

    Args:
        x: The rows' inputs.
        opinion: What the stack says of each row with that row left out.
        y: One observation of each row.
        relevance: The share of the members' attention that each input has.
        row_weight: How much a row tells. It is under 1 where rows come in groups.
        streams: The source of the noise model's weights.
        ordered: Whether the errors follow one another. A long run of them on one side then looks like skew.
    """
    best = _calibration(x, opinion, y, relevance, row_weight, streams, None)
    if len(y) * (row_weight if ordered else 1) < _FEWEST_ROWS_TO_WARP:
        return best
    units = np.asarray(best.left_out.std) + np.mean(np.asarray(best.left_out.std))
    to_beat = (1 - _LEAST_GAIN) * np.mean(_interval_scores(best.left_out, y) / units)
    low, middle, high = np.quantile((y - opinion[0]) / units, [0.03, 0.5, 0.97])
    anchor = y.min() if high - middle > middle - low else y.max()
    for width in _WIDTHS:
        other = _calibration(x, opinion, y, relevance, row_weight, streams, AsinhWarp.of(y, anchor, width))
        if (score := np.mean(_interval_scores(other.left_out, y) / units)) < to_beat:
            best, to_beat = other, score
    return best
