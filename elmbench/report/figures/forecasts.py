"""Forecasts beside what happened."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import MaxNLocator

from elmbench.arrays import Matrix, Vector
from elmbench.data.columns.dates import as_moments
from elmbench.report.criterion import Criterion
from elmbench.report.figures.style import COLOURS, Chart, add_legend, panels, series_style, wrapped_label
from elmbench.report.filters import by_problem, with_scores
from elmbench.report.tables.marks import marked_name
from elmbench.results.cell import Cell
from elmbench.results.packing import unpack_floats
from elmbench.results.run import Run

_MOST_POINTS = 400
_TRUTH: dict[str, Any] = {"color": "black", "linewidth": 0.9}
_BACKTEST: dict[str, Any] = {"color": COLOURS[4], "linestyle": "", "marker": ".", "markersize": 4}
_FORECASTS: tuple[dict[str, Any], ...] = (
    {"color": COLOURS[0], "linewidth": 1.1},
    {"color": COLOURS[1], "linewidth": 0.9, "linestyle": "--"},
)


def time_axis(axes: Axes, times: Vector, are_dates: bool, most_ticks: int | None = None) -> np.ndarray:
    """Set up the axis for these times, and return them as it takes them."""
    if not are_dates:
        return times
    axes.xaxis.set_major_locator(
        locator := AutoDateLocator(minticks=3 if most_ticks else 5, maxticks=most_ticks)
    )
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    return as_moments(times).to_numpy()


def _last_forecasts(cell: Cell) -> np.ndarray | None:
    """Return the times, targets and forecasts of a cell's last test rows, each from its first repetition."""
    fits = [(task, entry) for task, entry in zip(cell.tasks, cell.entries, strict=True) if "times" in task]
    arrays = [
        [task["times"], task["targets"], entry["predictions"]]
        for task, entry in fits
        if "predictions" in entry
    ]
    if not arrays:
        return None
    found = np.hstack([list(map(unpack_floats, own)) for own in arrays])
    return found[:, np.unique(found[0], return_index=True)[1][-_MOST_POINTS:]]


def forecast_charts(run: Run, criterion: Criterion) -> Iterator[Chart]:
    for problem, cells in by_problem(with_scores(run.cells, criterion.column)).items():
        ranked = sorted(cells, key=lambda cell: (cell.looks_at_test, criterion.loss(cell)))[: len(_FORECASTS)]
        if not (drawn := [(cell, found) for cell in ranked if (found := _last_forecasts(cell)) is not None]):
            continue
        info, (figure, (axes,)) = ranked[0].dataset_info, panels([""], 1, 2.4)
        times, truth, _ = drawn[0][1]
        axes.plot(time_axis(axes, times, info.has_dates), truth, **_TRUTH)
        styles = {"What happened": _TRUTH}
        for (cell, (times, _, forecasts)), style in zip(drawn, _FORECASTS, strict=False):
            axes.plot(time_axis(axes, times, info.has_dates), forecasts, **style)
            styles[marked_name(cell)] = style
        axes.set_ylabel(wrapped_label(info.target or "", 30))
        add_legend(figure, styles)
        caption = f"{ranked[0].shown_problem()}: the best forecasts of the last {len(truth):,} test rows."
        yield Chart(f"forecasts-{problem}", caption, figure, "Forecasts")


class Drawn(NamedTuple):
    """The end of a series and its forecast."""

    name: str
    times: Vector
    """Those of the values, and then those of the forecasts."""
    are_dates: bool
    values: Vector
    backtest: Vector
    """A forecast of each value, or NaN."""
    coming: Matrix
    """Three rows: the forecasts, and the low and the high ends of their intervals."""


def series_chart(name: str, caption: str, series: list[Drawn], unit: str, level: float) -> Chart:
    """Draw each series and its forecast in a panel of its own. `unit` says what the values are."""
    is_lone = len(series) == 1
    figure, grid = panels([one.name for one in series], 1 if len(series) < 3 else 2, 2.6 if is_lone else 1.8)
    for axes, one in zip(grid, series, strict=True):
        times, count = time_axis(axes, one.times, one.are_dates, 9 if len(series) < 3 else 6), len(one.values)
        is_alone = np.isnan(np.r_[np.nan, one.values[:-1]]) & np.isnan(np.r_[one.values[1:], np.nan])
        axes.plot(times[:count], one.values, **_TRUTH, marker=".", markevery=is_alone.tolist())
        axes.plot(times[:count], one.backtest, **_BACKTEST)
        forecasts, low, high = np.c_[np.full(3, one.values[-1]), one.coming]
        axes.fill_between(times[count - 1 :], low, high, color=COLOURS[0], alpha=0.2, linewidth=0)
        axes.plot(times[count - 1 :], forecasts, **_FORECASTS[0])
    if is_lone:
        grid[0].set_ylabel(wrapped_label(unit, 30))
    band = {"color": COLOURS[0], "alpha": 0.2, "linewidth": 7}
    styles = {"So far": _TRUTH, "Forecast": _FORECASTS[0], f"{100 * level:g}% interval": band}
    add_legend(figure, styles | ({} if np.isnan(series[0].backtest).all() else {"Backtest": _BACKTEST}))
    return Chart(name, caption, figure)


def errors_chart(horizons: Vector, errors: dict[str, Vector]) -> Chart:
    """Draw each forecast's mean error at each horizon of a backtest."""
    figure, (axes,) = panels([""], 1, 2.2)
    styles = {name: series_style(at, markevery=len(horizons) // 25 + 1) for at, name in enumerate(errors)}
    for name, own in errors.items():
        axes.plot(horizons, own, **styles[name])
    axes.set(xlabel="Steps ahead", ylabel="Mean miss", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure, styles)
    return Chart("errors", "The backtest's mean miss, by how far ahead the value lay.", figure)
