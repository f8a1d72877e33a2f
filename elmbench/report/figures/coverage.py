"""How many test rows the 95% intervals hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter

from elmbench.report.figures.style import Chart, add_legend, fitted, panels, series_style
from elmbench.report.names import shown_name, shown_problem
from elmbench.report.samples import filled_cells, samples
from elmbench.results.run import Run


def coverage_charts(run: Run) -> Iterator[Chart]:
    if not (filled := filled_cells(run, "coverage")):
        return
    cells, values = run.manifest.cells, samples(run, "coverage")
    labels = dict.fromkeys(cells[position].model for positions in filled.values() for position in positions)
    styles = {label: series_style(number, linestyle="none") for number, label in enumerate(labels)}
    most = max(map(len, filled.values()))
    figure, (axes,) = panels(
        [""], 1, 0.5 + len(filled) * min(0.8, 0.15 + 0.08 * most, max(0.2, 8 / len(filled)))
    )
    for row, positions in enumerate(filled.values()):
        heights = row + np.linspace(-0.42, 0.42, len(positions) + 2)[1:-1]
        for position, height in zip(positions, heights, strict=True):
            style = styles[cells[position].model]
            lower, median, upper = values[position].quantile([0.25, 0.5, 0.75])
            axes.plot([lower, upper], [height, height], color=style["color"], linewidth=0.7)
            axes.plot(median, height, **style, markersize=4 if most <= 10 else 2)
        if row % 2:
            axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    nominal: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 0.8}
    axes.axvline(0.95, **nominal)
    axes.grid(False, axis="y")
    axes.set_yticks(
        range(len(filled)), [fitted(shown_problem(run, cells[some[0]]), 40) for some in filled.values()]
    )
    axes.set(ylim=(len(filled) - 0.5, -0.5), xlabel="Test rows inside the 95% interval")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
    add_legend(figure, {shown_name(run, label): style for label, style in styles.items()} | {"95%": nominal})
    caption = "Coverage of the 95% intervals. Markers are medians; lines join the quartiles."
    if most > len(labels):
        caption += " Each cell of a grid has a marker, from the top in the order of the config."
    yield Chart("coverage", caption, figure)
