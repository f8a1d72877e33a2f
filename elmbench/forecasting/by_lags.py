"""Forecasting by any model of a table: each series by its lags, with a fit for each horizon."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.data.assemble.series import lag_list, past_values, steps_back, with_lags
from elmbench.data.dataset import Dataset, Origin
from elmbench.data.spec import DataSpec
from elmbench.data.wording import counted
from elmbench.errors import DataError
from elmbench.experiment.load import Experiment
from elmbench.experiment.variants import Variant
from elmbench.fitting.fit import Fit
from elmbench.forecasting.answers import Answers, Outcome
from elmbench.forecasting.panel import Panel, Series
from elmbench.forecasting.request import Request
from elmbench.models.kalman.cases import Cases, coming_cases
from elmbench.models.kalman.widths import Misses, Widths
from elmbench.models.out_of_fold import refits
from elmbench.models.training import Context
from elmbench.numerics.prediction import Prediction

_MOST_LAGS, _FEWEST_VALUES = 48, 12
_FEWEST_ERRORS = 3  # to set a width by
_TUNING_RATIO = 2.6  # a horizon is tuned afresh once it is this many times the last one that was


def usual_lags(season: int, values: int) -> tuple[int, ...]:
    """Return a whole season of lags where that is few enough, and never more than a quarter of the series."""
    count = {1: 12, 4: 5, 5: 10, 7: 14, 12: 13}.get(season, season if season <= _MOST_LAGS else 12)
    lags = [*range(1, count + 1), *([season, season + 1] if season > _MOST_LAGS else [])]
    return tuple(lag for lag in lags if lag <= max(values // 4, 1))


def _with_ends(found: Prediction, level: float) -> Matrix:
    """Return the rows of `Answers.values`. The ends are NaN for a prediction without intervals."""
    ends = np.full((2, len(found.mean)), np.nan) if found.std is None else found.interval(level)
    return np.array([found.mean, *ends])


class Step(NamedTuple):
    """What the model for one horizon gives."""

    coming: Matrix
    backtest: Answers
    tunings: dict[Any, Any]


@dataclass(frozen=True)
class _OneSeries:
    """The fits to one series. It can be sent to any process."""

    experiment: Experiment
    variant: Variant
    history: Dataset
    spec: DataSpec
    known: Indices
    """The step of each row of the history."""
    ahead: Matrix
    """The time and the known inputs of each step to forecast."""
    level: float

    def step(self, horizon: int, tunings: dict[Any, Any]) -> Step:
        dataset = with_lags(self.history, self.spec.model_copy(update={"horizon": horizon}))
        assert dataset.series
        fit = Fit.of(self.experiment, self.variant, dataset, tunings=tunings)
        # A model with state must read the rows that lie between its last one and the one that is wanted.
        wanted = self.known[-1] + np.arange(1, horizon + 1)[:, None] - steps_back(dataset.series)
        rows = np.c_[self.ahead[:horizon], past_values(self.history.target, self.known, wanted)[0]]
        with fit.running():
            coming = fit.preprocessor.predict(fit.fitted, rows)
        steps = self.known[dataset.file_rows[fit.unseen.rows] - 1]
        cases = Cases(0 * steps, steps - horizon, 0 * steps + horizon, self.known[-1] - steps)
        backtest = Answers(cases, _with_ends(fit.unseen.prediction, self.level))
        return Step(_with_ends(coming, self.level)[:, -1:], backtest, tunings)

    def _each_step(self, context: Context) -> Iterator[tuple[int, Step]]:
        """Yield each horizon with its step. A few are tuned first, and lend their tuning to the next."""
        count, tuned = len(self.ahead), {1: dict[Any, Any]()}
        while (later := math.ceil(_TUNING_RATIO * max(tuned))) <= count:
            tuned[later] = {}
        for horizon, step in zip(
            list(tuned), context.map(self.step, list(tuned), list(tuned.values())), strict=True
        ):
            tuned[horizon] = step.tunings
            yield horizon, step
        others = [horizon for horizon in range(1, count + 1) if horizon not in tuned]
        shared = [tuned[max(one for one in tuned if one < horizon)] for horizon in others]
        yield from zip(others, context.map(self.step, others, shared), strict=True)

    def _calibrate(self, coming: Matrix, backtest: Answers) -> None:
        """Fill in the intervals of a model that has none, each from the errors that were known before it."""
        order = backtest.cases.in_time_order()
        cases, means = backtest.cases.subset(order), backtest.values[0, order]
        misses = Misses(cases, self.history.target[np.searchsorted(self.known, cases.step)] - means, False)
        divisions = [
            one for one in cases.forward_divisions(self.known[-1] + 1) if len(one[0]) >= _FEWEST_ERRORS
        ]
        for widths, rows in refits(Widths.fit, misses, divisions):
            backtest.values[:, order[rows]] = _with_ends(
                widths.around(means[rows], cases.horizon[rows]), self.level
            )
        if len(cases) >= _FEWEST_ERRORS:
            horizons = np.arange(1, len(self.ahead) + 1)
            coming[:] = _with_ends(Widths.fit(misses).around(coming[0], horizons), self.level)

    def forecast(self, context: Context | None = None) -> tuple[Matrix, Answers]:
        """Return the forecasts with their intervals, and the backtest."""
        context, steps = context or Context(), {}
        for horizon, step in self._each_step(context):
            steps[horizon] = step
            context.progress(len(steps) / len(self.ahead))
        coming = np.hstack([steps[horizon].coming for horizon in sorted(steps)])
        backtest = Answers.joined([step.backtest for step in steps.values()])
        if np.isnan(coming).any():
            self._calibrate(coming, backtest)
        floor = 0 if self.history.target.min() >= 0 else -np.inf
        return np.maximum(coming, floor), replace(backtest, values=np.maximum(backtest.values, floor))


def _tried(series: _OneSeries) -> tuple[Matrix, Answers] | str:
    try:
        return series.forecast()
    except DataError as error:
        return str(error)


@dataclass(frozen=True)
class ByLags:
    experiment: Experiment
    variant: Variant
    request: Request
    season: int | None
    context: Context

    def _prepared(self, panel: Panel, series: Series) -> _OneSeries:
        known, steps = np.flatnonzero(~np.isnan(series.values)), self.request.steps
        time, entry = series.times(np.arange(len(series.values) + steps)), self.experiment.datasets[0]
        inputs = time.local[:, None] if series.inputs is None else np.c_[time.local, series.inputs]
        history = Dataset(
            inputs[known],
            series.values[known],
            (time.name, *(f"known input {at}" for at in range(1, inputs.shape[1]))),
            "the series",
            origins=(Origin(panel.table.source, "row", range(1, len(known) + 1)),),
            dates={0: entry.calendar is not False} if time.are_dates else {},
            time=time.taken(known),
        )
        season = self.season or series.spacing.season
        season = season if 2 * season <= len(known) else 1
        keys = {"lags": entry.lags or usual_lags(season, len(known)), "season": season, "missing": "impute"}
        spec = entry.model_copy(update=keys)
        return _OneSeries(
            self.experiment, self.variant, history, spec, known, inputs[-steps:], self.request.level
        )

    def _leave_out_short(self, panel: Panel) -> None:
        for series in panel.series:
            if (count := int(np.count_nonzero(~np.isnan(series.values)))) < max(
                _FEWEST_VALUES, 2 * self.request.steps + 2
            ):
                most = (
                    f"allows at most --steps {(count - 2) // 2}"
                    if count >= _FEWEST_VALUES
                    else f"needs {_FEWEST_VALUES}"
                )
                panel.faults[series.number] = (
                    f"{panel.table.source}: the series has only {counted(count, 'value')}, and "
                    f"{self.variant.label} {most}. The default model has no such limit."
                )
        panel.without_faults()

    def forecast(self, panel: Panel) -> Outcome:
        """Forecast the panel's series. One that is too short for its lags is taken out of the panel."""
        self._leave_out_short(panel)
        prepared, found = [self._prepared(panel, series) for series in panel.series], []
        each = (
            [prepared[0].forecast(self.context)] if len(prepared) == 1 else self.context.map(_tried, prepared)
        )
        for done, (series, answers) in enumerate(zip(panel.series, each, strict=True), start=1):
            if isinstance(answers, str):
                panel.faults[series.number] = answers
            else:
                found.append(answers)
            self.context.progress(done / len(prepared))
        panel.without_faults()
        cases = coming_cases([series.values for series in panel.series], self.request.steps)
        backtest = [
            replace(own, cases=replace(own.cases, series=own.cases.series + at))
            for at, (_, own) in enumerate(found)
        ]
        coming = Answers(cases, np.hstack([values for values, _ in found]))
        return Outcome(
            coming, Answers.joined(backtest), self.variant.label, len(lag_list(prepared[0].spec.lags or 1))
        )
