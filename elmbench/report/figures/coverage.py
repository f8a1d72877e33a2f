"""How many test rows the intervals hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter

from elmbench.report.figures.style import Chart, add_legend, panels, series_style, wrapped_label
from elmbench.report.selection import by_problem, with_scores
from elmbench.results.cell import Cell
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run


def coverage_charts(run: Run) -> Iterator[Chart]:
    for metric in run.interval_metrics:
        if metric.nominal and (filled := by_problem(with_scores(run.cells, metric.column))):
            yield _chart(run, metric, metric.nominal, filled)


def _chart(run: Run, metric: MetricInfo, share: float, filled: dict[str, list[Cell]]) -> Chart:
    labels = dict.fromkeys(cell.model for cells in filled.values() for cell in cells)
    styles = {label: series_style(number, linestyle="none") for number, label in enumerate(labels)}
    most = max(map(len, filled.values()))
    figure, (axes,) = panels(
        [""], 1, 0.5 + len(filled) * min(0.8, 0.15 + 0.08 * most, max(0.2, 8 / len(filled)))
    )
    for row, cells in enumerate(filled.values()):
        heights = row + np.linspace(-0.42, 0.42, len(cells) + 2)[1:-1]
        for cell, height in zip(cells, heights, strict=True):
            style = styles[cell.model]
            lower, median, upper = np.nanquantile(cell.scores(metric.column), [0.25, 0.5, 0.75])
            axes.plot([lower, upper], [height, height], color=style["color"], linewidth=0.7)
            axes.plot(median, height, **style, markersize=4 if most <= 10 else 2)
        if row % 2:
            axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    nominal: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 0.8}
    axes.axvline(share, **nominal)
    axes.grid(False, axis="y")
    axes.set_yticks(
        range(len(filled)), [wrapped_label(some[0].shown_problem(), 40) for some in filled.values()]
    )
    axes.set(ylim=(len(filled) - 0.5, -0.5), xlabel=f"Test rows inside the {share:.0%} interval")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
    add_legend(
        figure, {run.shown(label): style for label, style in styles.items()} | {f"{share:.0%}": nominal}
    )
    caption = f"Coverage of the {share:.0%} intervals. Markers are medians; lines join the quartiles."
    if most > len(labels):
        caption += " Each cell of a grid has a marker, from the top in the order of the config."
    return Chart(metric.name, caption, figure)
