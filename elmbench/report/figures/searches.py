"""How a search goes from generation to generation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from elmbench.report.figures.style import (
    MOST_LINES,
    Chart,
    add_legend,
    draw_band,
    fit_scale,
    panels,
    series_style,
    with_test_note,
)
from elmbench.report.samples import marked_name
from elmbench.results.run import Run

MOST_STEPS = 15  # a swarm's best jumps about, and a point for every generation would be a blur
_CURVES = {
    "fitness": (
        "convergence",
        "Fitness (RMSE)",
        "The best candidate's RMSE on the rows that score the search",
    ),
    "active_neurons": ("active-neurons", "Active neurons", "The best candidate's active neurons"),
}


def _thinned(values: pd.DataFrame) -> pd.DataFrame:
    """The points are closer together at the start, where a search moves fastest."""
    shares = np.linspace(0, 1, MOST_STEPS + 1) ** 1.5
    return values.iloc[:, np.unique((shares * (values.shape[1] - 1)).round().astype(int))]


def _curves(run: Run, key: str) -> dict[str, dict[str, pd.DataFrame]]:
    """By data set and model: a row for each repetition, a column for each generation."""
    found: dict[str, dict[str, pd.DataFrame]] = {}
    for position, cell in enumerate(run.manifest.cells):
        values = pd.DataFrame([curves[key] for curves in run.curves(cell) if key in curves], dtype=float)
        if not (values := values.dropna(axis="columns", how="all")).empty:
            found.setdefault(run.problem(cell), {})[marked_name(run, position)] = _thinned(values)
    return found


def search_charts(run: Run) -> Iterator[Chart]:
    for key, (name, axis, subject) in _CURVES.items():
        if not (curves := _curves(run, key)):
            continue
        models = list(dict.fromkeys(model for lines in curves.values() for model in lines))
        styles = {model: series_style(number) for number, model in enumerate(models[:MOST_LINES])}
        figure, grid = panels(list(curves), 2 if len(curves) <= 4 else 3, 2.0 if len(curves) > 2 else 2.6)
        for axes, lines in zip(grid, curves.values(), strict=True):
            drawn = [
                draw_band(axes, values.columns, values, styles[model] | {"markersize": 3})
                for model, values in lines.items()
                if model in styles
            ]
            axes.locator_params(axis="x", integer=True, nbins=6)
            if drawn:
                fit_scale(axes, "y", np.hstack(drawn))
        figure.supxlabel("Generation")
        figure.supylabel(axis)
        add_legend(figure, styles)
        caption = f"{subject}, by generation. Lines are medians; bands run between the quartiles."
        if len(models) > MOST_LINES:
            caption += f" Only the first {MOST_LINES} models are drawn."
        yield Chart(name, with_test_note(caption, styles), figure)
