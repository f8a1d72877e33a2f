"""Choosing among a run's cells: by the names that a user gives, and by what has results."""

from collections.abc import Collection, Iterable, Sequence

from elmbench.errors import check_names
from elmbench.results.cell import Cell


def model_names(cells: Iterable[Cell]) -> dict[str, str]:
    """What a user may call a model or one of its cells, with the config's name for it."""
    cells = list(cells)
    names = {cell.run.shown(cell.model): cell.model for cell in cells}
    names |= {cell.shown_name(): cell.name() for cell in cells}
    return names | {name: name for name in names.values()}


def wanted_cells(
    cells: Sequence[Cell], datasets: Collection[str] = (), models: Collection[str] = ()
) -> list[Cell]:
    """The cells that `--dataset` and `--model` keep, for every command that has them.

    Args:
        cells: The cells of one run or of several.
        datasets: Names of data sets, as the config or the tables have them. Empty keeps all.
        models: The same for models, or the full names of single cells.
    """
    if datasets:
        names = {c.run.shown(c.dataset): c.dataset for c in cells} | {c.dataset: c.dataset for c in cells}
        check_names("--dataset", datasets, names)
        datasets = {names[name] for name in datasets}
    if models:
        names = model_names(cells)
        check_names("--model", models, names)
        models = {names[name] for name in models}
    return [
        cell
        for cell in cells
        if not datasets or cell.dataset in datasets
        if not models or cell.model in models or cell.name() in models
    ]


def with_scores(cells: Iterable[Cell], measure: str) -> list[Cell]:
    return [cell for cell in cells if cell.statistic(measure, "count")]


def first_scenario(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.scenario == cells[0].scenario]


def by_problem(cells: Iterable[Cell]) -> dict[str, list[Cell]]:
    """Group cells by their data set and scenario."""
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(cell.problem, []).append(cell)
    return groups
