"""What is left of each model's score and lead when it is no longer tuned on the test rows."""

from collections.abc import Iterator

import numpy as np

from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.tunings import ON_TEST, ON_TRAINING, Tunings, find_tunings
from elmbench.report.figures.keys import metric_title
from elmbench.report.figures.style import MOST_MODELS, Chart, add_legend, panels, series_style, wrapped_label
from elmbench.report.tables.table import TEST_NOTE

_STYLES = {
    ON_TEST: series_style(0, linestyle="none", markersize=6, markerfacecolor="white"),
    ON_TRAINING: series_style(1, linestyle="none", markersize=5),
}


def tuning_charts(comparison: Comparison) -> Iterator[Chart]:
    for standings in comparison.standings:
        if tunings := find_tunings(standings):
            yield _chart(tunings, standings.scenario_name)


def _chart(tunings: Tunings, scenario: str) -> Chart:
    criterion, models = tunings.criterion, tunings.scores.index[:MOST_MODELS]
    frames = {metric_title(criterion.label, criterion.metric): tunings.scores}
    frames |= {"Lead over the best other model": tunings.leads} if tunings.has_leads else {}
    figure, grid = panels([""] * len(frames), 2, 0.5 + 0.28 * len(models), sharey=True)
    rows = np.arange(len(models))
    for axes, (title, frame) in zip(grid, frames.items(), strict=True):
        axes.hlines(rows, *frame.loc[models].to_numpy().T, color="0.55", linewidth=1.2, zorder=2)
        for tuning, style in _STYLES.items():
            axes.plot(frame.loc[models, tuning], rows, zorder=3, **style)
        axes.set(xlabel=title, ylim=(len(models) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=6)
    grid[0].set_yticks(rows, [wrapped_label(name, 28) for name in models])
    if tunings.has_leads:
        grid[1].axvline(0, color="black", linewidth=0.7, zorder=1)
    add_legend(figure, _STYLES)
    extent = ", ".join(filter(None, [tunings.extent.rstrip(","), scenario]))
    caption = f"Each model under both tunings, {extent}. {TEST_NOTE}"
    return Chart(f"tunings-{scenario}" if scenario else "tunings", caption, figure)
