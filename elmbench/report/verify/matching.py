"""Finding the cell for each published value: by the table's names, or a known paper's by what it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.cards import load_card
from elmbench.report.samples import samples
from elmbench.report.verify.departures import departures, paper_experiment
from elmbench.report.verify.papers import SIZES, Paper, Place, Value
from elmbench.results.manifest import DatasetInfo
from elmbench.results.published.picking import Picker
from elmbench.results.run import Run


@dataclass(frozen=True)
class Match:
    paper: Paper
    run: Run
    cells: dict[Place, int]
    """For a paper's claims: the position of the run's cell at each place, published or not."""
    held_out: bool
    """Its searches were scored on validation rows, where the paper's were on the test set."""
    picked: dict[Value, int] | None = None
    """Where the table's names did the matching, each value's cell: a place does not hold every option."""

    def position(self, value: Value) -> int | None:
        return self.cells.get(value.place) if self.picked is None else self.picked.get(value)

    def sample(self, place: Place, measure: str) -> Vector:
        return self.sample_at(self.cells.get(place), measure)

    def sample_at(self, position: int | None, measure: str) -> Vector:
        if position is None or measure not in self.run.measures:
            return np.empty(0)
        values = samples(self.run, measure)[position].to_numpy()
        return values[~np.isnan(values)]

    def departures(self, place: Place, position: int | None = None) -> list[str]:
        cell = self.run.manifest.cells[self.cells[place] if position is None else position]
        return departures(self.paper, self.run, cell, place)


def _distance(run: Run, paper: Paper, position: int, place: Place) -> tuple[bool, int]:
    cell = run.manifest.cells[position]
    return not run.tasks(cell), len(departures(paper, run, cell, place))


def match_table(run: Run, paper: Paper) -> Match:
    """Only a shipped table's row can have rival cells, and it takes the one nearest to its config's."""
    picker, picked = Picker(run), {}
    for value in paper.values():
        if rivals := picker.cells(value.row):
            picked[value] = min((_distance(run, paper, at, value.place), at) for at in rivals)[1]
    return Match(paper, run, {}, held_out=False, picked=picked)


def _paper_dataset(info: DatasetInfo, paper: Paper) -> str | None:
    names = (entry.name for entry in paper_experiment(paper).datasets)
    return next((n for n in names if n == info.card or load_card(n).fingerprint == info.fingerprint), None)


def _placed_cells(run: Run, paper: Paper) -> dict[int, Place]:
    """Empty unless the run has all the paper's models, or they are most of its models on the paper's data."""
    datasets = {info.name: _paper_dataset(info, paper) for info in run.manifest.datasets}
    models = {value.place.model for value in paper.values()}
    on_its_data = {p: (name, c) for p, c in enumerate(run.manifest.cells) if (name := datasets[c.dataset])}
    kinds = {cell.kind for _, cell in on_its_data.values()}
    if not (models <= kinds or len(kinds & models) > len(kinds - models)):
        return {}
    return {
        position: Place(dataset, cell.kind, *map(cell.options.get, SIZES))
        for position, (dataset, cell) in on_its_data.items()
        if cell.kind in models
    }


def match_paper(run: Run, paper: Paper) -> Iterator[Match]:
    """One match for each way of scoring a search that the run has. Of rival cells, the paper's nearest."""
    cells, places = run.manifest.cells, _placed_cells(run, paper)
    published = {value.place for value in paper.values()}
    scorings = {cells[position].options.get("select_on") for position in places} - {None}
    for scoring in sorted(map(str, scorings)) or ["test"]:
        chosen: dict[Place, int] = {}
        for position in sorted(places, key=lambda at: _distance(run, paper, at, places[at])):
            if cells[position].options.get("select_on", scoring) == scoring:
                chosen.setdefault(places[position], position)
        if published & chosen.keys():
            yield Match(paper, run, chosen, held_out=scoring != "test")
