"""What a search gains by being scored on the test set."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from elmbench.report.figures.style import Chart, add_legend, fit_scale, fitted, panels, series_style
from elmbench.report.names import shown_cell, shown_problem
from elmbench.report.samples import marked, samples
from elmbench.results.columns import option_text
from elmbench.results.run import Run

_SCORINGS = {"test": marked("Selected on the test set", True), "validation": "Selected on held-out rows"}
_QUARTILES = [0.25, 0.5, 0.75]


def _twins(runs: Iterable[Run]) -> dict[str, dict[str, dict[str, pd.Series]]]:
    """By data set, model and scoring: the test errors of cells that differ in `select_on` alone."""
    found: dict[str, dict[str, tuple[str, str, pd.Series]]] = {}
    for run in runs:
        for position, cell in enumerate(run.manifest.cells):
            options, info = dict(cell.options), run.dataset(cell.dataset)
            scoring = str(options.pop("select_on", None))
            if scoring in _SCORINGS and len(errors := samples(run, "test_rmse")[position].dropna()):
                setting = option_text([info.fingerprint, info.protocol, cell.scenario, cell.kind, options])
                name = shown_cell(run, cell, ("select_on",))
                found.setdefault(setting, {}).setdefault(scoring, (shown_problem(run, cell), name, errors))
    twins: dict[str, dict[str, dict[str, pd.Series]]] = {}
    for pair in found.values():
        if len(pair) == len(_SCORINGS):
            dataset, name, _ = pair["validation"]
            twins.setdefault(dataset, {}).setdefault(name, {scoring: pair[scoring][2] for scoring in pair})
    return twins


def selection_charts(runs: Iterable[Run]) -> Iterator[Chart]:
    if not (twins := _twins(runs)):
        return
    most = max(map(len, twins.values()))
    figure, grid = panels(list(twins), 2, 0.6 + 0.35 * most)
    styles = {scoring: series_style(n, linestyle="none", markersize=5) for n, scoring in enumerate(_SCORINGS)}
    styles["test"]["markerfacecolor"] = "white"
    for axes, models in zip(grid, twins.values(), strict=True):
        drawn = []
        for shift, (scoring, style) in zip((-0.15, 0.15), styles.items(), strict=True):
            quartiles = np.array([errors[scoring].quantile(_QUARTILES) for errors in models.values()]).T
            rows = np.arange(len(models)) + shift
            axes.hlines(rows, quartiles[0], quartiles[2], color=style["color"])
            axes.plot(quartiles[1], rows, **style)
            drawn.append(quartiles)
        axes.set_yticks(range(len(models)), [fitted(name, 24) for name in models])
        axes.set_ylim(len(models) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5)
        fit_scale(axes, "x", drawn)
    figure.supxlabel("Test RMSE")
    add_legend(figure, {_SCORINGS[scoring]: style for scoring, style in styles.items()})
    caption = (
        "The same search, scored on the test set and on held-out training rows. Only the second is an honest "
        "estimate. Markers are medians; lines join the quartiles."
    )
    yield Chart("test-against-held-out", caption, figure)
