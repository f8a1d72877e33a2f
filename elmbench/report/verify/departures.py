"""How a cell departs from the shipped config of the paper that it is set against."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from elmbench.data.sources.data_cards import load_card
from elmbench.experiment.config import DatasetEntry
from elmbench.experiment.load import Experiment, load_experiment
from elmbench.protocol.scenarios import CLEAN
from elmbench.report.compare.merge import changed_keys
from elmbench.report.verify.papers import Paper, Place
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text
from elmbench.results.published.table_file import option_names
from elmbench.shipped import shipped_files


@cache
def paper_experiment(paper: Paper) -> Experiment:
    assert paper.config
    return load_experiment(shipped_files("configs")[paper.config])


@cache
def _paper_setting(paper: Paper, dataset: str, model: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The paper's protocol for a data set, and those of a model's options there that no row gives."""
    experiment, in_rows = paper_experiment(paper), option_names(paper.rows)
    entry = next(entry for entry in experiment.datasets if entry.name == dataset)
    options = next((v.model.options() for v in experiment.variants_for(dataset) if v.label == model), {})
    protocol = experiment.protocol_for(entry).model_dump(mode="json")
    # The published figures are errors, which the kind of interval does not move.
    return protocol, {name: value for name, value in options.items() if name not in (*in_rows, "intervals")}


def _changes(ours: Mapping[str, Any], papers: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} is {option_text(ours[key])}, not {option_text(papers[key])}"
        for key in changed_keys(ours, papers)
    ]


def _is_read_as_in(paper: Paper, cell: Cell, dataset: str) -> bool:
    """The entry decides where the card has no fingerprint, or where lags change it."""
    info, entry = (
        cell.dataset_info,
        next(one for one in paper_experiment(paper).datasets if one.name == dataset),
    )
    if entry.lags or not (fingerprint := load_card(str(entry.card_name)).fingerprint):
        return DatasetEntry.model_validate(info.entry | {"name": dataset}) == entry
    return info.fingerprint in (None, fingerprint)


def departures(paper: Paper, cell: Cell, place: Place) -> list[str]:
    if paper.config is None:
        return []
    info = cell.dataset_info
    protocol, options = _paper_setting(paper, place.dataset, place.model)
    changes = _changes(info.protocol, protocol) + _changes(cell.options, options)
    changes += _changes(cell.scenario, CLEAN.model_dump(mode="json"))
    if "select" in cell.options and "select" not in (*options, *option_names(paper.rows)):
        changes.append(f"options are selected by {cell.options['select']}, not fixed")
    if not _is_read_as_in(paper, cell, place.dataset):
        changes.append(f"{cell.dataset} is not read as the paper's table (other rows, columns or groups)")
    return changes
