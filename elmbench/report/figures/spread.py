"""Each model's test error over the repetitions, as box plots."""

from collections.abc import Iterator

import numpy as np

from elmbench.report.criterion import Criterion
from elmbench.report.figures.keys import metric_title
from elmbench.report.figures.style import (
    COLOURS,
    MOST_MODELS,
    Chart,
    fit_scale,
    panels,
    with_test_note,
    wrapped_label,
)
from elmbench.report.figures.sweeps import has_sizes
from elmbench.report.filters import by_problem, first_scenario, with_scores
from elmbench.report.tables.marks import marked_name
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run


def spread_charts(run: Run, metric: MetricInfo) -> Iterator[Chart]:
    for cells in by_problem(first_scenario(with_scores(run.cells, metric.column))).values():
        if len(cells) > MOST_MODELS and any(map(has_sizes, cells)):
            continue  # the figure against size shows the whole grid
        problem, dataset = cells[0].shown_problem(), cells[0].dataset
        best = sorted(cells, key=Criterion(metric).loss)[:MOST_MODELS]
        names = list(map(marked_name, best))
        labels = [wrapped_label(name, 48) for name in names]
        row_height = 0.3 if any("\n" in label for label in labels) else 0.19
        figure, (axes,) = panels([problem], 1, 0.3 + row_height * len(best))
        scores = [metric.factor * cell.scores(metric.column) for cell in best]
        low, lower, median, upper, high = np.nanquantile(scores, [0.05, 0.25, 0.5, 0.75, 0.95], axis=1)
        rows = range(len(best))
        axes.hlines(rows, low, high, color="0.35", linewidth=0.8)
        axes.hlines(rows, lower, upper, color=COLOURS[0], linewidth=5)
        axes.plot(median, rows, "o", color="black", markerfacecolor="white", markersize=5)
        axes.set_yticks(rows, labels)
        axes.set(ylim=(len(best) - 0.4, -0.6), xlabel=metric_title(metric.label, metric))
        fit_scale(axes, "x", [low, high])
        which = f"the best {len(best)} of {len(cells)} cells" if len(best) < len(cells) else "each model"
        caption = (
            f"{problem}: {metric.label} of {which}, best first. "
            "The dot is the median, the bar joins the quartiles and the line holds 90% of the repetitions."
        )
        yield Chart(f"errors-{dataset}", with_test_note(caption, names), figure, "The spread of errors")
