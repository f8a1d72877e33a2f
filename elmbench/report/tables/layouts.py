"""The tables of a run: one for each of its layouts."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.report.criterion import digits_for, result_layouts
from elmbench.report.tables.arrangement import Arrangement
from elmbench.report.tables.measures import asked_statistics
from elmbench.report.tables.quotes import quoted_criteria
from elmbench.report.tables.table import Entry, Table
from elmbench.results.cell import Cell
from elmbench.results.run import Run


def _layouts(run: Run, changes: Mapping[str, Any]) -> list[Layout]:
    """After `changes`, two layouts may be the same table under two titles."""
    unique: dict[str, Layout] = {}
    for stored in run.manifest.tables:
        own = Layout.model_validate(stored)
        digits = digits_for(run, own, run.metric(changes.get("metric", own.metric)))
        layout = Layout.model_validate(stored | {"digits": digits} | dict(changes))
        unique.setdefault(layout.model_dump_json(exclude={"title"}), layout)
    layouts = list(unique.values())
    return layouts + _layouts_for_quotes(run, layouts, changes) if changes.get("reported") else layouts


def _layouts_for_quotes(run: Run, layouts: list[Layout], changes: Mapping[str, Any]) -> list[Layout]:
    """One more for each reported measure that no layout shows, since a figure cannot be converted."""
    shown = {
        statistic.column
        for layout in layouts
        if layout.show == "results"
        for statistic in asked_statistics(run, layout)
    }
    first = result_layouts(run)[0].model_dump() | dict(changes) | {"measures": "test"}
    lacking = (criterion for criterion in quoted_criteria(run, changes) if criterion.measure not in shown)
    return [Layout.model_validate(first | criterion.layout_keys()) for criterion in lacking]


def dataset_rows(run: Run) -> list[dict[str, Any]]:
    sizes = run.rows.groupby("dataset")[["train_rows", "test_rows"]].median().dropna()
    return [
        {"dataset": info.name, "samples": info.rows, "attributes": info.inputs}
        | {side: round(sizes.at[info.name, side]) if info.name in sizes.index else None for side in sizes}
        for info in run.manifest.datasets
    ]


def _dataset_table(run: Run, layout: Layout, names: Collection[str]) -> Table:
    rows = [
        [Entry(layout.names.get(name, name)), *(Entry("–" if n is None else str(n)) for n in counts)]
        for name, *counts in map(dict.values, dataset_rows(run))
        if name in names
    ]
    header = ["Data set", "Samples", "Attributes", "Training rows", "Test rows"]
    notes = ["Attributes: the input columns, before any encoding."]
    return Table(layout.title or f"{run.manifest.name}: the data sets", header, rows, notes=notes)


def run_tables(
    run: Run, changes: Mapping[str, Any] | None = None, cells: Sequence[Cell] | None = None
) -> list[Table]:
    """`changes` override keys of every layout. `cells` are those to show, by default all."""
    cells = run.cells if cells is None else cells
    with_records = {cell.dataset for cell in run.cells if cell.tasks}
    if not (shown := [cell for cell in cells if cell.dataset in with_records] or cells):
        return []
    absent = dict.fromkeys(cell.dataset for cell in cells if cell.dataset not in with_records)
    tables = []
    for layout in _layouts(run, changes or {}):
        if layout.show == "datasets":
            tables.append(_dataset_table(run, layout, {cell.dataset for cell in cells}))
            continue
        tables += Arrangement(run, layout, shown).tables()
        if len(shown) < len(cells):
            tables[-1].notes.append(f"Not run: {', '.join(absent)}.")
    return tables
