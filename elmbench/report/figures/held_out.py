"""What a search gains by being scored on the test set."""

from collections.abc import Iterable, Iterator

import numpy as np

from elmbench.report.criterion import criterion_of
from elmbench.report.figures.style import Chart, add_legend, fit_scale, panels, series_style, wrapped_label
from elmbench.report.filters import with_scores
from elmbench.report.tables.marks import marked
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text
from elmbench.results.run import Run

_SCORINGS = {"test": marked("Selected on the test set", True), "validation": "Selected on held-out rows"}
_QUARTILES = [0.25, 0.5, 0.75]


def _twins(runs: Iterable[Run]) -> dict[str, dict[str, dict[str, Cell]]]:
    """By data set, model and scoring: the cells that differ in `select_on` alone."""
    found: dict[str, dict[str, Cell]] = {}
    for run in runs:
        column = criterion_of(run).metric.column
        for cell in with_scores(run.cells, column):
            options, info = dict(cell.options), cell.dataset_info
            if (scoring := str(options.pop("select_on", None))) in _SCORINGS:
                setting = option_text([info.fingerprint, info.protocol, cell.scenario, cell.kind, options])
                found.setdefault(setting, {}).setdefault(scoring, cell)
    twins: dict[str, dict[str, dict[str, Cell]]] = {}
    for pair in found.values():
        if len(pair) == len(_SCORINGS):
            cell = pair["validation"]
            twins.setdefault(cell.shown_problem(), {}).setdefault(cell.shown_name(("select_on",)), pair)
    return twins


def held_out_charts(runs: Iterable[Run]) -> Iterator[Chart]:
    if not (twins := _twins(runs)):
        return
    cells = [cell for models in twins.values() for pair in models.values() for cell in pair.values()]
    usual = (criterion_of(run).metric for run in dict.fromkeys(cell.run for cell in cells))
    if not (metric := next((m for m in usual if all(m.name in c.run.metrics for c in cells)), None)):
        return
    most = max(map(len, twins.values()))
    figure, grid = panels(list(twins), 2, 0.6 + 0.35 * most)
    styles = {scoring: series_style(n, linestyle="none", markersize=5) for n, scoring in enumerate(_SCORINGS)}
    styles["test"]["markerfacecolor"] = "white"
    for axes, models in zip(grid, twins.values(), strict=True):
        drawn = []
        for shift, (scoring, style) in zip((-0.15, 0.15), styles.items(), strict=True):
            quartiles = np.array(
                [np.nanquantile(pair[scoring].scores(metric.column), _QUARTILES) for pair in models.values()]
            ).T
            rows = np.arange(len(models)) + shift
            axes.hlines(rows, quartiles[0], quartiles[2], color=style["color"])
            axes.plot(quartiles[1], rows, **style)
            drawn.append(quartiles)
        axes.set_yticks(range(len(models)), [wrapped_label(name, 24) for name in models])
        axes.set_ylim(len(models) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5)
        fit_scale(axes, "x", drawn)
    figure.supxlabel(metric.label[0].upper() + metric.label[1:])
    add_legend(figure, {_SCORINGS[scoring]: style for scoring, style in styles.items()})
    caption = (
        "The same search, scored on the test set and on held-out training rows. Only the second is an honest "
        "estimate. Markers are medians; lines join the quartiles."
    )
    yield Chart("test-against-held-out", caption, figure)
