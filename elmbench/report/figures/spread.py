"""Each model's test error over the repetitions, as box plots."""

import re
from collections.abc import Iterator

from elmbench.report.figures.sizes import size_lines
from elmbench.report.figures.style import (
    COLOURS,
    MOST_MODELS,
    Chart,
    fit_scale,
    fitted,
    panels,
    with_test_note,
)
from elmbench.report.names import shown_problem
from elmbench.report.samples import first_scenario_cells, marked_name, samples
from elmbench.results.run import Run


def spread_charts(run: Run, metric: str) -> Iterator[Chart]:
    values = samples(run, run.metric(metric).column)
    losses = run.metric(metric).sign * values.median()
    for dataset, positions in first_scenario_cells(run, run.metric(metric).column).items():
        if len(positions) > MOST_MODELS and size_lines(run, positions):
            continue  # the figure against size shows the whole grid
        problem = shown_problem(run, run.manifest.cells[positions[0]])
        best = sorted(positions, key=losses.get)[:MOST_MODELS]
        names = [marked_name(run, position) for position in best]
        labels = [fitted(name, 48) for name in names]
        row_height = 0.3 if any("\n" in label for label in labels) else 0.19
        figure, (axes,) = panels([problem], 1, 0.3 + row_height * len(best))
        low, lower, median, upper, high = values[best].quantile([0.05, 0.25, 0.5, 0.75, 0.95]).to_numpy()
        rows = range(len(best))
        axes.hlines(rows, low, high, color="0.35", linewidth=0.8)
        axes.hlines(rows, lower, upper, color=COLOURS[0], linewidth=5)
        axes.plot(median, rows, "o", color="black", markerfacecolor="white", markersize=5)
        axes.set_yticks(rows, labels)
        axes.set(ylim=(len(best) - 0.4, -0.6), xlabel=re.sub("^test", "Test", run.metric(metric).label))
        fit_scale(axes, "x", [low, high])
        which = (
            f"the best {len(best)} of {len(positions)} cells" if len(best) < len(positions) else "each model"
        )
        caption = (
            f"{problem}: {run.metric(metric).label} of {which}, best first. "
            "The dot is the median, the bar joins the quartiles and the line holds 90% of the repetitions."
        )
        yield Chart(f"errors-{dataset}", with_test_note(caption, names), figure, "The spread of errors")
