"""Published values against ours."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator

from elmbench.report.figures.style import COLOURS, Chart, add_legend, log_scale, panels
from elmbench.report.verify.verdicts import AGREES, CLOSE, DIFFERS, MISPRINT, NEAR
from elmbench.report.verify.verification import Verification

_DOT: dict[str, Any] = {"linestyle": "none", "markeredgewidth": 0.7}
_STYLES: dict[str, dict[str, Any]] = {
    AGREES: {**_DOT, "marker": "o", "color": COLOURS[0], "markersize": 2.8},
    NEAR: {**_DOT, "marker": "s", "color": COLOURS[1], "markerfacecolor": "none", "markersize": 3.6},
    DIFFERS: {**_DOT, "marker": "^", "color": "black"},
    MISPRINT: {**_DOT, "marker": "x", "color": "0.5"},
}
_TICKS = (-0.5, -0.2, -CLOSE, 0, CLOSE, 0.2, 0.5, 2, 10, 100)


def _scatter_axes(axes: Axes, errors: pd.DataFrame) -> None:
    both = errors[["published", "ours"]].to_numpy()
    low, high = both.min() / 1.2, both.max() * 1.2
    axes.plot([low, high], [low, high], color="0.6", linewidth=0.7, zorder=1)
    for side in "xy":
        log_scale(axes, side, high / low)
    axes.set(xlim=(low, high), ylim=(low, high), xlabel="Published", ylabel="Ours")


def _deviation_axes(axes: Axes, datasets: list[str], deviations: pd.Series) -> None:
    axes.axvspan(-CLOSE, CLOSE, color="0.93", zorder=0)
    axes.axvline(0, color="0.6", linewidth=0.7, zorder=1)
    axes.set_xscale("symlog", linthresh=CLOSE, linscale=0.7)
    axes.set_xticks(_TICKS)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda v, _: f"{100 * v:+.0f}".replace("-", "−") if v else "0")
    )
    axes.set_xlim(min(-0.1, 1.3 * deviations.min()), max(0.1, 1.3 * deviations.max()))
    axes.set_yticks(range(len(datasets)), datasets)
    axes.grid(False, axis="y")
    axes.set(ylim=(len(datasets) - 0.5, -0.5), xlabel="Ours against published, %")


def agreement_charts(one: Verification) -> Iterator[Chart]:
    if one.verdicts is None:
        return
    losses = [m for m in one.match.run.manifest.metrics if m.greater_is_better is False]
    measures = [column for metric in losses for column in metric.columns + metric.original_columns]
    is_error = one.verdicts["measure"].str.rpartition("_")[0].isin(measures)
    errors = one.verdicts[is_error & (one.verdicts[["ours", "published"]] > 0).all(axis="columns")]
    if errors.empty:
        return
    paper = one.match.paper
    height = min(9.0, max(2.9, 0.8 + 0.17 * errors["dataset"].nunique()))
    figure, (scatter, strip) = panels([f"The errors of {paper.table}", "Deviation by data set"], 2, height)
    by_dataset = errors.groupby("dataset", sort=False)
    share = (by_dataset.cumcount() + 0.5) / by_dataset["ours"].transform("size")
    heights = by_dataset.ngroup() + np.subtract(share, 0.5) * 0.7
    styles = {verdict: style for verdict, style in _STYLES.items() if verdict in set(errors["verdict"])}
    for verdict, style in styles.items():
        part = errors[errors["verdict"] == verdict]
        scatter.plot(part["published"], part["ours"], **style)
        strip.plot(part["deviation"], heights[part.index], **style)
    _scatter_axes(scatter, errors)
    _deviation_axes(strip, list(errors["dataset"].unique()), errors["deviation"])
    add_legend(figure, styles)
    caption = (
        f"{one.title}: the published errors against ours. "
        f"The grey band is ±{CLOSE:.0%}; outside it the scale is logarithmic."
    )
    yield Chart(f"published-{paper.config or one.run_name}", caption, figure)
