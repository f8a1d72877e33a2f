"""How far the corrections of the filters' forecasts are trusted, and how wide the intervals then are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.kalman.cases import Cases
from elmbench.models.kalman.widths import Misses, Widths
from elmbench.numerics.prediction import Prediction

FEWEST_ORIGINS = 30
"""A correction that has been tried from fewer is not used."""
_TRUST_ORIGINS = 100  # tried from so many, a correction gets half of what it has earned
_TRUST_STRETCHES = 5  # the same for a further one, in runs of origins whose errors do not overlap
_SHARES = np.linspace(0, 1, 11)


@dataclass(frozen=True)
class Trials:
    """Cases in time order, with what the correctors said of each without having seen it."""

    cases: Cases
    errors: Vector
    """How many spreads each value lay above the filters' forecast. NaN where that tells nothing."""
    guesses: Matrix
    """Those errors as each corrector predicted them, the readout in the first row. NaN where it did not."""
    steps: int
    """How many horizons there are."""

    def subset(self, rows: Indices) -> Self:
        return type(self)(self.cases.subset(rows), self.errors[rows], self.guesses[:, rows], self.steps)

    def loss(self, guess: Vector | float) -> float:
        return float(np.abs(self.errors - guess).mean())


def _weights(trials: Trials) -> Vector:
    """Shrink the readout by its gain, and then move towards each further corrector as far as that pays."""
    weights = np.zeros(len(trials.guesses))
    tried = trials.subset(np.flatnonzero(~np.isnan(trials.guesses).any(axis=0)))
    if (origins := tried.cases.count_origins()) < FEWEST_ORIGINS or not tried.errors.any():
        return weights
    gain = 1 - tried.loss(tried.guesses[0] / 2) / tried.loss(0)
    weights[0] = np.clip(0.5 + 5 * gain, 0, 1) * origins / (origins + _TRUST_ORIGINS)
    stretches = tried.cases.count_origins(apart=trials.steps)
    for own in np.eye(len(weights))[1:]:
        losses = [tried.loss((weights + share * (own - weights)) @ tried.guesses) for share in _SHARES]
        weights += _SHARES[np.argmin(losses)] * stretches / (stretches + _TRUST_STRETCHES) * (own - weights)
    return weights


@dataclass(frozen=True)
class Blend:
    weights: Vector
    widths: Widths

    @classmethod
    def fit(cls, trials: Trials) -> Self:
        trials = trials.subset(np.flatnonzero(~np.isnan(trials.errors)))
        weights = _weights(trials)
        misses = Misses(
            trials.cases, trials.errors - weights @ np.nan_to_num(trials.guesses), in_spreads=True
        )
        return cls(weights, Widths.fit(misses))

    def predict(self, guesses: Matrix, horizons: Indices) -> Prediction:
        """Predict the filters' errors, in units of their spread, from the correctors' guesses."""
        return self.widths.around(self.weights @ np.nan_to_num(guesses), horizons)
