"""Reported rows: a paper's figures for models that the run lacks, made ready to stand beside ours."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pandas as pd

from elmbench.data.wording import listed
from elmbench.protocol.scenarios import CLEAN
from elmbench.report.criterion import Criterion, criterion_of, every_criterion
from elmbench.report.tables.marks import shown_factor
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text, option_values
from elmbench.results.frames import options_frame
from elmbench.results.manifest import CellInfo
from elmbench.results.published.kept import reported_rows
from elmbench.results.published.picking import is_same
from elmbench.results.published.table_file import PublishedRow
from elmbench.results.run import Run

_NOTE = "Quoted: a published figure as it was printed, with its own ± if it has one. It enters no test."
_MOST_NAMED = 12
_MOST_SOURCES = 6
QUOTED = "(quoted)"  # the kind of a quote's cell, and what follows its name
_CLEAN = CLEAN.model_dump(mode="json")


@dataclass
class Quote:
    """A reported model on one data set and scenario, as a cell that has no records."""

    cell: Cell
    rows: dict[str, PublishedRow]
    """By measure."""

    def value(self, measure: str) -> float:
        row = self.rows.get(measure)
        return math.nan if row is None or row.misprint else row.value

    def text(self, measure: str, with_spread: bool) -> str:
        if (row := self.rows.get(measure)) is None:
            return "–"
        deviation = self.rows.get(f"{measure.rpartition('_')[0]}_std")
        spread = row.spread or (deviation.printed if deviation else "")
        figures = [row.printed, spread] if with_spread and spread else [row.printed]
        if shown_factor(self.cell.run, measure.rpartition("_")[0]) > 1:
            figures = [f"{Decimal(figure).scaleb(2):f}" for figure in figures]
        text = " ± ".join(figures)
        return f"{text} (misprint)" if row.misprint else text


def quoted_name(name: str) -> str:
    return f"{name} {QUOTED}"


def _scenario(run: Run, row: PublishedRow, scenarios: Iterable[dict[str, Any]]) -> dict[str, Any] | None:
    """The run's scenario that the row speaks of. A key that varies, and that the row omits, is clean."""
    wanted = {key: option_text(_CLEAN[key]) for key in run.varying_scenario_keys if key != "outlier_size"}
    wanted |= {key: text for key, text in row.options.items() if key in _CLEAN}
    for scenario in scenarios:
        if all(is_same(text, (_CLEAN | scenario)[key]) for key, text in wanted.items()):
            return scenario
    return None


def quotes(run: Run) -> list[Quote]:
    if not (rows := reported_rows(run)):
        return []
    cells = run.cells
    scenarios = {cell.scenario_name(): cell.scenario for cell in cells}.values()
    ours: dict[str, dict[str, Any]] = {}
    for cell in cells:
        for name, value in cell.options.items():
            ours.setdefault(name, {})[option_text(value)] = value
    found: dict[str, tuple[CellInfo, dict[str, PublishedRow]]] = {}
    for row in rows:
        if (scenario := _scenario(run, row, scenarios)) is None:
            continue
        options = {  # a value that we have too is spelled as ours, so that both get one row or column
            name: next((value for value in ours.get(name, {}).values() if is_same(text, value)), text)
            for name, text in row.options.items()
            if name not in _CLEAN
        }
        info = CellInfo(
            key=None, dataset=row.dataset, model=row.model, kind=QUOTED, options=options, scenario=scenario
        )
        found.setdefault(info.model_dump_json(), (info, {}))[1][row.measure] = row
    # In a run that has them after its own cells, quotes are named as ours are.
    infos = [*run.manifest.cells, *(info for info, _ in found.values())]
    longer = Run(run.path, run.manifest.model_copy(update={"cells": infos}), run.records)
    return list(map(Quote, longer.cells[len(cells) :], (rows for _, rows in found.values())))


def quoted_criteria(run: Run, asked: Mapping[str, Any]) -> list[Criterion]:
    """Those in which something is reported, and that agree with the metric, stat and units asked for."""
    measures = {measure for quote in quotes(run) for measure in quote.rows}
    return [
        criterion
        for criterion in every_criterion(run)
        if criterion.measure in measures
        and all(
            asked.get(key) in (None, value) or (key == "units" and not criterion.has_two_units)
            for key, value in criterion.layout_keys().items()
        )
    ]


def criterion_for_quotes(run: Run, asked: Mapping[str, Any], insist: bool = False) -> Criterion:
    """The run's usual criterion, but in the units of its reported rows if that lets them stand beside ours.

    With `insist`, their metric and statistic are taken too. What is `asked` always holds.
    """
    usual = criterion_of(run, **asked)
    fitting = quoted_criteria(
        run, asked if insist else {"metric": usual.metric.name, "stat": usual.stat, **asked}
    )
    if not fitting or any(criterion.measure == usual.measure for criterion in fitting):
        return usual
    nearest = min(fitting, key=lambda one: (one.metric != usual.metric, one.stat != usual.stat))
    return criterion_of(run, **{**asked, **nearest.layout_keys()})


def no_quotes_reason(run: Run) -> str:
    if measures := dict.fromkeys(measure for quote in quotes(run) for measure in quote.rows):
        return f"The reported rows are not shown: they give {listed(measures)}."
    return f"{run.path} has no reported rows: those of `published:` in its config, for models that it lacks."


def quote_notes(shown: Iterable[PublishedRow]) -> list[str]:
    """A note that all of a model's rows share is its source, and is repeated here."""
    notes_by_model: dict[str, set[str]] = {}
    for row in shown:
        notes_by_model.setdefault(row.model, set()).add(row.note)
    sources: dict[str, list[str]] = {}
    for model, (note, *others) in notes_by_model.items():
        if note and not others:
            sources.setdefault(note.rstrip("."), []).append(model)
    lines = [f"{listed(models, _MOST_NAMED)}: {note}." for note, models in sources.items()]
    return [" ".join([_NOTE, *lines[:_MOST_SOURCES]])] if notes_by_model else []


def quotes_frame(runs: Mapping[str, Run]) -> pd.DataFrame:
    """With the columns of `summary_frame`."""
    found = [(name, quote) for name, run in runs.items() for quote in quotes(run)]
    labels = [(name, quote.cell.dataset, quote.cell.model) for name, quote in found]
    parts = [
        pd.DataFrame(labels, columns=["run", "dataset", "model"]),
        options_frame([option_values(quote.cell.settings()) for name, quote in found]),
        pd.DataFrame([{measure: quote.value(measure) for measure in quote.rows} for _, quote in found]),
    ]
    return pd.concat(parts, axis="columns")
