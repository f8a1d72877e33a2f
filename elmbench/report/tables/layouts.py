"""The tables of a run: one for each of its layouts."""

from collections.abc import Collection, Mapping
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.report.criterion import result_layouts
from elmbench.report.tables.arrangement import Arrangement
from elmbench.report.tables.measures import asked_statistics
from elmbench.report.tables.quotes import Quote, quoted_criteria, with_quotes
from elmbench.report.tables.table import Entry, Table
from elmbench.results.frames import summarise
from elmbench.results.run import Run


def _layouts(run: Run, changes: Mapping[str, Any]) -> list[Layout]:
    """After `changes`, two layouts may be the same table under two titles."""
    unique: dict[str, Layout] = {}
    for stored in run.manifest.tables:
        layout = Layout.model_validate(stored | dict(changes))
        unique.setdefault(layout.model_dump_json(exclude={"title"}), layout)
    layouts = list(unique.values())
    return layouts + _layouts_for_quotes(run, layouts, changes) if changes.get("reported") else layouts


def _layouts_for_quotes(run: Run, layouts: list[Layout], changes: Mapping[str, Any]) -> list[Layout]:
    """One more for each reported measure that no layout shows, since a figure cannot be converted."""
    shown = {
        statistic.column
        for layout in layouts
        if layout.show == "results"
        for statistic in asked_statistics(layout, run.metric(layout.metric))
    }
    first = result_layouts(run)[0].model_dump() | dict(changes) | {"measures": "test"}
    lacking = (criterion for criterion in quoted_criteria(run, changes) if criterion.measure not in shown)
    return [Layout.model_validate(first | criterion.layout_keys()) for criterion in lacking]


def _beside_ours(run: Run, positions: list[int], quotes: Mapping[int, Quote]) -> list[int]:
    """Each quote follows the last of our cells on its data set and scenario."""
    last = {run.problem(run.manifest.cells[position]): position for position in positions}
    places = {p: last[run.problem(q.cell)] for p, q in quotes.items() if run.problem(q.cell) in last}
    return sorted([*positions, *places], key=lambda position: places.get(position, position))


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
    run: Run,
    changes: Mapping[str, Any] | None = None,
    datasets: Collection[str] = (),
    models: Collection[str] = (),
) -> list[Table]:
    """`changes` override keys of every layout. Empty `datasets` or `models` mean all."""
    cells = run.manifest.cells
    with_records = {cell.dataset for cell in cells if run.tasks(cell)}
    wanted = [
        position
        for position, cell in enumerate(cells)
        if (not datasets or cell.dataset in datasets) and (not models or cell.model in models)
    ]
    shown = [position for position in wanted if cells[position].dataset in with_records] or wanted
    if not shown:
        return []
    absent = dict.fromkeys(cells[position].dataset for position in sorted(set(wanted) - set(shown)))
    summary, tables = summarise(run).to_dict("records"), []
    for layout in _layouts(run, changes or {}):
        if layout.show == "datasets":
            tables.append(_dataset_table(run, layout, {cells[position].dataset for position in wanted}))
            continue
        longer, quotes = with_quotes(run) if layout.reported else (run, {})
        tables += Arrangement(longer, summary, layout, _beside_ours(run, shown, quotes), quotes).tables()
        if absent:
            tables[-1].notes.append(f"Not run: {', '.join(absent)}.")
    return tables
