"""The curves and heat maps that a run's grids call for, with nobody asking."""

from collections.abc import Iterator
from dataclasses import replace

from elmbench.report.criterion import Criterion
from elmbench.report.figures.curves import curve_chart, curve_panels, line_names
from elmbench.report.figures.maps import map_chart, map_panels
from elmbench.report.figures.style import MOST_LINES, MOST_MODELS, Chart, in_pages
from elmbench.report.figures.times import time_chart, time_panels
from elmbench.report.samples import filled_positions, first_scenario, marked_name
from elmbench.results.run import Run

_MOST_PAGES = 4


def _noting(chart: Chart, left_out: bool) -> Chart:
    return replace(chart, caption=f"{chart.caption} `elmbench plot` draws the rest.") if left_out else chart


def _curves(run: Run, criterion: Criterion, key: str, positions: list[int]) -> Iterator[Chart]:
    names = line_names(curve_panels(run, positions, key))
    drawn = set(names[:MOST_MODELS])
    pages = in_pages(curve_panels(run, [p for p in positions if marked_name(run, p, (key,)) in drawn], key))
    for page in pages[:_MOST_PAGES]:
        yield _noting(
            curve_chart(run, criterion, key, page), len(drawn) < len(names) or len(pages) > _MOST_PAGES
        )


def _option_charts(run: Run, criterion: Criterion, positions: list[int]) -> Iterator[Chart]:
    """A grid over one option is a curve, beside the plain models if they are few; over more, heat maps."""
    cells = run.manifest.cells
    by_grid: dict[tuple[str, ...], list[int]] = {}
    for p in positions:
        options = run.varying_options[cells[p].dataset, cells[p].model]
        by_grid.setdefault(tuple(name for name in options if name != "select_from")[:2], []).append(p)
    plain = by_grid.pop((), [])
    if len({cells[position].model for position in plain}) > MOST_LINES // 2:
        plain = []
    for keys, grid in by_grid.items():
        if len(keys) == 2:
            pages = in_pages(map_panels(run, grid, keys))
            for page in pages[:_MOST_PAGES]:
                yield _noting(map_chart(run, criterion, keys, page), len(pages) > _MOST_PAGES)
        else:
            datasets = {cells[position].dataset for position in grid}
            yield from _curves(
                run, criterion, keys[0], grid + [p for p in plain if cells[p].dataset in datasets]
            )


def sweep_charts(run: Run, criterion: Criterion) -> Iterator[Chart]:
    """Options and times are drawn for the first scenario."""
    positions = filled_positions(run, criterion.column)
    for key in run.varying_scenario_keys:
        if len({str(run.manifest.cells[position].scenario[key]) for position in positions}) > 1:
            yield from _curves(run, criterion, key, positions)
    first = first_scenario(run, positions)
    yield from _option_charts(run, criterion, first)
    if criterion.metric.name != "seconds":
        for page in in_pages(time_panels(run, criterion, first)):
            yield time_chart(run, criterion, page)
