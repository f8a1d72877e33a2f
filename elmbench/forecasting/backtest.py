"""How the forecasts of past values did, beside the naive forecasts of the same values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Vector
from elmbench.forecasting.answers import Answers
from elmbench.forecasting.panel import Series
from elmbench.models.kalman.cases import Cases
from elmbench.numerics.calibrator import independent_share

RIVALS = ("naive", "seasonal_naive", "mean")
_CHANCE = 0.05


def _naive_forecasts(values: list[Vector], seasons: Indices, cases: Cases) -> dict[str, Vector]:
    """Return each case's true value, and the three naive forecasts of it. A gap takes the value before it."""
    used, series = np.unique(cases.series, return_inverse=True)
    lengths = np.array([len(values[at]) for at in used], np.intp)
    flat = pd.Series(np.concatenate([np.zeros(0), *(values[at] for at in used)]))
    starts, owners = (lengths.cumsum() - lengths)[series], np.repeat(used, lengths)
    filled, season = flat.ffill().to_numpy(), seasons[cases.series]
    means = flat.groupby(owners).cumsum().ffill() / flat.notna().groupby(owners).cumsum()
    a_season_before = cases.step - season * -(-cases.horizon // season)
    return {
        "actual": filled[starts + cases.step],
        "naive": filled[starts + cases.origin],
        "seasonal_naive": filled[starts + np.where(a_season_before < 0, cases.origin, a_season_before)],
        "mean": means.to_numpy()[starts + cases.origin],
    }


def _is_more_than_chance(gains: Vector, ages: Indices) -> bool:
    """Tell whether these gains are above 0, by a t-test over time that allows for neighbours being alike."""
    from scipy.special import stdtrit

    times = np.unique(ages, return_inverse=True)[1]
    if times.max(initial=0) < 2 or gains.mean() <= 0:
        return False
    departures = np.bincount(times, gains - gains.mean()).astype(float)
    count = len(departures) * independent_share(departures)
    error = departures.std(ddof=1) / np.sqrt(count)
    return bool(gains.sum() / len(departures) > stdtrit(count - 1, 1 - _CHANCE) * error)


@dataclass(frozen=True)
class Backtest:
    cases: Cases
    values: pd.DataFrame
    """For each case: `actual`, `prediction`, `low`, `high`, and the `RIVALS`."""

    @classmethod
    def of(cls, answers: Answers, panel: list[Series], season: int | None) -> Self:
        seasons = np.array([season or series.spacing.season for series in panel])
        rivals = _naive_forecasts([series.values for series in panel], seasons, answers.cases)
        own = dict(zip(("prediction", "low", "high"), answers.values, strict=True))
        return cls(answers.cases, pd.DataFrame({"actual": rivals.pop("actual")} | own | rivals))

    @cached_property
    def errors(self) -> pd.DataFrame:
        """The absolute errors of `prediction` and of the rivals."""
        return self.values[["prediction", *RIVALS]].sub(self.values["actual"], axis="index").abs()

    @cached_property
    def best_rival(self) -> str:
        return min(RIVALS, key=lambda name: self.errors[name].sum())

    @cached_property
    def is_covered(self) -> pd.Series:
        """1 where the interval held the value, 0 where it did not, and NaN where there was none."""
        values = self.values
        slack = 1e-12 * values["actual"].abs()  # for rounding, where a series is constant
        is_inside = values["actual"].between(values["low"] - slack, values["high"] + slack)
        return is_inside.astype(float).where(values["low"].notna())

    @cached_property
    def scores(self) -> dict[str, Any]:
        """The scores of `--json`. One that could not be measured is None."""
        ours, rival = self.errors["prediction"], self.errors[self.best_rival]
        found = {"mae": ours.mean(), "naive_mae": rival.mean(), "coverage": self.is_covered.mean()}
        useful = _is_more_than_chance((rival - ours).to_numpy(), self.cases.age)
        return {name: None if np.isnan(one) else float(one) for name, one in found.items()} | {
            "useful": useful
        }

    def by_series(self) -> pd.DataFrame:
        """Return each tested series' mean error, that of its own best naive forecast, and its coverage."""
        means = self.errors.assign(coverage=self.is_covered).groupby(self.cases.series).mean()
        naive = means[list(RIVALS)].min(axis="columns")
        return pd.DataFrame({"mae": means["prediction"], "naive_mae": naive, "coverage": means["coverage"]})
