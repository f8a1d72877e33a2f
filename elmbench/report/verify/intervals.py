"""The intervals around our values within which a published one agrees. See docs/published.md."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import stdtrit

from elmbench.arrays import Vector

RESAMPLES = 2000
WIDEST = 0.3
"""As a share of our value. It is about 1 − 1/√2, which is halfway by ratio from our value to its half."""
STATS: dict[str, Callable[..., Any]] = {"median": np.median, "mean": np.mean, "std": partial(np.std, ddof=1)}
INTERVAL_NAMES = {
    "sampling": f"the range in which 95% of repeats of our study would fall, at most ±{WIDEST:.0%}",
    "bootstrap": "the 95% bootstrap interval of our {stat}",
    "splits": "the central 95% of our values over splits",
}


def statistic(values: Vector, stat: str) -> float:
    return float(STATS[stat](values)) if len(values) >= (2 if stat == "std" else 1) else math.nan


def _resampled(values: Vector, stat: str) -> Vector:
    """Seeded, so that a verdict is the same every time."""
    return STATS[stat](np.random.default_rng(0).choice(values, (RESAMPLES, len(values))), axis=1)


def central_range(values: Vector) -> tuple[float, float]:
    if len(values) < 2:
        return math.nan, math.nan
    low, high = np.quantile(values, [0.025, 0.975])
    return low, high


def sampling_reach(values: Vector, stat: str) -> float:
    """How far the statistic of another study as large may lie from ours: both have a sampling error."""
    count = len(values)
    if count < 2:
        return math.nan
    error = values.std(ddof=1) / math.sqrt(count) if stat == "mean" else _resampled(values, stat).std()
    return float(stdtrit(count - 1, 0.975) * math.sqrt(2) * error)


def interval(name: str, values: Vector, stat: str, rounding: float = 0.0) -> tuple[float, float]:
    """`rounding` is half a unit in the published value's last digit."""
    if name == "splits" or len(values) < 2:
        return central_range(values)
    if name == "bootstrap":
        return central_range(_resampled(values, stat))
    ours = statistic(values, stat)
    reach = min(sampling_reach(values, stat), WIDEST * abs(ours)) + rounding
    return ours - reach, ours + reach
