"""Finding the cell for each published value."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from elmbench.report.verify.departures import departures
from elmbench.report.verify.papers import PAPERS, SIZES, Paper, Place, Value
from elmbench.results.cell import Cell
from elmbench.results.published.picking import Picker, datasets_by_card
from elmbench.results.run import Run


@dataclass(frozen=True)
class Match:
    paper: Paper
    run: Run
    cells: dict[Value, Cell]
    places: dict[Place, Cell]
    """For a paper's claims: its models' cells on its data sets, at every size, published or not."""
    held_out: bool
    """Its searches were scored on validation rows, where the paper's were on the test set."""


def likely_papers(run: Run) -> Iterator[Paper]:
    """Those whose models the run has all of, or which make up most of its models on the paper's data."""
    cards = datasets_by_card(run)
    for paper in PAPERS:
        datasets = {name for card in {row.dataset for row in paper.rows} for name in cards.get(card, ())}
        kinds = {cell.kind for cell in run.cells if cell.dataset in datasets}
        models = {row.model for row in paper.rows}
        if models <= kinds or len(kinds & models) > len(kinds - models):
            yield paper


def _distance(paper: Paper, place: Place, cell: Cell) -> tuple[bool, int]:
    return not cell.tasks, len(departures(paper, cell, place))


def _rivals_by_place(picker: Picker, paper: Paper) -> dict[Place, list[Cell]]:
    models, rivals = {row.model for row in paper.rows}, dict[Place, list[Cell]]()
    datasets = {name: row.dataset for row in paper.rows for name in picker.datasets.get(row.dataset, ())}
    for cell in picker.run.cells:
        if cell.dataset in datasets and cell.kind in models:
            place = Place(datasets[cell.dataset], cell.kind, *map(cell.options.get, SIZES))
            rivals.setdefault(place, []).append(cell)
    return rivals


def match_table(run: Run, paper: Paper) -> Iterator[Match]:
    """Of rival cells, a shipped table takes the nearest to its config's.

    A paper with claims gets a match for each way of scoring a search that the run has.
    """
    picker = Picker(run, by_kind=paper in PAPERS)
    by_value = {value: picker.cells(value.row) for value in paper.values}
    by_place = _rivals_by_place(picker, paper) if paper in PAPERS else {}
    scorings = {cell.options.get("select_on") for rivals in by_place.values() for cell in rivals} - {None}

    def nearest(rivals: list[Cell], place: Place, scoring: str | None) -> Cell | None:
        fitting = (c for c in rivals if scoring is None or c.options.get("select_on", scoring) == scoring)
        return min(fitting, key=partial(_distance, paper, place), default=None)

    for scoring in sorted(scorings, key=str) or [None]:
        cells = {v: cell for v, rivals in by_value.items() if (cell := nearest(rivals, v.place, scoring))}
        places = {p: cell for p, rivals in by_place.items() if (cell := nearest(rivals, p, scoring))}
        yield Match(paper, run, cells, places if cells else {}, held_out=scoring not in (None, "test"))
