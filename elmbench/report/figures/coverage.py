"""How many test rows the intervals hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from elmbench.report.figures.style import Chart, add_legend, panels, series_style, wrapped_label
from elmbench.report.filters import by_problem, with_scores
from elmbench.report.tables.marks import marked
from elmbench.results.cell import Cell
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run

_NOMINAL: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 0.8}
_QUARTILES: dict[str, Any] = {"color": "0.3", "linewidth": 0.7}
_NAMED_BELOW = 0.05  # a grid's lowest cell is named if it falls this far short


def coverage_charts(run: Run) -> Iterator[Chart]:
    for metric in run.interval_metrics:
        if metric.nominal and (filled := by_problem(with_scores(run.cells, metric.column))):
            yield _chart(metric, metric.nominal, filled)


def _by_model(cells: list[Cell]) -> dict[str, list[Cell]]:
    names = {cell: marked(cell.run.shown(cell.model), cell.looks_at_test) for cell in cells}
    return {name: [cell for cell in cells if names[cell] == name] for name in names.values()}


def _draw(axes: Axes, height: float, cells: list[Cell], metric: MetricInfo, style: dict[str, Any]) -> None:
    """One model on one data set: its median between its quartiles, or for a grid the median of each cell."""
    lower, medians, upper = np.transpose(
        [np.nanquantile(c.scores(metric.column), [0.25, 0.5, 0.75]) for c in cells]
    )
    axes.plot(medians, np.full(len(cells), height), **style, markersize=4 if len(cells) == 1 else 3)
    if len(cells) == 1:
        axes.plot([lower[0], upper[0]], [height, height], **_QUARTILES | {"color": style["color"]})
    elif medians.min() < (metric.nominal or 0) - _NAMED_BELOW:
        lowest = cells[medians.argmin()]
        name = lowest.shown_name().removeprefix(lowest.run.shown(lowest.model)).strip(" ()")
        axes.annotate(name, (medians.min(), height), (0, 4), textcoords="offset points", fontsize=6)


def _chart(metric: MetricInfo, share: float, filled: dict[str, list[Cell]]) -> Chart:
    rows = list(map(_by_model, filled.values()))
    sizes = {name: max(len(row.get(name, ())) for row in rows) for row in rows for name in row}
    styles = {name: series_style(number, linestyle="none") for number, name in enumerate(sizes)}
    row_height = min(0.8, 0.25 + 0.08 * max(map(len, rows)), max(0.2, 8 / len(rows)))
    figure, (axes,) = panels([""], 1, 0.5 + len(rows) * row_height)
    for at, row in enumerate(rows):
        for height, (name, cells) in zip(
            at + np.linspace(-0.42, 0.42, len(row) + 2)[1:-1], row.items(), strict=True
        ):
            _draw(axes, height, cells, metric, styles[name])
        if at % 2:
            axes.axhspan(at - 0.5, at + 0.5, color="0.95", zorder=0)
    axes.axvline(share, **_NOMINAL)
    axes.grid(False, axis="y")
    axes.set_yticks(
        range(len(rows)), [wrapped_label(some[0].shown_problem(), 40) for some in filled.values()]
    )
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"Test rows inside the {share:.0%} interval")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
    legend = {
        f"{name}: {'median' if size == 1 else f'medians of its {size} cells'}": styles[name]
        for name, size in sizes.items()
    }
    legend |= {"quartiles": _QUARTILES} if 1 in sizes.values() else {}
    add_legend(figure, legend | {f"the {share:.0%} claimed": _NOMINAL})
    caption = f"Coverage of the {share:.0%} intervals, over the repetitions."
    if max(sizes.values()) > 1:
        caption += f" Of a grid, the lowest cell is named if it is under {share - _NAMED_BELOW:.0%}."
    return Chart(metric.name, caption, figure)
