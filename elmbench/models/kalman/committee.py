"""`kalman-committee`: its options, and its form in a study, where it reads a series row by row."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from elmbench.arrays import Indices, Matrix
from elmbench.data.assemble.spacing import UnevenTimesError, spacing_of
from elmbench.data.dataset import Timeline
from elmbench.models.base import Fitted
from elmbench.models.forecasting import SeriesModel
from elmbench.models.kalman.cases import Cases, outcomes, past_cases
from elmbench.models.kalman.correction import Correction, Learnt
from elmbench.models.kalman.filtering import FilterBank
from elmbench.models.kalman.history import History, is_intermittent
from elmbench.models.training import SeriesColumns, Training
from elmbench.numerics.prediction import Prediction
from elmbench.seeds import Streams

_MOST_INPUTS = 60


@dataclass(frozen=True)
class _Rows:
    """Turns the rows of a study back into the series that their lags were taken from."""

    columns: SeriesColumns
    horizon: int
    zero: float
    """The scaled value of a target of 0. The filters take roots, so they need the true 0."""

    def time(self, x: Matrix) -> Timeline:
        if (clock := self.columns.clock) is None:
            return Timeline("row", np.arange(len(x) * 1.0), False)
        return Timeline("time", clock.origin + clock.unit * x[:, clock.column], clock.are_dates)

    def steps(self, x: Matrix) -> tuple[Indices, int]:
        """Return the step of each row's target, from the first row's, and the length of the long cycle."""
        with suppress(UnevenTimesError):  # local times repeat when the clocks go back
            if len(x) > 1 and (np.diff(self.time(x).local) > 0).all():
                spacing = spacing_of(self.time(x), str)
                return spacing.steps, spacing.long_cycle(self.columns.season)
        return np.arange(len(x)), 0

    def history(self, x: Matrix) -> tuple[History, Indices]:
        """Return the values up to the last row's lags, and the origin of each row."""
        columns, steps = self.columns, self.steps(x)[0]
        earlier = x[0, columns.lags[1 : columns.consecutive]][::-1]
        origins = steps + len(earlier)
        values = np.full(origins[-1] + 1, np.nan)
        values[: len(earlier)], values[origins] = earlier, x[:, columns.lags[0]]
        values -= self.zero
        values[np.abs(values) < 1e-12] = 0
        # Each step to forecast has a row or lies before one, so the nearest row can stand for it.
        targets, every = origins + self.horizon, np.arange(origins[-1] + self.horizon + 1)
        days = None
        if self.time(x).are_dates and len(x) > 1:
            local = self.time(x).local
            lead = np.minimum(every - targets[0], 0) * np.median(np.diff(local) / np.diff(steps))
            days = np.round((np.interp(every, targets, local) + lead) * 86_400) / 86_400
        inputs = (
            x[np.searchsorted(targets, every)][:, columns.others[:_MOST_INPUTS]]
            if len(columns.others)
            else None
        )
        return History(values, days, inputs), origins


@dataclass(frozen=True)
class FittedKalmanCommittee(Fitted):
    rows: _Rows
    bank: FilterBank
    correction: Correction
    learnt_steps: int
    """So many of the series' first values set its scale."""
    read: Matrix
    """The rows that it has read. They are its state, since filtering them again is quick."""

    def after(self, x: Matrix) -> Self:
        return replace(self, read=x)

    def predict(self, x: Matrix) -> Prediction:
        history, origins = self.rows.history(np.r_[self.read, x])
        zeros = np.zeros(len(x), np.intp)
        cases = Cases(zeros, origins[len(self.read) :], zeros + self.rows.horizon, zeros)
        (filtered,) = self.bank.forecast([replace(history, learnt=self.learnt_steps)], [cases])
        errors = self.correction.predict(filtered, cases.horizon)
        assert errors.std is not None
        low, mean, high = (filtered.values(errors.mean + side * errors.std) for side in (-1, 0, 1))
        std, zero = np.maximum(high - low, 1e-12) / 2, self.rows.zero
        return Prediction(mean + zero, std, errors.shape, (filtered.scale.floor + zero, np.inf))

    def details(self) -> dict[str, float]:
        return {"readout_weight": round(float(self.correction.blend.weights[0]), 3)}


class KalmanCommittee(SeriesModel):
    """For a series: random Kalman filters, weighted by their evidence, and a ridge on random neurons."""

    filters: Annotated[int, Field(ge=1, le=1024)] = 64
    """The number of filters. An eighth as many again run on the series' logarithm."""
    neurons: Annotated[int, Field(ge=0, le=4096)] = 256
    """Random neurons of the readout, which corrects the filters. With 0 it is linear."""

    @property
    def has_state(self) -> bool:
        return True

    def bank(
        self, season: int, long_cycle: int, steps: int, intermittent: bool, streams: Streams
    ) -> FilterBank:
        return FilterBank(self.filters, season, long_cycle, steps, intermittent, streams.child("kalman"))

    def warm_up(self) -> None:
        one = np.ones(1, np.intp)
        self.bank(1, 0, 1, False, Streams((0,))).forecast(
            [History(np.arange(4.0))], [Cases(one - 1, one, one, one)]
        )

    def fit(self, training: Training) -> FittedKalmanCommittee:
        assert training.roles.series, "the data set has no lags"
        rows = _Rows(training.roles.series, training.folds.gap + 1, training.units.zero)
        history, season = rows.history(training.x)[0], rows.columns.season
        intermittent = is_intermittent(history, season)
        bank = self.bank(season, rows.steps(training.x)[1], rows.horizon, intermittent, training.streams)
        cases = past_cases(
            [history.values], season, np.arange(1, rows.horizon + 1), bank.streams.rng("cases")
        )
        cases = cases.subset(cases.in_time_order())
        (filtered,) = bank.forecast([history], [cases])
        learnt = Learnt.of(bank, self.neurons, cases, filtered, outcomes([history.values], cases))
        return FittedKalmanCommittee(rows, bank, learnt.correction, len(history.values), training.x)
