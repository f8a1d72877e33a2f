"""Putting a table's rows in time order, and making inputs of its target's past values."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data import limits
from elmbench.data.assemble.spacing import spacing_of
from elmbench.data.dataset import Dataset, Series
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, setting
from elmbench.errors import DataError

_FEWEST_ROWS = 4
_ROUNDING = 1e-13


def in_time_order(dataset: Dataset) -> Dataset:
    """Sort the rows by their time. Those of a test file must all be later than the others."""
    if dataset.time is None:
        return dataset
    instants, main = dataset.time.instants, dataset.rows - dataset.fixed_test_rows
    if (early := np.flatnonzero(instants[main:] <= instants[:main].max())).size:
        raise DataError(
            f"{dataset.place(main + early[0])}: this test row is not later than all the training rows, "
            f"so a model would see its future. Remove it, or leave out `time`."
        )
    return dataset if (np.diff(instants) >= 0).all() else dataset.taken(np.argsort(instants, kind="stable"))


def lag_list(lags: int | Sequence[int]) -> tuple[int, ...]:
    """The last known value is always one of them, since changes are measured from it."""
    return tuple(range(1, lags + 1)) if isinstance(lags, int) else tuple(sorted({1, *lags}))


def steps_back(series: Series) -> Indices:
    """How far before its target each lag lies, and then the value that the seasonal forecast repeats."""
    seasonal = series.season * math.ceil(series.horizon / series.season)
    return np.r_[np.array(series.lags) + series.horizon - 1, seasonal]


def past_values(values: np.ndarray, steps: Indices, wanted: Indices) -> tuple[Matrix, np.ndarray]:
    """Look up the values at the steps `wanted`, and say which exist. A gap repeats the value before it."""
    places = np.searchsorted(steps, wanted, side="right") - 1
    return np.where(places >= 0, values[places], np.nan), (places >= 0) & (steps[places] == wanted)


def _mean_changes(values: Vector, steps: Indices, back: int) -> Vector:
    """For each value, average the absolute changes over `back` steps among all before it. NaN for none."""
    earlier, exists = past_values(values, steps, steps - back)
    changes = np.where(exists, np.abs(values - earlier), 0)
    sums, counts = (np.r_[0, np.cumsum(own)[:-1]] for own in (changes, exists))
    return sums / np.where(counts, counts, np.nan)


def naive_errors(values: Vector, steps: Indices, season: int) -> Vector:
    """Return Hyndman and Koehler's divisor of MASE at each value: the mean change at one season before it.

    Until a whole season has passed, the change at one step stands in. Mere rounding counts as no change.
    """
    seasonal = _mean_changes(values, steps, season)
    errors = np.where(np.isnan(seasonal), _mean_changes(values, steps, 1), seasonal)
    return np.where(errors > _ROUNDING * np.maximum.accumulate(np.abs(np.r_[0, values[:-1]])), errors, 0.0)


def with_lags(dataset: Dataset, spec: TableSpec) -> Dataset:
    """Add the lags that `spec` asks for as the last inputs, and drop the rows that lack them.

    A row must have its lags at every horizon of its entry, so that all horizons are tested on the same rows.
    """
    horizon = spec.horizon or 1
    assert spec.lags and dataset.time and isinstance(horizon, int)
    source = dataset.origins[0].source
    if dataset.classes:
        raise DataError(f"{source}: lags need a numeric target, and {dataset.target_name!r} holds classes.")
    spacing = spacing_of(dataset.time, dataset.place)
    steps = spacing.steps
    lags, horizons = lag_list(spec.lags), (horizon, *(spec.other_horizons or ()))
    if (lead := int(np.sum(steps < lags[-1] + max(horizons) - 1))) > dataset.rows - _FEWEST_ROWS:
        raise DataError(
            f"{source}: has {counted(dataset.rows, 'value')}, too few for a lag of {lags[-1]} "
            "at a horizon of "
            f"{max(horizons)}. That takes at least {lags[-1] + max(horizons) - 1 + _FEWEST_ROWS}."
        )
    limits.check_shape(f"{source}, with its lags", dataset.rows, len(lags))
    *lag_inputs, seasonal_input = range(len(dataset.input_names), len(dataset.input_names) + len(lags) + 1)
    season = spec.season or spacing.season
    divisors = np.array([dataset.time.instants, naive_errors(dataset.target, steps, season)])
    series = Series(lags, horizon, season, lead, tuple(lag_inputs), seasonal_input, divisors)
    keep, warnings = np.arange(dataset.rows) >= lead, list(dataset.warnings)
    if spec.missing != "impute":
        is_whole = ~np.isnan(dataset.inputs).any(axis=1)
        for other in horizons:
            back = steps_back(replace(series, horizon=other))[:-1]
            is_whole &= past_values(dataset.target, steps, steps[:, None] - back)[1].all(axis=1)
        if (lacking := np.flatnonzero(keep & ~is_whole)).size:
            count, first = counted(lacking.size, "row"), dataset.place(lacking[0])
            cause = f"{count} with a gap among the lags or inputs, the first at {first}"
            advice = f"To fill a gap with the value before it instead, set {setting('missing', 'impute')}."
            if (keep & is_whole).sum() < _FEWEST_ROWS:
                raise DataError(f"too few rows are left without {cause}. {advice}")
            warnings += [f"dropped {cause}. {advice}"] if spec.missing is None else []
        keep &= is_whole
    past = past_values(dataset.target, steps, steps[:, None] - steps_back(series))[0]
    names = (
        *(f"{dataset.target_name}, lag {lag}" for lag in lags),
        f"{dataset.target_name}, a season before",
    )
    lagged = replace(
        dataset,
        inputs=np.c_[dataset.inputs, past],
        input_names=(*dataset.input_names, *names),
        series=series,
        warnings=tuple(warnings),
    )
    return lagged.taken(np.flatnonzero(keep))
