"""Test error against hidden neurons, a panel for each committee size."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from elmbench.report.figures.style import (
    MOST_LINES,
    Chart,
    add_legend,
    draw_band,
    fit_scale,
    panels,
    series_style,
    with_test_note,
)
from elmbench.report.names import shown_problem
from elmbench.report.samples import first_scenario_cells, marked_name, samples
from elmbench.results.run import Run

MOST_PANELS = 12

Lines = dict[str, dict[Any, dict[float, int]]]
"""For each model and count of members, the cell at each count of neurons."""


def size_lines(run: Run, positions: Sequence[int]) -> Lines:
    lines: Lines = {}
    for position in positions:
        cell = run.manifest.cells[position]
        neurons, members = cell.options.get("neurons"), cell.options.get("members")
        if "neurons" in run.varying_options[cell.dataset, cell.model] and isinstance(neurons, int):
            line = lines.setdefault(marked_name(run, position, ("neurons", "members")), {})
            line.setdefault(members if isinstance(members, int) else None, {})[neurons] = position
    return lines


def _chart(run: Run, dataset: str, problem: str, lines: Lines, metric: str) -> Chart:
    counts = sorted({members for line in lines.values() for members in line if members is not None})
    shown: list[Any] = counts[:MOST_PANELS] or [None]
    titles = [problem if members is None else f"{problem}, {members} members" for members in shown]
    figure, grid = panels(titles, 3, 2.1, sharey=True)
    styles = {name: series_style(number) for number, name in enumerate(list(lines)[:MOST_LINES])}
    label = run.metric(metric).label
    values, drawn = samples(run, run.metric(metric).column), []
    for axes, members in zip(grid, shown, strict=True):
        ticks: set[float] = set()
        for name, style in styles.items():
            # A single network has no members, and stands in every panel.
            if cells := lines[name].get(members) or lines[name].get(None):
                sizes = sorted(cells)
                drawn.append(draw_band(axes, sizes, values[[cells[size] for size in sizes]], style))
                ticks.update(sizes)
        if len(ticks) <= 6:
            axes.set_xticks(sorted(ticks))
    fit_scale(grid[0], "y", np.hstack(drawn))
    figure.supxlabel("Hidden neurons")
    figure.supylabel(f"Median {label}")
    add_legend(figure, styles)
    caption = f"{problem}: {label} against size. Lines are medians; bands run between the quartiles."
    if len(counts) > MOST_PANELS or len(lines) > MOST_LINES:
        caption += f" Only the first {MOST_PANELS} committee sizes and {MOST_LINES} models are drawn."
    return Chart(f"sizes-{dataset}", with_test_note(caption, styles), figure, "Error against size")


def size_charts(run: Run, metric: str) -> Iterator[Chart]:
    for dataset, positions in first_scenario_cells(run, run.metric(metric).column).items():
        if lines := size_lines(run, positions):
            yield _chart(run, dataset, shown_problem(run, run.manifest.cells[positions[0]]), lines, metric)
