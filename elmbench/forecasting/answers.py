"""What any model gives `forecast`: its forecasts of the steps to come, and of some that are past."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.kalman.cases import Cases


@dataclass(frozen=True)
class Answers:
    """Forecasts, whose cases number the series as the panel's list does."""

    cases: Cases
    values: Matrix
    """Three rows: the forecasts, and the low and the high ends of their intervals."""

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Join the parts, sorted by series, origin and horizon."""
        names = ("series", "origin", "horizon", "age")
        columns = [
            np.concatenate([np.arange(0), *(getattr(part.cases, name) for part in parts)]) for name in names
        ]
        order = np.lexsort(columns[2::-1])
        return cls(
            Cases(*columns).subset(order),
            np.hstack([np.empty((3, 0)), *(part.values for part in parts)])[:, order],
        )


@dataclass(frozen=True)
class Outcome:
    coming: Answers
    backtest: Answers
    """Forecasts of past values, which set neither the weights nor the widths that they were forecast with."""
    method: str
    """What made the forecasts, as the subject of a sentence."""
    lags: int = 0
