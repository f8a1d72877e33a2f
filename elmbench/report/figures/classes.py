"""Which classes a model confuses, and whether its probabilities mean what they say."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from elmbench.report.criterion import Criterion
from elmbench.report.figures.style import (
    MOST_LINES,
    Chart,
    add_legend,
    panels,
    series_style,
    with_test_note,
    wrapped_label,
)
from elmbench.report.filters import by_problem, with_scores
from elmbench.report.tables.marks import marked_name
from elmbench.results.cell import Cell
from elmbench.results.run import Run

_MOST_WRITTEN, _MOST_NAMED, _FEWEST_IN_A_BIN = 10, 30, 10


def draw_confusion(axes: Axes, counts: np.ndarray, labels: Sequence[str]) -> None:
    """`counts` has a row for each true class, and a column for each predicted one."""
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    axes.grid(False)
    axes.set(xlabel="Predicted class", ylabel="True class")
    if len(labels) <= _MOST_NAMED:
        names = [wrapped_label(label, 12) for label in labels]
        size = 7 if len(labels) <= _MOST_WRITTEN else 5
        axes.set_xticks(
            range(len(names)), names, fontsize=size, rotation=90 if len("".join(names)) > 36 else 0
        )
        axes.set_yticks(range(len(names)), names, fontsize=size)
    for row, column in np.argwhere(counts) if len(labels) <= _MOST_WRITTEN else ():
        share = shares[row, column]
        text = f"{share:.0f}" if share >= 0.5 else "<1"
        colour = "white" if share > 55 else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=7, color=colour)


def _draw_reliability(axes: Axes, cells: list[Cell], models: list[str]) -> dict[str, dict]:
    """A model's place in `models` gives it the colour that it has in the other figures."""
    styles = {}
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.8)
    for cell in cells:
        rows, stated, right = np.sum(cell.recorded("reliability"), axis=0)
        fill = {"markerfacecolor": "white"} if cell.looks_at_test else {}
        styles[marked_name(cell)] = style = series_style(models.index(cell.model), **fill)
        filled = rows >= min(_FEWEST_IN_A_BIN, rows.max())
        axes.plot(stated[filled] / rows[filled], right[filled] / rows[filled], clip_on=False, **style)
    axes.set(
        xlim=(0, 1),
        ylim=(0, 1),
        xlabel="Stated probability of the predicted class",
        ylabel="Share that are right",
    )
    return styles


def class_charts(run: Run, criterion: Criterion) -> Iterator[Chart]:
    models = list(dict.fromkeys(cell.model for cell in run.cells))
    for problem, cells in by_problem(with_scores(run.cells, criterion.column)).items():
        ranked = sorted(cells, key=lambda cell: (cell.looks_at_test, criterion.loss(cell)))
        if not (best := ranked[0]).recorded("confusion"):
            continue
        leaders = {cell.model: cell for cell in reversed(ranked) if cell.recorded("reliability")}.values()
        shown = sorted(sorted(leaders, key=ranked.index)[:MOST_LINES], key=lambda cell: cell.position)
        figure, grid = panels(
            [f"Confusions of {marked_name(best)}, in percent", "Reliability"][: 1 + bool(shown)], 2, 3.1
        )
        draw_confusion(grid[0], np.sum(best.recorded("confusion"), axis=0), best.dataset_info.classes)
        caption = f"{best.shown_problem()}: how the best model classed the test rows of all repetitions."
        if shown:
            add_legend(figure, _draw_reliability(grid[1], shown, models))
            caption += " On the right, a model whose probabilities can be trusted lies on the diagonal."
            caption += "" if best.recorded("reliability") else f" {marked_name(best)} gives none."
        caption = with_test_note(caption, map(marked_name, [best, *shown]))
        yield Chart(f"classes-{problem}", caption, figure, "Confusions and reliability")
