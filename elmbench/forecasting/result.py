"""A finished forecast: its table, its backtest, and the sentences that account for it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Indices
from elmbench.data.assemble.spacing import Spacing
from elmbench.data.columns.dates import as_moments, iso_texts
from elmbench.data.dataset import Timeline
from elmbench.data.wording import counted
from elmbench.forecasting.answers import Outcome
from elmbench.forecasting.backtest import Backtest
from elmbench.forecasting.panel import Panel
from elmbench.forecasting.request import Request

_DIGITS, _WIDTH_DIGITS = 7, 3


def _written(time: Timeline, like: pd.Series | None) -> Any:
    """Return times as the command prints them or, given a DataFrame's column of dates, as that holds them."""
    if not time.are_dates:
        whole = (time.local == time.local.round()).all() and np.abs(time.local).max() < 2**53
        return (
            time.local.astype(np.int64) if whole else np.array([float(f"{one:.12g}") for one in time.local])
        )
    if like is None or not pd.api.types.is_datetime64_any_dtype(like):
        return np.array(iso_texts(time.local, time.offsets), object)
    if like.dt.tz is None:
        return as_moments(time.local).astype(like.dtype)
    if np.diff(time.local).min(initial=1) >= 1:  # days keep their time of day when the clocks change
        dates = as_moments(time.local).tz_localize(like.dt.tz, ambiguous=False, nonexistent="shift_forward")
        return dates.astype(like.dtype)
    return as_moments(time.instants).tz_localize("UTC").astype(like.dtype)


@dataclass(frozen=True, repr=False)
class Forecast:
    """What `elmbench.forecast` returns. Printing it shows how it was made, and how it did on the past."""

    panel: Panel
    request: Request
    outcome: Outcome
    season: int | None
    """The season that was asked for, if any."""
    subject: str
    """What the values are, such as the name of their column."""
    names: pd.DataFrame
    """The ids of the panel's series, with the types that they were given in."""
    given_times: pd.Series | None = None
    """The column of times, if the data was a DataFrame with one."""

    def times(self, series: Indices, steps: Indices) -> pd.Series:
        """Return the times of these steps of these series."""
        by_spacing: dict[Spacing, list[int]] = defaultdict(list)
        for at, one in enumerate(self.panel.series):
            by_spacing[one.spacing].append(at)
        kinds = np.zeros(len(self.panel.series), np.intp)
        for kind, members in enumerate(by_spacing.values()):
            kinds[members] = kind
        steps = steps + np.array([one.first for one in self.panel.series])[series]
        spacings, parts = list(by_spacing), []
        for kind, rows in pd.Series(steps).groupby(kinds[series]).indices.items():
            different, places = np.unique(steps[rows], return_inverse=True)
            parts.append(pd.Series(_written(spacings[kind].at(different), self.given_times)[places], rows))
        return pd.concat(parts).sort_index() if parts else pd.Series([], dtype=object)

    def _with_ids(self, series: Indices, columns: dict[str, Any]) -> pd.DataFrame:
        numbers = np.array([one.number for one in self.panel.series])[series]
        return pd.concat(
            [self.names.iloc[numbers].reset_index(drop=True), pd.DataFrame(columns)], axis="columns"
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """The ids, `time`, `prediction`, `low` and `high` of each step of each series."""
        cases, values = self.outcome.coming.cases, self.outcome.coming.values
        columns = dict(zip(("prediction", "low", "high"), values, strict=True))
        return self._with_ids(cases.series, {"time": self.times(cases.series, cases.step)} | columns)

    @cached_property
    def judged(self) -> Backtest:
        return Backtest.of(self.outcome.backtest, self.panel.series, self.season)

    @cached_property
    def backtest(self) -> pd.DataFrame:
        """The forecasts of past values, each from the values up to its `cutoff`, beside the naive ones."""
        cases = self.judged.cases
        times = {
            "cutoff": self.times(cases.series, cases.origin),
            "time": self.times(cases.series, cases.step),
        }
        return self._with_ids(
            cases.series, times | {"step": cases.horizon} | dict(self.judged.values.items())
        )

    @property
    def scores(self) -> dict[str, Any]:
        """The backtest's `mae`, `naive_mae`, `coverage` and `useful`."""
        return dict(self.judged.scores)

    @property
    def left_out(self) -> dict[str, str]:
        """The series that could not be forecast, each with the reason."""
        return {self.panel.name(number): why for number, why in sorted(self.panel.faults.items())}

    @property
    def digits(self) -> int:
        """The significant digits that tell the ends of every interval apart."""
        middle, low, high = self.outcome.coming.values
        has_width = high - low > 1e-11 * np.abs(middle)
        ratio = np.max(np.abs(middle[has_width]) / (high - low)[has_width], initial=1)
        return max(_DIGITS, int(np.log10(ratio)) + 1 + _WIDTH_DIGITS)

    def _method(self) -> str:
        series = self.panel.series
        values = sum(int(np.count_nonzero(~np.isnan(one.values))) for one in series)
        what = self.subject if len(self.panel.names) == 1 else f"{len(series):,} series of {self.subject}"
        seasons = sorted({self.season or one.spacing.season for one in series} - {1})
        parts = [counted(self.outcome.lags, "lag")] * bool(self.outcome.lags)
        parts += [f"a season of {' or '.join(map(str, seasons))}"] * bool(seasons)
        parts += ["known inputs"] * (series[0].inputs is not None)
        means = f", with {' and '.join(parts)}" if parts else ""
        return f"{self.outcome.method} forecasts {what} from {counted(values, 'value')}{means}."

    def verdict(self) -> str:
        """Say whether it beat the naive forecasts in the backtest."""
        ours, rival = self.scores["mae"], self.scores["naive_mae"]
        if ours is None:
            return "There are too few values for a backtest, so nothing says how good the forecast is."
        if (gain := 1 - ours / rival if rival else 0) < 0.005 and not self.scores["useful"]:
            return "It did no better than a naive forecast."
        if not self.scores["useful"]:
            return f"It did no better than a naive forecast, since a lead of {gain:.0%} can be chance here."
        return f"It was {gain:.0%} closer than the best of those naive forecasts."

    def account(self) -> list[str]:
        """Say in a few sentences how the forecast was made, and how it did on the series' own past."""
        if self.scores["mae"] is None:
            return [self._method(), self.verdict()]
        errors, farthest = self.judged.errors.mean(), self.judged.cases.horizon.max()
        has_season = not self.judged.values["seasonal_naive"].equals(self.judged.values["naive"])
        season = f"the last season by {errors['seasonal_naive']:.4g}, " if has_season else ""
        ahead, level = (
            "1 step" if farthest == 1 else f"1 to {farthest} steps",
            f"{100 * self.request.level:g}%",
        )
        coverage = self.scores["coverage"]
        return [
            self._method(),
            f"Backtest, {ahead} ahead: it missed by {errors['prediction']:.4g} on average.",
            f"Repeating the last value missed by {errors['naive']:.4g}, {season}"
            f"and the mean so far by {errors['mean']:.4g}.",
            self.verdict(),
            f"Its {level} intervals could not be tested on so few values."
            if coverage is None
            else f"Its {level} intervals held {coverage:.0%} of the values that had not set their widths.",
        ]

    def __repr__(self) -> str:
        return "\n".join(self.account())
