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
from elmbench.report.names import shown_name, shown_problem
from elmbench.report.samples import marked, marked_name, shared_times
from elmbench.report.tables.numbers import SHARED_MARK, SHARED_NOTE, TUNING_MARK, TUNING_NOTE, time_marks
from elmbench.report.tables.table import TEST_MARK, TEST_NOTE
from elmbench.results.run import Run

_NOTES = {TEST_MARK: TEST_NOTE, SHARED_MARK: SHARED_NOTE, TUNING_MARK: TUNING_NOTE}


def _seconds(run: Run, criterion: Criterion) -> np.ndarray:
    return replace(criterion, metric=run.metric("seconds")).values(run).to_numpy()


def time_panels(run: Run, criterion: Criterion, positions: Iterable[int]) -> dict[str, Lines]:
    """Only the data sets on which times differ. Where cells are many, a model's share one marker."""
    cells, seconds = run.manifest.cells, _seconds(run, criterion)
    names = {position: marked_name(run, position) for position in positions if seconds[position] > 0}
    if len(set(names.values())) > MOST_MODELS:
        names = {p: marked(shown_name(run, cells[p].model), cells[p].looks_at_test) for p in names}
    found: dict[str, Lines] = {}
    for position, name in names.items():
        marks = time_marks("seconds", cells[position], position in shared_times(run))
        lines = found.setdefault(shown_problem(run, cells[position]), {})
        lines.setdefault(" ".join([name, *marks]), []).append(position)
    return {
        title: lines
        for title, lines in found.items()
        if len({seconds[p] for line in lines.values() for p in line}) > 1
    }


def time_chart(run: Run, criterion: Criterion, panels: dict[str, Lines], width: float = WIDTH) -> Chart:
    figure, grid = panel_grid(list(panels), width)
    styles = {
        name: series_style(number, linestyle="none", markersize=4.5 if len(panels) < 10 else 3.5)
        for number, name in enumerate(line_names(panels))
    }
    seconds, values = _seconds(run, criterion), criterion.values(run).to_numpy()
    for axes, lines in zip(grid, panels.values(), strict=True):
        for name, line in lines.items():
            axes.plot(seconds[line], values[line], **styles[name])
        drawn = [position for line in lines.values() for position in line]
        axes.locator_params(axis="x", nbins=3)
        axes.locator_params(axis="y", nbins=4)
        axes.margins(0.08)
        fit_scale(axes, "x", seconds[drawn])
        fit_scale(axes, "y", values[drawn])
        if axes.get_xscale() == "log":  # times have long labels, so few of them
            span = seconds[drawn].max() / seconds[drawn].min()
            steps = (1,) if span > 100 else (1, 3) if span > 20 else (1, 2, 5)
            axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=5))
            axes.xaxis.set_minor_locator(NullLocator())
    figure.supxlabel(f"{criterion.stat.title()} CPU seconds")
    figure.supylabel(criterion_title(criterion))
    add_legend(figure, styles)
    notes = [note for mark, note in _NOTES.items() if any(f" {mark}" in name for name in styles)]
    caption = f"{caption_start(run, criterion)} against the time to fit and predict."
    return Chart("error-against-time", " ".join([caption, *notes]), figure)
