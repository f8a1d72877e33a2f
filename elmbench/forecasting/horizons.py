"""`forecast`: from a file of times and values to the values that follow, with a backtest."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.assemble.series import lag_list, past_values, steps_back, with_lags
from elmbench.data.assemble.spacing import steps_of
from elmbench.data.columns.dates import iso_texts
from elmbench.data.dataset import Dataset
from elmbench.data.load import load_dataset
from elmbench.data.sources.data_cards import load_card
from elmbench.data.spec import DataSpec
from elmbench.data.wording import counted
from elmbench.errors import DataError
from elmbench.experiment.load import Experiment
from elmbench.experiment.variants import Variant
from elmbench.fitting.fit import Fit
from elmbench.forecasting.history import checked_history
from elmbench.runner.parallel_map import parallel_map

MOST_STEPS = 1000
_MOST_LAGS, _FEWEST_VALUES = 48, 12
_FEW_ERRORS = 20
_LEAST_GAIN = 0.03  # a smaller one may come from setting the weights on the backtest itself
_TUNING_RATIO = 2.6  # a horizon is tuned afresh once it is this many times the last one that was


def usual_lags(season: int, values: int) -> tuple[int, ...]:
    """A whole season of lags where that is few enough, and never more than a quarter of the series."""
    count = {1: 12, 4: 5, 5: 10, 7: 14, 12: 13}.get(season, season if season <= _MOST_LAGS else 12)
    lags = [*range(1, count + 1), *([season, season + 1] if season > _MOST_LAGS else [])]
    return tuple(lag for lag in lags if lag <= max(values // 4, 1))


@dataclass(frozen=True)
class Forecast:
    history: Dataset
    future: Matrix
    """The times, the forecasts, and the low and high ends of their intervals."""
    backtest: pd.DataFrame
    """For each past forecast: its error, the naive forecasts' errors, and whether its interval held."""
    lags: tuple[int, ...]
    season: int

    def frame(self) -> pd.DataFrame:
        time, times = self.history.time, self.future[0]
        assert time
        offsets = None if time.offsets is None else np.full(len(times), time.offsets[-1])
        texts = iso_texts(times, offsets) if time.are_dates else [f"{one:.12g}" for one in times]
        return pd.DataFrame(
            {"time": texts} | dict(zip(("prediction", "low", "high"), self.future[1:], strict=True))
        )

    def account(self, model: str, level: float) -> list[str]:
        """Say in a few sentences how it was made, and how it did on the series' own past."""
        errors, steps = self.backtest.drop(columns="covered").abs().mean(), self.future.shape[1]
        season = f" and a season of {self.season}" if self.season > 1 else ""
        rivals = f"Repeating the last value missed by {errors['naive']:.4g}, "
        rivals += f"the last season by {errors['seasonal']:.4g}, " if season else ""
        rivals += f"and the mean so far by {errors['mean']:.4g}."
        gain = 1 - errors["ours"] / best if (best := errors.drop("ours").min()) else 0
        ahead = "1 step" if steps == 1 else f"1 to {steps} steps"
        return [
            f"{model} forecasts {self.history.target_name!r} from {counted(self.history.rows, 'value')}, "
            f"with {counted(len(self.lags), 'lag')}{season}.",
            f"Backtest, {ahead} ahead: it missed by {errors['ours']:.4g} on average.",
            rivals,
            f"It was {gain:.0%} closer than the best of those naive forecasts."
            if gain >= _LEAST_GAIN
            else "It did no better than a naive forecast.",
            f"Its {100 * level:g}% intervals held {self.backtest['covered'].mean():.0%} of those values.",
        ]


class Step(NamedTuple):
    """What the model for one horizon gives."""

    answer: list[float]
    """The forecast, and the low and high ends of its interval."""
    backtest: pd.DataFrame
    tunings: dict[Any, Any]


def _asked(fit: Fit, row: Matrix, level: float) -> tuple[list[float], pd.DataFrame]:
    """Return the forecast for the inputs `row` with its interval, and the backtest."""
    found, held = fit.preprocessor.predict(fit.fitted, row), fit.unseen
    truth, inputs = fit.dataset.target[held.rows], fit.dataset.inputs[held.rows]
    errors = held.prediction.mean - truth
    if found.std is None:  # a model without intervals gets those that its backtest's errors show
        reach = np.quantile(np.abs(errors), min(level * (1 + 1 / len(errors)), 1))
        ends, covered = [found.mean[0] - reach, found.mean[0] + reach], np.abs(errors) <= reach
    else:
        low, high = held.prediction.interval(level)
        ends, covered = [end[0] for end in found.interval(level)], (low <= truth) & (truth <= high)
    assert fit.dataset.series
    known = pd.Series(fit.dataset.inputs[:, fit.dataset.series.last_input])
    last, mean = known.to_numpy()[held.rows], known.expanding().mean().to_numpy()[held.rows]
    seasonal = np.where(
        np.isnan(inputs[:, fit.dataset.series.seasonal_input]),
        last,
        inputs[:, fit.dataset.series.seasonal_input],
    )
    rivals = {"naive": last - truth, "seasonal": seasonal - truth, "mean": mean - truth}
    backtest = {"ours": errors, **rivals, "covered": covered}
    return [found.mean[0], *ends], pd.DataFrame(backtest)


@dataclass(frozen=True)
class _Horizons:
    """Fits the model for one horizon, in any process."""

    experiment: Experiment
    variant: Variant
    history: Dataset
    spec: DataSpec
    times: Vector
    """Those to forecast."""
    known: Indices
    """How many steps each row of the history lies after its first."""
    level: float

    def __call__(self, horizon: int, tunings: dict[Any, Any]) -> Step:
        dataset = with_lags(self.history, self.spec.model_copy(update={"horizon": horizon}))
        assert dataset.series
        fit = Fit.of(self.experiment, self.variant, dataset, tunings=tunings)
        wanted = self.known[-1] + horizon - steps_back(dataset.series)
        row = np.r_[self.times[horizon - 1], past_values(self.history.target, self.known, wanted)[0]]
        return Step(*_asked(fit, row[None], self.level), tunings)


def _each_step(fit: _Horizons, spread: Callable[..., Iterator[Step]]) -> Iterator[tuple[int, Step]]:
    """Yield each horizon with its step. A few are tuned first, and the others use the tuning before them."""
    count, tuned = len(fit.times), {1: dict[Any, Any]()}
    while (later := math.ceil(_TUNING_RATIO * max(tuned))) <= count:
        tuned[later] = {}
    for horizon, step in zip(list(tuned), spread(fit, list(tuned), list(tuned.values())), strict=True):
        tuned[horizon] = step.tunings
        yield horizon, step
    others = [horizon for horizon in range(1, count + 1) if horizon not in tuned]
    shared = [tuned[max(one for one in tuned if one < horizon)] for horizon in others]
    yield from zip(others, spread(fit, others, shared), strict=True)


def _answers(steps: list[Step], usual_reach: float, values: Vector) -> Matrix:
    """A row for each step. An interval from few errors reaches as far as those of all the steps suggest."""
    answers = np.array([step.answer for step in steps])
    mean, low, high = answers.T
    reach = usual_reach * np.array([len(step.backtest) < _FEW_ERRORS for step in steps])
    floor = np.where((values.min() >= 0) & (low >= 0), 0.0, -np.inf)
    answers = np.c_[mean, np.minimum(low, np.maximum(mean - reach, floor)), np.maximum(high, mean + reach)]
    return answers.clip(0) if values.min() == 0 else answers  # a count that has touched 0 stops there


def forecast(
    experiment: Experiment,
    variant: Variant,
    steps: int,
    level: float,
    jobs: int | None,
    progress: Callable[[float], None],
) -> Forecast:
    """Fit a model for each of the next `steps` times of the experiment's one data set, and ask it."""
    entry = experiment.datasets[0]
    history = load_dataset(entry.model_copy(update={"lags": None, "horizon": None}), Path.cwd())
    if history.rows < max(_FEWEST_VALUES, 2 * steps + 2):
        most = (
            f"--steps {(history.rows - 2) // 2} is the most that it allows"
            if history.rows >= _FEWEST_VALUES
            else f"A forecast needs {_FEWEST_VALUES}"
        )
        raise DataError(f"{history.origins[0].source}: has only {counted(history.rows, 'value')}. {most}.")
    history = checked_history(history)
    assert history.time
    spacing, known = steps_of(history, history.time)
    season = entry.season or (entry.card_name and load_card(entry.card_name).season) or spacing.season
    season = season if 2 * season <= history.rows else 1
    lags = entry.lags or usual_lags(season, history.rows)
    times = spacing.after(history.time.local[-1], steps)
    spec = entry.model_copy(update={"lags": lags, "season": season, "missing": "impute"})
    fit, found = _Horizons(experiment, variant, history, spec, times, known, level), {}
    with parallel_map(jobs, variant.model, history.rows * steps, experiment.settings.seed) as spread:
        for horizon, step in _each_step(fit, spread):
            found[horizon] = step
            progress(len(found) / steps)
    each = [found[horizon] for horizon in sorted(found)]
    backtest = pd.concat([step.backtest for step in each])
    answers = _answers(each, backtest["ours"].abs().quantile(level), history.target)
    return Forecast(history, np.c_[times, answers].T, backtest, lag_list(lags), season)
