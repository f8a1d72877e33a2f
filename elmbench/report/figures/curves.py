"""The metric against an option or a scenario key: a line for each model and a panel for each data set."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from elmbench.report.criterion import Criterion
from elmbench.report.figures.keys import (
    are_numbers,
    caption_start,
    criterion_title,
    in_order,
    key_title,
    label_ticks,
    number_axis,
    settings_of,
)
from elmbench.report.figures.style import (
    WIDTH,
    Chart,
    add_legend,
    fit_scale,
    panel_grid,
    series_style,
    with_test_note,
)
from elmbench.report.tables.marks import marked_name
from elmbench.report.tables.table import value_text
from elmbench.results.cell import Cell
from elmbench.results.run import Run

_MOST_BANDS, _MOST_MARKERS = 6, 15

Lines = dict[str, list[Cell]]
"""By the name in the legend."""


def curve_panels(cells: Iterable[Cell], key: str) -> dict[str, Lines]:
    found: dict[str, Lines] = {}
    for cell in cells:
        lines = found.setdefault(cell.shown_problem((key,)), {})
        lines.setdefault(marked_name(cell, (key,)), []).append(cell)
    return {
        title: lines
        for title, lines in found.items()
        if any(key in settings_of(cell) for line in lines.values() for cell in line)
    }


def line_names(panels: dict[str, Lines]) -> list[str]:
    return list(dict.fromkeys(name for lines in panels.values() for name in lines))


def _x_values(cells: list[Cell], key: str) -> dict[Cell, Any]:
    """A sample may be given as a share or as a count, so a learning curve goes by the rows that it had."""
    if key == "subsample":
        return {cell: round(np.nanmedian(cell.scores("train_rows", by_fold=True))) for cell in cells}
    return {cell: settings_of(cell)[key] for cell in cells if key in settings_of(cell)}


def _low_centre_high(criterion: Criterion, cells: list[Cell]) -> np.ndarray:
    if criterion.stat == "median":
        scores = [cell.scores(criterion.column) for cell in cells]
        return criterion.metric.factor * np.nanquantile(scores, [0.25, 0.5, 0.75], axis=1)
    mean = np.array(list(map(criterion.value, cells)))
    deviation = np.nan_to_num([cell.statistic(criterion.column, "std") for cell in cells])
    return criterion.metric.factor * np.array([mean - deviation, mean, mean + deviation])


def _draw_panel(
    axes: Axes, criterion: Criterion, key: str, lines: Lines, styles: dict[str, dict[str, Any]], ticks: int
) -> np.ndarray:
    """Returns the heights that the vertical axis must suit."""
    x_of = _x_values([cell for line in lines.values() for cell in line], key)
    values = in_order(x_of.values())
    if not (numeric := are_numbers(values)):
        places = {value_text(value): place for place, value in enumerate(values)}
        x_of = {cell: places[value_text(value)] for cell, value in x_of.items()}
    drawn, banded = [], len(styles) <= _MOST_BANDS
    for name, line in lines.items():
        if not (points := sorted((cell for cell in line if cell in x_of), key=x_of.__getitem__)):
            level = _low_centre_high(criterion, line)[1]
            axes.axhline(level[0], **styles[name])
            drawn.append(level)
            continue
        x = [x_of[cell] for cell in points]
        (low, centre, high) = _low_centre_high(criterion, points)
        axes.plot(x, centre, **styles[name], markevery=math.ceil(len(x) / _MOST_MARKERS))
        if banded and numeric and len(x) > 1:
            axes.fill_between(x, low, high, color=styles[name]["color"], alpha=0.16, linewidth=0)
        elif banded:
            axes.vlines(x, low, high, color=styles[name]["color"], alpha=0.5, linewidth=1)
        drawn += [low, high] if banded and criterion.stat == "median" else [centre]
    if numeric:
        number_axis(axes, key, values, ticks)
    else:
        label_ticks(axes, "x", values, ticks)
        axes.set_xlim(-0.3, len(values) - 0.7)
    axes.locator_params(axis="y", nbins=5)
    return np.hstack(drawn)


def curve_chart(
    run: Run,
    criterion: Criterion,
    key: str,
    panels: dict[str, Lines],
    width: float = WIDTH,
    sharey: bool = False,
) -> Chart:
    figure, grid = panel_grid(list(panels), width, sharey=sharey)
    columns = grid[0].get_gridspec().ncols  # type: ignore[union-attr]
    sloped = {
        name for lines in panels.values() for name, line in lines.items() if key in settings_of(line[0])
    }
    styles = {
        name: series_style(number, markersize=4 if columns < 4 else 2.5)
        | ({} if name in sloped else {"marker": ""})
        for number, name in enumerate(line_names(panels))
    }
    ticks = max(4, min(9, int(2.8 * width / columns)))
    drawn = {
        axes: _draw_panel(axes, criterion, key, lines, styles, ticks)
        for axes, lines in zip(grid, panels.values(), strict=True)
    }
    for axes, heights in ({grid[0]: np.hstack(list(drawn.values()))} if sharey else drawn).items():
        fit_scale(axes, "y", heights)
    title = "Training rows" if key == "subsample" else key_title(run, key)
    figure.supxlabel(title)
    figure.supylabel(criterion_title(criterion))
    add_legend(figure, styles)
    caption = f"{caption_start(run, criterion)} against {'training rows' if key == 'subsample' else key}."
    if len(styles) <= _MOST_BANDS:
        spread = "between the quartiles" if criterion.stat == "median" else "one standard deviation each way"
        caption += f" Bands run {spread}."
    if len(sloped) < len(styles):
        caption += f" A level line is a model with no set {key}."
    name = "learning-curve" if key == "subsample" else f"curve-{key}"
    return Chart(name, with_test_note(caption, styles), figure)
