"""The curves and heat maps that a run's grids call for, with nobody asking."""

from collections.abc import Iterator
from dataclasses import replace

from elmbench.report.criterion import Criterion
from elmbench.report.figures.curves import Lines, curve_chart, curve_panels, line_names
from elmbench.report.figures.maps import map_chart, map_panels
from elmbench.report.figures.style import MOST_LINES, MOST_MODELS, Chart, in_pages
from elmbench.report.figures.times import time_chart, time_panels
from elmbench.report.filters import by_problem, first_scenario, with_scores
from elmbench.report.tables.marks import marked_name
from elmbench.results.cell import Cell
from elmbench.results.run import Run

_MOST_PAGES, _MOST_SIZES = 4, 12


def _noting(chart: Chart, left_out: bool) -> Chart:
    return replace(chart, caption=f"{chart.caption} `elmbench plot` draws the rest.") if left_out else chart


def _curves(run: Run, criterion: Criterion, key: str, cells: list[Cell]) -> Iterator[Chart]:
    names = line_names(curve_panels(cells, key))
    drawn = set(names[:MOST_MODELS])
    pages = in_pages(curve_panels([cell for cell in cells if marked_name(cell, (key,)) in drawn], key))
    for page in pages[:_MOST_PAGES]:
        yield _noting(
            curve_chart(run, criterion, key, page), len(drawn) < len(names) or len(pages) > _MOST_PAGES
        )


def _option_charts(run: Run, criterion: Criterion, cells: list[Cell]) -> Iterator[Chart]:
    """A grid over one option is a curve, beside the plain models if they are few; over more, heat maps."""
    by_grid: dict[tuple[str, ...], list[Cell]] = {}
    for cell in cells:
        options = [name for name in cell.grid if not name.startswith("select")]
        by_grid.setdefault(tuple(options[:2]), []).append(cell)
    plain = by_grid.pop((), [])
    if len({cell.model for cell in plain}) > MOST_LINES // 2:
        plain = []
    for keys, grid in by_grid.items():
        if len(keys) == 2:
            pages = in_pages(map_panels(grid, keys))
            for page in pages[:_MOST_PAGES]:
                yield _noting(map_chart(run, criterion, keys, page), len(pages) > _MOST_PAGES)
        else:
            datasets = {cell.dataset for cell in grid}
            yield from _curves(run, criterion, keys[0], grid + [c for c in plain if c.dataset in datasets])


def sweep_charts(run: Run, criterion: Criterion) -> Iterator[Chart]:
    """Options and times are drawn for the first scenario."""
    cells = with_scores(run.cells, criterion.column)
    for key in run.varying_scenario_keys:
        if len({str(cell.scenario[key]) for cell in cells}) > 1:
            yield from _curves(run, criterion, key, cells)
    first = first_scenario(cells)
    yield from _option_charts(run, criterion, first)
    if criterion.metric.name != "seconds":
        for page in in_pages(time_panels(criterion, first)):
            yield time_chart(run, criterion, page)


def has_sizes(cell: Cell) -> bool:
    return "neurons" in cell.grid and isinstance(cell.options.get("neurons"), int)


def size_charts(run: Run, criterion: Criterion) -> Iterator[Chart]:
    """For each data set, curves against the neurons, with a panel for each size of committee."""
    sized = filter(has_sizes, first_scenario(with_scores(run.cells, criterion.column)))
    for cells in by_problem(sized).values():
        problem = cells[0].shown_problem()
        names = {c: marked_name(c, ("neurons", "members")) for c in cells}
        members = {cell: count for cell in cells if isinstance(count := cell.options.get("members"), int)}
        counts, models = sorted(set(members.values())), list(dict.fromkeys(names.values()))
        panels: dict[str, Lines] = {}
        for count in counts[:_MOST_SIZES] or [0]:
            # A single network has no members, and stands in every panel.
            for cell in (
                c for c in cells if members.get(c, count) == count and names[c] in models[:MOST_LINES]
            ):
                lines = panels.setdefault(f"{problem}, {count} members" if count else problem, {})
                lines.setdefault(names[cell], []).append(cell)
        chart = curve_chart(run, criterion, "neurons", panels, sharey=True)
        chart = replace(chart, name=f"sizes-{cells[0].dataset}", series="Error against size")
        yield _noting(chart, len(counts) > _MOST_SIZES or len(models) > MOST_LINES)
