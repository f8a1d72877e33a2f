"""Telling a paper's experiment by its cells, whatever its names, and saying how it departs from the paper."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.cards import load_card
from elmbench.experiment.load import Experiment, load_experiment
from elmbench.protocol.scenarios import CLEAN
from elmbench.report.compare.merge import changed_keys
from elmbench.report.samples import samples
from elmbench.report.verify.papers import Paper, Place
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.run import Run
from elmbench.shipped import shipped_files

_SIZES = ("neurons", "members")


@dataclass(frozen=True)
class Match:
    paper: Paper
    run: Run
    cells: dict[Place, int]
    """The position of the run's cell at each place, published or not."""
    held_out: bool
    """Its searches were scored on validation rows, where the paper's were on the test set."""

    def sample(self, place: Place, measure: str) -> Vector:
        if place not in self.cells:
            return np.empty(0)
        values = samples(self.run, measure)[self.cells[place]].to_numpy()
        return values[~np.isnan(values)]

    def departures(self, place: Place) -> list[str]:
        return _departures(self.paper, self.run, self.run.manifest.cells[self.cells[place]], place)


@cache
def paper_experiment(paper: Paper) -> Experiment:
    return load_experiment(shipped_files("configs")[paper.config])


@cache
def _paper_setting(paper: Paper, dataset: str, model: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The paper's protocol for a data set, and its options for a model there."""
    experiment = paper_experiment(paper)
    entry = next(entry for entry in experiment.datasets if entry.name == dataset)
    options = next(v.model.options() for v in experiment.variants_for(dataset) if v.kind == model)
    protocol = experiment.protocol_for(entry).model_dump(mode="json")
    return protocol, {name: value for name, value in options.items() if name not in _SIZES}


def _changes(ours: Mapping[str, Any], papers: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} is {option_text(ours[key])}, not {option_text(papers[key])}"
        for key in changed_keys(ours, papers)
    ]


def _departures(paper: Paper, run: Run, cell: CellInfo, place: Place) -> list[str]:
    info = run.dataset(cell.dataset)
    protocol, options = _paper_setting(paper, place.dataset, place.model)
    changes = _changes(info.protocol, protocol) + _changes(cell.options, options)
    changes += _changes(cell.scenario, CLEAN.model_dump(mode="json"))
    if "select" in cell.options:
        changes.append(f"options are selected by {cell.options['select']}, not fixed")
    if info.fingerprint not in (None, load_card(place.dataset).fingerprint):
        changes.append(f"{cell.dataset} is not read as the paper's table (other rows, columns or groups)")
    return changes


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
        position: Place(dataset, cell.kind, *map(cell.options.get, _SIZES))
        for position, (dataset, cell) in on_its_data.items()
        if cell.kind in models
    }


def match_paper(run: Run, paper: Paper) -> Iterator[Match]:
    """One match for each way of scoring a search that the run has. Of rival cells, the paper's nearest."""
    cells, places = run.manifest.cells, _placed_cells(run, paper)
    published = {value.place for value in paper.values()}

    def distance(position: int) -> tuple[bool, int]:
        return not run.tasks(cells[position]), len(_departures(paper, run, cells[position], places[position]))

    scorings = {cells[position].options.get("select_on") for position in places} - {None}
    for scoring in sorted(map(str, scorings)) or ["test"]:
        chosen: dict[Place, int] = {}
        for position in sorted(places, key=distance):
            if cells[position].options.get("select_on", scoring) == scoring:
                chosen.setdefault(places[position], position)
        if published & chosen.keys():
            yield Match(paper, run, chosen, held_out=scoring != "test")
