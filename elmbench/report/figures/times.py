"""The metric against CPU time: a point for each cell and a panel for each data set."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from matplotlib.ticker import LogLocator, NullLocator

from elmbench.report.criterion import Criterion
from elmbench.report.figures.curves import Lines, line_names
from elmbench.report.figures.keys import caption_start, criterion_title
from elmbench.report.figures.style import (
    MOST_MODELS,
    WIDTH,
    Chart,
    add_legend,
    fit_scale,
    panel_grid,
    series_style,
)
from elmbench.report.tables.marks import (
    SHARED_MARK,
    SHARED_NOTE,
    TUNING_MARK,
    TUNING_NOTE,
    marked,
    marked_name,
    time_marks,
)
from elmbench.report.tables.table import TEST_MARK, TEST_NOTE
from elmbench.results.cell import Cell
from elmbench.results.manifest import SECONDS
from elmbench.results.run import Run

_NOTES = {TEST_MARK: TEST_NOTE, SHARED_MARK: SHARED_NOTE, TUNING_MARK: TUNING_NOTE}


def time_panels(criterion: Criterion, cells: Iterable[Cell]) -> dict[str, Lines]:
    """Only the data sets on which times differ. Where cells are many, a model's share one marker."""
    seconds = replace(criterion, metric=SECONDS).value
    names = {cell: marked_name(cell) for cell in cells if seconds(cell) > 0}
    if len(set(names.values())) > MOST_MODELS:
        names = {cell: marked(cell.run.shown(cell.model), cell.looks_at_test) for cell in names}
    found: dict[str, Lines] = {}
    for cell, name in names.items():
        lines = found.setdefault(cell.shown_problem(), {})
        lines.setdefault(" ".join([name, *time_marks("seconds", cell)]), []).append(cell)
    return {
        title: lines
        for title, lines in found.items()
        if len({seconds(cell) for line in lines.values() for cell in line}) > 1
    }


def time_chart(run: Run, criterion: Criterion, panels: dict[str, Lines], width: float = WIDTH) -> Chart:
    figure, grid = panel_grid(list(panels), width)
    styles = {
        name: series_style(number, linestyle="none", markersize=4.5 if len(panels) < 10 else 3.5)
        for number, name in enumerate(line_names(panels))
    }
    timing = replace(criterion, metric=SECONDS)
    for axes, lines in zip(grid, panels.values(), strict=True):
        points = [np.array([(timing.value(c), criterion.shown(c)) for c in line]) for line in lines.values()]
        for name, own in zip(lines, points, strict=True):
            axes.plot(*own.T, **styles[name])
        seconds, values = np.vstack(points).T
        axes.locator_params(axis="x", nbins=3)
        axes.locator_params(axis="y", nbins=4)
        axes.margins(0.08)
        fit_scale(axes, "x", seconds)
        fit_scale(axes, "y", values)
        if axes.get_xscale() == "log":  # times have long labels, so few of them
            span = seconds.max() / seconds.min()
            steps = (1,) if span > 100 else (1, 3) if span > 20 else (1, 2, 5)
            axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=5))
            axes.xaxis.set_minor_locator(NullLocator())
    figure.supxlabel(f"{criterion.stat.title()} CPU seconds")
    figure.supylabel(criterion_title(criterion))
    add_legend(figure, styles)
    notes = [note for mark, note in _NOTES.items() if any(f" {mark}" in name for name in styles)]
    caption = f"{caption_start(run, criterion)} against the time to fit and predict."
    return Chart("error-against-time", " ".join([caption, *notes]), figure)
