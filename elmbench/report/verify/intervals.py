"""The intervals around our values within which a published one agrees. See docs/published.md."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import stdtrit

from elmbench.arrays import Matrix, Vector
from elmbench.report.verify.samples import Sample

RESAMPLES = 2000
WIDEST = 0.3
"""As a share of our value. It is about 1 − 1/√2, which is halfway by ratio from our value to its half."""
_ROUNDING = 1e-9  # relative: the same fit on another processor differs by less
STATS: dict[str, Callable[..., Any]] = {"median": np.median, "mean": np.mean, "std": partial(np.std, ddof=1)}
INTERVAL_NAMES = {
    "sampling": f"the range in which 95% of repeats of our study would fall, at most ±{WIDEST:.0%}",
    "bootstrap": "the 95% bootstrap interval of our {stat}",
    "splits": "the central 95% of our values over splits",
}


def statistic(values: Vector, stat: str) -> float:
    return float(STATS[stat](values)) if len(values) >= (2 if stat == "std" else 1) else math.nan


def _resampled(rounds: Matrix, stat: str) -> Vector:
    """Bootstrap whole rounds. It is seeded, so that a verdict is the same every time."""
    drawn = np.random.default_rng(0).choice(rounds, (RESAMPLES, len(rounds)))
    return STATS[stat](drawn.reshape(RESAMPLES, -1), axis=1)


def central_range(values: Vector) -> tuple[float, float]:
    if len(values) < 2:
        return math.nan, math.nan
    low, high = np.quantile(values, [0.025, 0.975])
    return low, high


def varies(rounds: Matrix) -> bool:
    """Whether the rounds show that a repeat of the study could come out otherwise."""
    return len(rounds) > 1 and not np.allclose(rounds, rounds[0], rtol=_ROUNDING, atol=0)


def sampling_reach(rounds: Matrix, stat: str) -> float:
    """Return how far another study as large may lie from ours, where both have a sampling error."""
    if not varies(rounds):
        return math.nan
    if stat == "mean":
        error = rounds.mean(axis=1).std(ddof=1) / math.sqrt(len(rounds))
    else:
        error = _resampled(rounds, stat).std()
    return float(stdtrit(len(rounds) - 1, 0.975) * math.sqrt(2) * error)


def interval(name: str, sample: Sample, stat: str, rounding: float = 0.0) -> tuple[float, float]:
    """Return the interval's ends, or NaN for none. `rounding` is half the published value's last unit."""
    if name == "splits":
        return central_range(sample.scores)
    if not varies(sample.rounds):
        return math.nan, math.nan
    if name == "bootstrap":
        return central_range(_resampled(sample.rounds, stat))
    ours = statistic(sample.scores, stat)
    reach = min(sampling_reach(sample.rounds, stat), WIDEST * abs(ours)) + rounding
    return ours - reach, ours + reach
