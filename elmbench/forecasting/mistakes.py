"""Values that lie so far from all the others of their series that they are probably typing mistakes."""

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Vector
from elmbench.forecasting.panel import Panel, Series

_MOST_WILD, _LEAP = 2, 4.0  # a wild value leaps by this many times the range of all the others
_FEWEST_VALUES = 12  # among fewer, the range says little
_MOST_TOLD = 3
_YEAR = 365.25


def _leaps(values: Vector) -> Indices:
    """Find the value or two that leap far from their neighbours. A lasting change of level does not."""
    ranked = np.sort(values)
    if ranked[-1] - ranked[0] <= _LEAP * (ranked[-1 - _MOST_WILD] - ranked[_MOST_WILD]):
        return np.arange(0)
    usual = pd.Series(values).rolling(5, center=True, min_periods=1).median().to_numpy()
    order = np.argsort(-(leaps := np.abs(values - usual)), kind="stable")
    for count in range(_MOST_WILD, 0, -1):
        if leaps[order[count - 1]] > _LEAP * np.ptp(values[order[count:]]) > 0:
            return np.sort(order[:count])
    return order[:0]


def _comes_back(series: Series, steps: Indices, season: int) -> bool:
    """Tell whether two leaps lie one season apart, or at the same point of two years."""
    if len(steps) != 2:
        return False
    time = series.times(steps)
    years = np.diff(time.local)[0] / _YEAR
    is_yearly = time.are_dates and len(series.spacing.cycles) > 0 and years > 0.5
    return bool((is_yearly and abs(years - round(years)) * _YEAR < 4) or np.diff(steps)[0] == season > 1)


def _wild_steps(series: Series, season: int) -> Indices:
    known = np.flatnonzero(~np.isnan(series.values))
    values = series.values[known]
    if len(known) < _FEWEST_VALUES or np.count_nonzero(values) < 2 * len(known) / 3:
        return known[:0]  # an intermittent series is made of leaps
    if not len(steps := known[_leaps(values)]) or _comes_back(series, steps, season):
        return known[:0]
    if series.inputs is None:
        return steps
    # An input that is unusual at that step, such as a promotion, may be the cause.
    low, high = np.quantile(series.inputs[known], [0.1, 0.9], axis=0)
    inputs, flags = series.inputs[steps], np.isin(series.inputs, (0, 1)).all(axis=0)
    is_unusual = np.where(
        flags, inputs != np.median(series.inputs[known], axis=0), (inputs < low) | (inputs > high)
    )
    return steps[~is_unusual.any(axis=1)]


def leave_out_mistakes(panel: Panel, season: int | None) -> None:
    """Warn of wild values and make them gaps, unless they end their series and so may be a new level."""
    warnings = []
    for series in panel.series:
        wild = _wild_steps(series, season or series.spacing.season)
        for step in wild:
            is_at_end = np.isin(np.arange(step, len(series.values)), wild).all()
            outcome = (
                "the forecast, which starts from it, is doubtful" if is_at_end else "it is taken as a gap"
            )
            of = f" of {panel.about(series.number)}" if len(panel.names) > 1 else ""
            warnings.append(
                f"{panel.place(series, step)}: {series.values[step]:g} is far from all the other values{of}, "
                f"so {outcome}. If it is a typing mistake, mend it."
            )
            series.values[step] = series.values[step] if is_at_end else np.nan
        if len(wild) and (start := int(np.isnan(series.values).argmin())):
            series.first, series.values = series.first + start, series.values[start:]
            series.inputs = None if series.inputs is None else series.inputs[start:]
    panel.table.warnings += warnings[:_MOST_TOLD]
    if len(warnings) > _MOST_TOLD:
        panel.table.warn(f"and so for {len(warnings) - _MOST_TOLD:,} more such values.")
