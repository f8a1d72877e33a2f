"""Learning to correct the filters from their past forecasts, and judging the result on later ones.

Three things are fitted, each to what the one before said of cases that it had not seen: the filters, which
only ever see earlier values; the correctors; and the blend, which sets their weights and the widths.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.kalman.blend import FEWEST_ORIGINS, Blend, Trials
from elmbench.models.kalman.cases import Cases
from elmbench.models.kalman.filtering import NO_SPREAD, FilterBank, Filtered
from elmbench.models.kalman.readout import Readout
from elmbench.models.out_of_fold import out_of_fold, refits
from elmbench.models.training import Training
from elmbench.numerics.partitions import Division
from elmbench.numerics.prediction import Prediction

_PENALTY = 3.0  # for each horizon
# One change of level must not set the width of every interval. An intermittent series' leaps are its rule.
_FARTHEST, _FARTHEST_INTERMITTENT = 6.0, 15.0


class Corrector(NamedTuple):
    """A further model of the filters' errors, beside the readout, and how it did on unseen cases."""

    rows: Indices
    """The cases that it was given. Only those are judged, so that the blend is judged whole."""
    guesses: Vector
    """For each of those, what it predicted without having seen it, or NaN."""
    predict: Callable[[Cases, Filtered], Vector]


class Learner(Protocol):
    def __call__(self, cases: Cases, filtered: Filtered, errors: Vector) -> Corrector: ...


def _errors(filtered: Filtered, truth: Vector, intermittent: bool) -> Vector:
    farthest = _FARTHEST_INTERMITTENT if intermittent else _FARTHEST
    errors = np.clip(filtered.standardised(truth), -farthest, farthest)
    return np.where(filtered.is_closed | (filtered.spread < NO_SPREAD), np.nan, errors)


def _tried_readout(
    model: Readout, training: Training, cases: Cases, divisions: list[Division]
) -> tuple[Fitted | None, Vector]:
    """Return the readout, if there are origins enough to try it, and its guesses for unseen cases."""
    guesses, is_telling = np.full(len(cases), np.nan), ~np.isnan(training.y)
    divisions = [(known[is_telling[known]], own) for known, own in divisions if is_telling[known].any()]
    if sum(cases.subset(own).count_origins() for _, own in divisions) < FEWEST_ORIGINS:
        return None, guesses
    found = out_of_fold(model, training, divisions)
    guesses[found.rows] = found.prediction.mean
    return model.fit(training.subset(np.flatnonzero(is_telling))), guesses


@dataclass(frozen=True)
class Correction:
    readout: Fitted | None
    blend: Blend

    def predict(self, filtered: Filtered, horizons: Indices, further: Sequence[Vector] = ()) -> Prediction:
        """Predict the filters' errors, in units of their spread. `further` has other correctors' guesses."""
        is_used = self.readout is not None and self.blend.weights[0] > 0
        own = (
            self.readout.predict_mean(filtered.features)
            if self.readout and is_used
            else np.zeros(len(horizons))
        )
        return self.blend.predict(np.array([own, *further]), horizons)


@dataclass(frozen=True)
class Learnt:
    correction: Correction
    further: list[Corrector]
    trials: Trials
    rows: Indices
    """The case that each trial is."""
    length: float

    @classmethod
    def of(
        cls,
        bank: FilterBank,
        neurons: int,
        cases: Cases,
        filtered: Filtered,
        truth: Vector,
        learner: Learner | None = None,
    ) -> Self:
        """Learn from cases in time order, given the filters' forecasts of them and their values."""
        errors, steps = _errors(filtered, truth, bank.intermittent), max(len(np.unique(cases.horizon)), 1)
        length = float(np.median(cases.step + cases.age + 1)) if len(cases) else 1.0
        model = Readout(neurons=neurons, penalty=_PENALTY * steps)
        training = Training(filtered.features, errors, bank.streams)
        # The readout fits a median, which is not what an intermittent series wants.
        divisions = [] if bank.intermittent else cases.forward_divisions(length)
        readout, own = _tried_readout(model, training, cases, divisions)
        further = [learner(cases, filtered, errors)] if learner and readout else []
        rows = further[0].rows if further else np.arange(len(cases))
        guesses: Matrix = np.array([own[rows], *(one.guesses for one in further)])
        trials = Trials(cases.subset(rows), errors[rows], guesses, steps)
        return cls(Correction(readout, Blend.fit(trials)), further, trials, rows, length)

    def backtest(self) -> list[tuple[Indices, Prediction]]:
        """Predict each later stretch of cases with the weights and widths that were known at its start."""
        trials = self.trials
        blends = list(refits(Blend.fit, trials, trials.cases.forward_divisions(self.length)))
        # The first stretches only try the correctors, so they say little of a blend that uses them.
        tried = [at for at, (blend, _) in enumerate(blends) if blend.weights.any()]
        blends = blends[tried[0] :] if tried and (self.further or tried[0] == 1) else blends
        return [
            (self.rows[own], blend.predict(trials.guesses[:, own], trials.cases.horizon[own]))
            for blend, own in blends
        ]
