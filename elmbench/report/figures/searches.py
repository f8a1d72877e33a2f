"""How a search goes, by the fitness evaluations that it has spent."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import EngFormatter

from elmbench.report.figures.style import (
    MOST_MODELS,
    WIDTH,
    Chart,
    add_legend,
    draw_band,
    fit_scale,
    in_pages,
    panel_grid,
    series_style,
    with_test_note,
)
from elmbench.report.filters import first_scenario
from elmbench.report.tables.marks import marked_name
from elmbench.results.cell import Cell
from elmbench.results.run import Run

Curves = dict[str, dict[str, pd.DataFrame]]
"""By data set and model: a row for each repetition, and a column for each count of evaluations."""

MOST_STEPS = 15  # a swarm's best jumps about, and a point for every generation would be a blur
_CURVES = {
    "fitness": (
        "convergence",
        "Fitness",
        "The best candidate's error on the rows that score the search",
    ),
    "active_neurons": ("active-neurons", "Active neurons", "The best candidate's active neurons"),
}


def _thinned(values: pd.DataFrame) -> pd.DataFrame:
    """The points are closer together at the start, where a search moves fastest."""
    shares = np.linspace(0, 1, MOST_STEPS + 1) ** 1.5
    return values.iloc[:, np.unique((shares * (values.shape[1] - 1)).round().astype(int))]


def _evaluations(cell: Cell, steps: int) -> np.ndarray:
    """Spent by the end of each generation. Records without their total scored a population each time."""
    totals = cell.recorded("evaluations")
    each = np.mean(totals) / steps if totals else cell.options.get("population", 1)
    return each * np.arange(1, steps + 1)


def search_curves(cells: Sequence[Cell], key: str = "fitness") -> Curves:
    found: Curves = {}
    for cell in cells:
        if lines := [curves[key] for curves in cell.recorded("curves") if key in curves]:
            values = pd.DataFrame(lines, dtype=float)
            values.columns = _evaluations(cell, values.shape[1])
            if not (values := values.dropna(axis="columns", how="all")).empty:
                found.setdefault(cell.shown_problem(), {})[marked_name(cell)] = _thinned(values)
    return found


def search_chart(curves: Curves, key: str = "fitness", width: float = WIDTH) -> Chart:
    name, axis, subject = _CURVES[key]
    models = list(dict.fromkeys(model for lines in curves.values() for model in lines))
    styles = {model: series_style(number) for number, model in enumerate(models[:MOST_MODELS])}
    figure, grid = panel_grid(list(curves), width)
    for axes, lines in zip(grid, curves.values(), strict=True):
        drawn = [
            draw_band(axes, values.columns, values, styles[model] | {"markersize": 3})
            for model, values in lines.items()
            if model in styles
        ]
        axes.locator_params(axis="x", integer=True, nbins=4)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if drawn:
            fit_scale(axes, "y", np.hstack(drawn))
    figure.supxlabel("Fitness evaluations")
    figure.supylabel(axis)
    add_legend(figure, styles)
    caption = f"{subject}, by the evaluations spent. Lines are medians; bands run between the quartiles."
    if len(models) > MOST_MODELS:
        caption += f" Only the first {MOST_MODELS} models are drawn."
    return Chart(name, with_test_note(caption, styles), figure)


def search_charts(run: Run) -> Iterator[Chart]:
    cells = first_scenario(run.cells)
    for key in _CURVES:
        for page in in_pages(search_curves(cells, key)):
            yield search_chart(page, key)
