"""The random filters: the state that each one keeps, and the variances that it assumes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import block_diag

from elmbench.arrays import Matrix, Vector
from elmbench.seeds import Streams

CORE = 4
"""Every state starts with a level, a constant drift, a damped slope and an AR(1) term."""
LEVEL, DRIFT, SLOPE, AR = range(CORE)
DIFFUSE = 1e6
"""The level's prior variance, which is so large that the first value alone decides the level."""

Kind: TypeAlias = Literal["season", "year", "weekend", "weekday", "day of month", "inputs"]
# For each kind of effect: the share of filters that have it, and the range of log10 of its prior variance.
_PRIORS: dict[Kind, tuple[float, float, float]] = {
    "season": (0.75, -1, 2),
    "year": (0.75, -1, 1.5),
    "weekend": (0.9, -1, 1.5),
    "weekday": (0.75, -1.5, 1),
    "day of month": (0.5, -2.5, 1.5),
    "inputs": (1.0, 0, 2),
}
_SHORTEST_DAY, _WEEKS = 24, (52, 53)  # a season so long is taken for a day, unless it is a year of weeks
_RARITY = 0.25  # of trends and seasons among the filters for intermittent series
_MONTH_ENDS = 30.0  # the prior variance of a month's first and last day, over that of the others


class Effect(NamedTuple):
    """A group of states that add to the level at some times, such as one for each month of the year."""

    kind: Kind
    size: int


class Filters(NamedTuple):
    """The filters' variances, in units of a noise that each series sets. The last axis is the filter."""

    observation: Vector
    """The variance of the noise that is forgotten at once."""
    damping: Vector
    """The share of the slope that is left after a step."""
    feeds_level: Vector
    """1 where the slope adds to the level, and so lasts. 0 where it adds to the AR(1) term, and so fades."""
    memory: Vector
    """The share of the AR(1) term that is left after a step."""
    prior: np.ndarray
    """The covariance of the state before the first value."""
    noise: np.ndarray
    """The covariance that a step adds to the core and the season. Other effects stay as they are."""
    on_logarithm: int
    """This many filters, the last ones, see the logarithm of a series and not its root."""


@dataclass(frozen=True)
class _LatinHypercube:
    """Draws one value for each filter, from its own stretch of the range."""

    count: int
    streams: Streams

    def uniform(self, name: str, low: float = 0, high: float = 1) -> Vector:
        return low + (high - low) * (self.streams.rng(name).permutation(self.count) + 0.5) / self.count

    def power(self, name: str, low: float, high: float) -> Vector:
        return 10 ** self.uniform(name, low, high)

    def some(self, name: str, share: float) -> np.ndarray:
        return self.uniform(f"has {name}") < share


class _Family(NamedTuple):
    """The draws that set one family of filters apart from another."""

    level: Vector
    drift: Vector
    slope: Vector
    damping: Vector
    feeds_level: Vector
    autoregression: Vector
    memory: Vector
    observation: Vector
    effects: float
    """A factor on the prior variance of every effect."""
    season_noise: Vector
    smoothness: Vector


def _circulant(size: int, smoothness: Vector, sums_to_zero: bool = True) -> np.ndarray:
    """Return each filter's covariance of the points of a cycle. Its spectrum is f^(−2 smoothness)."""
    points = np.arange(size)
    frequency = np.minimum(points, size - points)
    spectrum = np.maximum(frequency, 1.0) ** (-2 * smoothness[:, None])
    spectrum[:, 0] = not sums_to_zero
    first_row = np.fft.ifft(spectrum / spectrum.mean(axis=1, keepdims=True)).real
    return first_row[:, (points[:, None] - points) % size]


def _correlation(effect: Effect, family: _Family, draw: _LatinHypercube) -> np.ndarray:
    if effect.kind == "season":
        return _circulant(effect.size, family.smoothness)
    if effect.kind in ("year", "weekend"):
        return _circulant(
            effect.size, draw.uniform(f"{effect.kind}'s smoothness", 0.5, 2), effect.kind == "year"
        )
    variances = np.ones(effect.size)
    if effect.kind == "day of month":
        variances[[0, -1]] = _MONTH_ENDS
    return np.tile(np.diag(variances), (draw.count, 1, 1))


def _general(draw: _LatinHypercube, season: int, intermittent: bool) -> _Family:
    """Draw filters for most series. Those for intermittent ones change slowly, and few have a trend."""
    rarity, period = _RARITY if intermittent else 1.0, min(season, 12)
    ratio = draw.power("level", *((-3.5, -1) if intermittent else (-2, 1.5)))
    level, rest = ratio / (1 + ratio), 1 / (1 + ratio)
    trend_unit = (rest + period * level) / period**2 * (0.01 if intermittent else 1.0)
    autoregression = rest * draw.some("AR", 0.3 * rarity) * draw.uniform("AR", 0.3, 1)
    return _Family(
        level=level,
        drift=draw.some("drift", 0.8 * rarity) * trend_unit * draw.power("drift", -2, 0.5),
        slope=draw.some("slope", 0.3 * rarity) * trend_unit * draw.power("slope", -1.5, 1),
        damping=draw.uniform("damping", 0.3, 0.9) ** (1 / period),
        feeds_level=np.ones(draw.count),
        autoregression=autoregression,
        memory=draw.uniform("memory", 0.3, 0.95),
        observation=rest - autoregression,
        effects=0.1 if intermittent else 1.0,
        season_noise=(0.1 if intermittent else 4) / season * draw.power("season's noise", -2.5, -0.3),
        smoothness=draw.uniform("season's smoothness"),
    )


def _smooth(draw: _LatinHypercube, season: int) -> _Family:
    """Draw filters for series of hours or minutes, whose departures from the day's shape swell and fade."""
    return _Family(
        level=draw.power("level", -3, -0.5),
        drift=np.zeros(draw.count),
        slope=draw.power("slope", -0.5, 0.7),
        damping=draw.uniform("damping", 0.3, 0.75),
        feeds_level=np.zeros(draw.count),
        autoregression=np.ones(draw.count),
        memory=draw.uniform("memory", 0.005, 0.3) ** (1 / season),
        observation=draw.power("observation", -2, 0),
        effects=200.0,
        season_noise=4 / season * draw.power("season's noise", -0.5, 1.5),
        smoothness=draw.uniform("season's smoothness", 0.5, 1.75),
    )


def _arrays(
    own: _Family, draw: _LatinHypercube, effects: Sequence[Effect], intermittent: bool
) -> list[np.ndarray]:
    """Return a family's part of each array of `Filters`."""
    none, diagonal = np.zeros(draw.count), np.eye(CORE)
    priors = [
        np.c_[none + DIFFUSE, own.drift, own.slope, own.autoregression / (1 - own.memory**2)][:, None]
        * diagonal
    ]
    noises = [
        np.c_[own.level, none, own.slope * (1 - own.damping**2), own.autoregression][:, None] * diagonal
    ]
    for effect in effects:
        share, low, high = _PRIORS[effect.kind]
        is_on = draw.some(effect.kind, share * (_RARITY if intermittent and effect.kind == "season" else 1))
        correlation = is_on[:, None, None] * _correlation(effect, own, draw)
        priors.append(correlation * own.effects * draw.power(effect.kind, low, high)[:, None, None])
        if effect.kind == "season":
            noises.append(correlation * own.season_noise[:, None, None])
    blocks = (
        np.stack([block_diag(*one) for one in zip(*parts, strict=True)], -1) for parts in (priors, noises)
    )
    return [own.observation, own.damping, own.feeds_level, own.memory, *blocks]


@lru_cache(maxsize=4)
def draw_filters(
    count: int, season: int, effects: Sequence[Effect], intermittent: bool, streams: Streams
) -> Filters:
    """Draw so many filters, and an eighth as many again to run on the logarithm."""
    smooth = count // 2 if season >= _SHORTEST_DAY and season not in _WEEKS and not intermittent else 0
    draws = [
        _LatinHypercube(count - smooth, streams),
        _LatinHypercube(smooth, streams.child("smooth")),
        _LatinHypercube(count // 8, streams.child("logarithm")),
    ]
    families = [
        _general(draws[0], season, intermittent),
        _smooth(draws[1], season),
        _general(draws[2], season, intermittent),
    ]
    parts = [
        _arrays(own, draw, effects, intermittent)
        for own, draw in zip(families, draws, strict=True)
        if draw.count
    ]
    observation, damping, feeds, memory, prior, noise = (
        np.concatenate(one, -1) for one in zip(*parts, strict=True)
    )
    return Filters(observation, damping, feeds, memory, prior, noise, count // 8)


def looking_ahead(filters: Filters, steps: int) -> tuple[np.ndarray, Matrix]:
    """Return, for 0 to `steps` steps ahead, each core state's part in the value, and the noise added."""
    ahead = np.arange(steps + 1.0)[:, None]
    kept = np.where(filters.feeds_level, 1.0, filters.memory)  # by the state that the slope feeds
    slope = np.zeros((steps + 1, len(kept)))
    for step in range(steps):
        slope[step + 1] = kept**step + filters.damping * slope[step]
    reach = np.stack(np.broadcast_arrays(np.ones(1), ahead, slope, filters.memory**ahead), axis=1)
    variances = np.einsum("iig->ig", filters.noise)
    added = np.einsum("hig,ig->hg", reach**2, variances[:CORE]) + variances[CORE : CORE + 1].sum(axis=0)
    return reach, added.cumsum(axis=0) - added + filters.observation
