"""Forecasts beside what happened."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from elmbench.arrays import Vector
from elmbench.data.columns.dates import as_moments
from elmbench.report.criterion import Criterion
from elmbench.report.figures.style import COLOURS, Chart, add_legend, panels, wrapped_label
from elmbench.report.filters import by_problem, with_scores
from elmbench.results.cell import Cell
from elmbench.results.packing import unpack_floats
from elmbench.results.run import Run

_MOST_POINTS = 400
_TRUTH: dict[str, Any] = {"color": "black", "linewidth": 0.9}
_FORECASTS: tuple[dict[str, Any], ...] = (
    {"color": COLOURS[0], "linewidth": 1.1},
    {"color": COLOURS[1], "linewidth": 0.9, "linestyle": "--"},
)


def time_axis(axes: Axes, times: Vector, are_dates: bool) -> np.ndarray:
    if not are_dates:
        return times
    axes.xaxis.set_major_locator(locator := AutoDateLocator())
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    return as_moments(times).to_numpy()


def _last_forecasts(cell: Cell) -> np.ndarray | None:
    """The times, targets and forecasts of its last test rows, from the first repetition that tests each."""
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
            styles[cell.shown_name()] = style
        axes.set_ylabel(wrapped_label(info.target or "", 30))
        add_legend(figure, styles)
        caption = f"{ranked[0].shown_problem()}: the best forecasts of the last {len(truth):,} test rows."
        yield Chart(f"forecasts-{problem}", caption, figure, "Forecasts")


def future_chart(name: str, past: np.ndarray, future: np.ndarray, are_dates: bool, level: float) -> Chart:
    """Draw the times and values of `past`, then the times, forecasts, low ends and high ends of `future`."""
    figure, (axes,) = panels([""], 1, 2.6)
    past = past[:, -max(4 * future.shape[1], 40) :]
    axes.plot(time_axis(axes, past[0], are_dates), past[1], **_TRUTH)
    times, forecasts, low, high = np.c_[past[[0, 1, 1, 1], -1], future]
    axes.fill_between(
        times := time_axis(axes, times, are_dates), low, high, color=COLOURS[0], alpha=0.2, linewidth=0
    )
    axes.plot(times, forecasts, **_FORECASTS[0])
    axes.set_ylabel(wrapped_label(name, 30))
    band = {"color": COLOURS[0], "alpha": 0.2, "linewidth": 7}
    add_legend(figure, {"So far": _TRUTH, "Forecast": _FORECASTS[0], f"{100 * level:g}% interval": band})
    return Chart("forecast", f"The forecast of {name}.", figure)
