"""The inputs that a date becomes."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector

_DAYS = {"day": 1.0, "week": 7.0, "year": 365.25}
_MONDAY = 4.0  # days since 1970


def _position(cycle: str, days: Vector) -> Vector:
    """Return how far through its day, week or year each date is, as a share."""
    if cycle == "day":
        return np.round(days * 86_400) % 86_400 / 86_400
    if cycle == "week":
        return np.floor(days - _MONDAY + 1e-9) % 7 / 7
    dates = np.floor(days + 1e-9).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    # By month and day, so that a date has one position in leap years and others.
    return (months.astype(float) % 12 + (dates - months).astype(float) / 31) / 12


@dataclass(frozen=True)
class Calendar:
    position: int
    """The date's position among the inputs."""
    cycles: list[str]
    """The cycles that the training rows span twice, and lie close enough together to show."""

    @classmethod
    def fit(cls, position: int, days: Vector) -> "Calendar":
        days = np.unique(days[~np.isnan(days)])
        if len(days) < 3:
            return cls(position, [])
        span, step = days[-1] - days[0] + np.diff(days).min(), np.quantile(np.diff(days), 0.25)
        found = [name for name, length in _DAYS.items() if span >= 1.99 * length and step <= 0.51 * length]
        return cls(position, [name for name in found if np.ptp(_position(name, days)) > 0])

    @property
    def width(self) -> int:
        return 3 * len(self.cycles)

    def apply(self, days: Vector) -> Matrix:
        """Give each cycle's sine, cosine and position."""
        shares = [_position(cycle, days) for cycle in self.cycles]
        columns = [
            column
            for share in shares
            for column in (np.sin(2 * np.pi * share), np.cos(2 * np.pi * share), share)
        ]
        return np.array(columns).reshape(-1, len(days)).T
