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
from elmbench.report.names import shown_problem
from elmbench.report.samples import first_scenario, marked_name
from elmbench.results.manifest import CellInfo
from elmbench.results.run import Run

Curves = dict[str, dict[str, pd.DataFrame]]
"""By data set and model: a row for each repetition, and a column for each count of evaluations."""

MOST_STEPS = 15  # a swarm's best jumps about, and a point for every generation would be a blur
_CURVES = {
    "fitness": (
        "convergence",
        "Fitness",
        "The best candidate's RMSE (for a robust search, its MAE) on the rows that score the search",
    ),
    "active_neurons": ("active-neurons", "Active neurons", "The best candidate's active neurons"),
}


def _thinned(values: pd.DataFrame) -> pd.DataFrame:
    """The points are closer together at the start, where a search moves fastest."""
    shares = np.linspace(0, 1, MOST_STEPS + 1) ** 1.5
    return values.iloc[:, np.unique((shares * (values.shape[1] - 1)).round().astype(int))]


def _evaluations(run: Run, cell: CellInfo, steps: int) -> np.ndarray:
    """Spent by the end of each generation. Records without their total scored a population each time."""
    totals = [entry["evaluations"] for entry in run.entries(cell) if "evaluations" in entry]
    each = np.mean(totals) / steps if totals else cell.options.get("population", 1)
    return each * np.arange(1, steps + 1)


def search_curves(run: Run, positions: Sequence[int], key: str = "fitness") -> Curves:
    found: Curves = {}
    for position in positions:
        cell = run.manifest.cells[position]
        if lines := [curves[key] for curves in run.curves(cell) if key in curves]:
            values = pd.DataFrame(lines, dtype=float)
            values.columns = _evaluations(run, cell, values.shape[1])
            if not (values := values.dropna(axis="columns", how="all")).empty:
                found.setdefault(shown_problem(run, cell), {})[marked_name(run, position)] = _thinned(values)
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
    positions = first_scenario(run, range(len(run.manifest.cells)))
    for key in _CURVES:
        for page in in_pages(search_curves(run, positions, key)):
            yield search_chart(page, key)
