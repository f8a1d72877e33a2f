"""Forecasting by `kalman-committee`, which learns from all the series that have one spacing at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.data.assemble.spacing import Spacing
from elmbench.forecasting.answers import Answers, Outcome
from elmbench.forecasting.panel import Series
from elmbench.forecasting.request import Request
from elmbench.forecasting.stacked_corrector import StackedLearner
from elmbench.models.kalman.cases import coming_cases, outcomes, past_cases
from elmbench.models.kalman.committee import KalmanCommittee
from elmbench.models.kalman.correction import Learnt
from elmbench.models.kalman.filtering import FilterBank, Filtered
from elmbench.models.kalman.history import MOST_ZEROS, History, is_intermittent
from elmbench.models.training import Context
from elmbench.numerics.prediction import Prediction
from elmbench.seeds import Streams

_MOST_VALUES, _MOST_SEASONS = 3000, 8  # older values change nothing, unless a season is very long


def _values(filtered: Filtered, errors: Prediction, level: float, intermittent: bool) -> Matrix:
    """Return the forecasts and the ends of their intervals, in the series' own units."""
    found = np.array([filtered.values(one) for one in (errors.mean, *errors.interval(level))])
    if intermittent and (1 - level) / 2 < MOST_ZEROS:  # the lower tail lies within the zeros
        found[1] = np.minimum(found[1], 0)
    return found


@dataclass(frozen=True)
class ByFilters:
    model: KalmanCommittee
    stacked: StackedLearner | None
    """With it, this is `auto`."""
    request: Request
    season: int | None
    streams: Streams
    context: Context

    def _histories(self, panel: list[Series]) -> Iterator[History]:
        @lru_cache(maxsize=1024)
        def days(spacing: Spacing, first: int, count: int) -> Vector | None:
            return spacing.at(first + np.arange(count)).local if spacing.time.are_dates else None

        for series in panel:
            start, most = 0, max(_MOST_VALUES, _MOST_SEASONS * (self.season or series.spacing.season))
            if len(series.values) > most:
                start = int(np.flatnonzero(~np.isnan(series.values))[-most:][0])
            values, inputs = series.values[start:], None if series.inputs is None else series.inputs[start:]
            yield History(
                values, days(series.spacing, series.first + start, len(values) + self.request.steps), inputs
            )

    def _together(self, bank: FilterBank, histories: list[History]) -> tuple[list[Answers], Answers, float]:
        """Return the backtest, the forecasts, and the stacked committee's weight in those."""
        values, level = [one.values for one in histories], self.request.level
        past = past_cases(values, bank.season, np.arange(1, bank.steps + 1), self.streams.rng("cases"))
        past, coming = past.subset(past.in_time_order()), coming_cases(values, bank.steps)
        before, after = bank.forecast(histories, [past, coming], self.context)
        learner = self.stacked.for_series(histories, bank, self.context) if self.stacked else None
        learnt = Learnt.of(bank, self.model.neurons, past, before, outcomes(values, past), learner)
        further = [one.predict(coming, after) for one in learnt.further]
        errors = learnt.correction.predict(after, coming.horizon, further)
        backtest = [
            Answers(past.subset(rows), _values(before.taken(rows), own, level, bank.intermittent))
            for rows, own in learnt.backtest()
        ]
        weight = float(learnt.correction.blend.weights[1:].sum())
        return backtest, Answers(coming, _values(after, errors, level, bank.intermittent)), weight

    def forecast(self, panel: list[Series]) -> Outcome:
        histories, groups = list(self._histories(panel)), defaultdict[tuple[int, int, bool], list[int]](list)
        for at, (series, history) in enumerate(zip(panel, histories, strict=True)):
            season = self.season or series.spacing.season
            groups[season, series.spacing.long_cycle(season), is_intermittent(history, season)].append(at)
        coming, backtest, weights = list[Answers](), list[Answers](), []
        for (season, long_cycle, intermittent), members in groups.items():
            # The cases are drawn by position, so the order must come from the series and not from the file.
            members.sort(key=lambda at: histories[at].sorting_key())
            own = [histories[at] for at in members]
            bank = self.model.bank(season, long_cycle, self.request.steps, intermittent, self.streams)
            past, ahead, weight = self._together(bank, own)
            numbers = np.array(members)
            cut = np.array([len(panel[at].values) - len(histories[at].values) for at in members])
            for found, parts in ((coming, [ahead]), (backtest, past)):
                for part in parts:
                    within = part.cases.series
                    cases = replace(
                        part.cases, series=numbers[within], origin=part.cases.origin + cut[within]
                    )
                    found.append(Answers(cases, part.values))
            weights.append(weight)
        method = "kalman-committee"
        if (weight := max(weights)) >= 0.005:
            method += f", blended with {weight:.0%} of stacked-committee,"
        return Outcome(Answers.joined(coming), Answers.joined(backtest), method)
