"""What tables and figures call a run's models and data sets, after the `names` of its layouts."""

from collections import ChainMap, Counter
from collections.abc import Collection
from functools import lru_cache

from elmbench.errors import check_names
from elmbench.results.manifest import CellInfo
from elmbench.results.run import Run


def given_names(run: Run) -> dict[str, str]:
    """Where two layouts disagree, the first holds."""
    return dict(ChainMap(*(layout.get("names", {}) for layout in run.manifest.tables)))


@lru_cache(maxsize=64)
def _distinct_names(run: Run) -> dict[str, str]:
    """Two models or data sets that would get one name keep their own beside it."""
    names, cells = given_names(run), run.manifest.cells
    distinct = dict(names)
    for group in ({cell.model for cell in cells}, {cell.dataset for cell in cells}):
        uses = Counter(names.get(own, own) for own in group)
        shared = (own for own in group if names.get(own, own) != own and uses[names[own]] > 1)
        distinct |= {own: f"{names[own]} ({own})" for own in shared}
    return distinct


def shown_name(run: Run, name: str) -> str:
    return _distinct_names(run).get(name, name)


def shown_cell(run: Run, cell: CellInfo, without: tuple[str, ...] = ()) -> str:
    return run.cell_name(cell, without, shown_name(run, cell.model))


def shown_problem(run: Run, cell: CellInfo, without: Collection[str] = ()) -> str:
    dataset, scenario = shown_name(run, cell.dataset), run.scenario_name(cell, without)
    return f"{dataset} ({scenario})" if scenario else dataset


def model_labels(run: Run) -> dict[str, str]:
    """What a user may call a model or one of its cells, with the config's name for it."""
    cells = run.manifest.cells
    labels = {shown_name(run, cell.model): cell.model for cell in cells}
    labels |= {shown_cell(run, cell): run.cell_name(cell) for cell in cells}
    return labels | {name: name for name in labels.values()}


def wanted_cells(run: Run, datasets: Collection[str] = (), models: Collection[str] = ()) -> list[int]:
    """The positions that `--dataset` and `--model` keep. Where one is empty, it keeps all."""
    cells, labels = run.manifest.cells, model_labels(run)
    names = {shown_name(run, c.dataset): c.dataset for c in cells} | {c.dataset: c.dataset for c in cells}
    check_names("--dataset", datasets, names)
    check_names("--model", models, labels)
    kept_datasets, kept_models = {names[name] for name in datasets}, {labels[name] for name in models}
    return [
        position
        for position, cell in enumerate(cells)
        if (not datasets or cell.dataset in kept_datasets)
        and (not models or kept_models & {cell.model, run.cell_name(cell)})
    ]
