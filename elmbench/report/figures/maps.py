"""The metric over two options or scenario keys, as a heat map for each data set and model."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, NullLocator

from elmbench.report.criterion import Criterion
from elmbench.report.figures.keys import (
    caption_start,
    criterion_title,
    in_order,
    key_title,
    label_ticks,
    settings_of,
)
from elmbench.report.figures.style import WIDTH, Chart, panel_grid, with_test_note, wrapped_label
from elmbench.report.tables.marks import marked_name
from elmbench.report.tables.table import value_text
from elmbench.results.cell import Cell
from elmbench.results.run import Run

_LOG_FROM = 4
_INCHES_FOR_A_NUMBER, _COLOUR_BAR_INCHES = 0.3, 0.8

Maps = dict[tuple[str, str], list[Cell]]
"""By data set and model."""


def map_panels(cells: Iterable[Cell], keys: tuple[str, str]) -> Maps:
    """Only the models that have both keys, and a grid over one at least."""
    found: Maps = {}
    for cell in cells:
        if set(keys) <= settings_of(cell).keys():
            found.setdefault((cell.shown_problem(keys), marked_name(cell, keys)), []).append(cell)
    return {panel: grid for panel, grid in found.items() if len(grid) > 1}


def _colour_scale(values: np.ndarray) -> Normalize:
    low, high = values.min(), values.max()
    if low > 0 and high > _LOG_FROM * low:
        return LogNorm(low, high)
    return Normalize(low, high) if low < high else Normalize(low - 0.5, high + 0.5)


def _write_values(axes: Axes, mesh: QuadMesh, grid: np.ndarray) -> None:
    for (row, column), value in np.ndenumerate(grid):
        if not np.isnan(value):
            lightness = np.dot(mesh.cmap(mesh.norm(value))[:3], [0.3, 0.59, 0.11])
            text = f"{value:#.3g}".rstrip(".") if 0.01 <= abs(value) < 1000 else f"{value:.2g}"
            colour = "black" if lightness > 0.5 else "white"
            axes.text(column, row, text, ha="center", va="center", fontsize=6, color=colour, in_layout=False)


def _add_colour_bar(figure: Figure, axes: Axes, mesh: QuadMesh) -> None:
    bar = figure.colorbar(mesh, ax=axes, pad=0.03, aspect=14, format="{x:.3g}")
    low, high = mesh.get_clim()
    bar.set_ticks(np.geomspace(low, high, 4).tolist() if isinstance(mesh.norm, LogNorm) else MaxNLocator(4))
    bar.ax.yaxis.set_minor_locator(NullLocator())
    bar.ax.tick_params(labelsize=6.5, length=2, pad=1.5)


def _draw_map(
    axes: Axes,
    criterion: Criterion,
    keys: tuple[str, str],
    cells: list[Cell],
    norm: Normalize,
    inches: float,
) -> QuadMesh:
    settings = list(map(settings_of, cells))
    xs, ys = (in_order(own[key] for own in settings) for key in keys)
    columns, rows = ({value_text(value): place for place, value in enumerate(side)} for side in (xs, ys))
    grid = np.full((len(ys), len(xs)), np.nan)
    for own, value in zip(settings, map(criterion.shown, cells), strict=True):
        grid[rows[value_text(own[keys[1]])], columns[value_text(own[keys[0]])]] = value
    colours = "viridis" if criterion.metric.greater_is_better else "viridis_r"
    edges = np.arange(len(xs) + 1) - 0.5, np.arange(len(ys) + 1) - 0.5
    mesh = axes.pcolormesh(
        *edges, np.ma.masked_invalid(grid), cmap=colours, norm=norm, edgecolors="face", linewidth=0.2
    )
    row, column = np.unravel_index(np.nanargmin(criterion.metric.sign * grid), grid.shape)
    corner = float(column) - 0.5, float(row) - 0.5
    axes.add_patch(
        Rectangle(corner, 1, 1, fill=False, edgecolor="#D55E00", linewidth=1.3, clip_on=False, zorder=3)
    )
    if len(xs) * _INCHES_FOR_A_NUMBER <= inches and len(ys) <= 8:
        _write_values(axes, mesh, grid)
    label_ticks(axes, "x", xs, max(3, int(4 * inches)))
    label_ticks(axes, "y", ys, 7)
    axes.grid(False)
    return mesh


def map_chart(
    run: Run, criterion: Criterion, keys: tuple[str, str], maps: Maps, width: float = WIDTH
) -> Chart:
    problems, models = (list(dict.fromkeys(panel[side] for panel in maps)) for side in (0, 1))
    a_row_each = 1 < len(models) <= width / 1.7 and len(maps) == len(problems) * len(models)
    titles = [f"{problem}: {model}" if len(models) > 1 else problem for problem, model in maps]
    figure, grid = panel_grid(titles, width, len(models) if a_row_each else 0)
    figure.set_figheight(min(figure.get_figheight(), max(9, 0.6 + 0.3 * len(maps))))
    columns = grid[0].get_gridspec().ncols  # type: ignore[union-attr]
    inches = (width - _COLOUR_BAR_INCHES * (1 if a_row_each else columns)) / columns - 0.3
    axes_of = dict(zip(maps, grid, strict=True))
    for problem in problems:
        panels = [panel for panel in maps if panel[0] == problem]
        norm = _colour_scale(np.array([criterion.shown(cell) for panel in panels for cell in maps[panel]]))
        for panel in panels:
            mesh = _draw_map(axes_of[panel], criterion, keys, maps[panel], norm, inches)
            if not a_row_each or panel == panels[-1]:
                _add_colour_bar(figure, axes_of[panel], mesh)
    if len({tuple(label.get_text() for label in axes.get_yticklabels()) for axes in grid}) == 1:
        for number, axes in enumerate(grid):
            axes.tick_params(labelleft=number % columns == 0)
    heading = criterion_title(criterion) + (f" of {models[0]}" if len(models) == 1 else "")
    figure.suptitle(wrapped_label(heading, int(13 * width)), fontsize=8.5)
    figure.supxlabel(key_title(run, keys[0]))
    figure.supylabel(key_title(run, keys[1]))
    caption = (
        f"{caption_start(run, criterion)} over {keys[0]} and {keys[1]}. Lighter is better, on one scale for "
        "each data set. The frame is round the best cell, which is picked on the test rows."
    )
    return Chart(f"map-{keys[0]}-{keys[1]}", with_test_note(caption, models), figure)
