"""How much of a score that was tuned on the test rows is left when the model is tuned on training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from elmbench.report.compare.standings import Standings
from elmbench.report.criterion import Criterion
from elmbench.report.tables.marks import marked
from elmbench.report.tables.table import TEST_MARK, Entry, Table, number
from elmbench.results.cell import Cell

ON_TEST, ON_TRAINING = marked("Tuned on test rows", True), "Tuned on training rows"


@dataclass(frozen=True)
class Tunings:
    """The models that a run has under both tunings. Frames have a row for each, and a column for each tuning.

    Attributes:
        scores: Means over the data sets, as tables print them. The best under test tuning comes first.
        leads: How far each is ahead of the best other model under that tuning, or NaN if there is no other.
        subject: The model that the finding is about.
        extent: The data sets, in words.
    """

    criterion: Criterion
    scores: pd.DataFrame
    leads: pd.DataFrame
    subject: str
    extent: str

    @property
    def has_leads(self) -> bool:
        return bool(self.leads.notna().all(axis=None))

    def signed(self, value: float) -> str:
        return f"{round(value, self.criterion.digits) + 0.0:+.{self.criterion.digits}f}".replace("-", "−")

    @property
    def finding(self) -> str:
        before, after = (number(score, self.criterion.digits) for score in self.scores.loc[self.subject])
        text = (
            f"Tuned on training rows in place of test rows, the {self.criterion.label} of {self.subject} "
            f"{self.extent} goes from {before} {TEST_MARK} to {after}"
        )
        if not self.has_leads:
            return f"{text}."
        before, after = map(self.signed, self.leads.loc[self.subject])
        return f"{text}, and its lead over the best other model from {before} {TEST_MARK} to {after}."


def _tuning_keys(cell: Cell) -> list[str]:
    return [key for key in cell.options if key.startswith("select")]


def _untuned(cell: Cell) -> tuple[str, dict[str, Any]]:
    return cell.kind, {key: value for key, value in cell.options.items() if key not in _tuning_keys(cell)}


def _twins(cell: Cell, honest: Sequence[Cell]) -> list[Cell]:
    """Return the cells that are this one's model tuned on training rows, those of its own label first."""
    same_model = (one for one in honest if "select" in one.options and _untuned(one) == _untuned(cell))
    grid = cell.options.get("select_from")
    twins = [one for one in same_model if one.model == cell.model or one.options.get("select_from") == grid]
    return sorted(twins, key=lambda one: one.model != cell.model)


def _contestants(cells: Sequence[Cell]) -> dict[str, tuple[Cell, Cell]]:
    """Give each model of one data set its cell under each tuning. A model with no twin stands in both."""
    honest = [cell for cell in cells if not cell.looks_at_test]
    twins = {cell: _twins(cell, honest) for cell in cells if cell.options.get("select") == "test"}
    taken = {twin for found in twins.values() for twin in found}
    alone = {cell.shown_name(): (cell, cell) for cell in honest if cell not in taken}
    paired = ((cell, found[0]) for cell, found in twins.items() if found)
    return alone | {
        (twin if twin.model != cell.model else cell).shown_name(_tuning_keys(cell) + _tuning_keys(twin)): (
            cell,
            twin,
        )
        for cell, twin in paired
    }


def _lead(losses: pd.Series, model: str) -> float:
    return losses.drop(model).min() - losses[model] if len(losses) > 1 else math.nan


def find_tunings(standings: Standings) -> Tunings | None:
    """Return None unless some data set has a model under both tunings."""
    by_dataset = {dataset: _contestants(cells) for dataset, cells in standings.cells.items()}
    paired = {
        name: pair for found in by_dataset.values() for name, pair in found.items() if pair[0] is not pair[1]
    }
    datasets = [dataset for dataset, found in by_dataset.items() if paired.keys() <= found.keys()]
    if not paired or not datasets:
        return None
    criterion, rows = standings.criterion, [by_dataset[dataset] for dataset in datasets]
    if len(datasets) > 1 and criterion.has_two_units and criterion.units != "scaled":
        criterion = replace(
            criterion, units="scaled", digits=criterion.metric.digits
        )  # to average in one unit
    losses = pd.DataFrame(
        {
            tuning: pd.DataFrame(
                {name: criterion.loss(pair[side]) for name, pair in row.items()} for row in rows
            )
            .mean(skipna=False)
            .dropna()
            for side, tuning in enumerate((ON_TEST, ON_TRAINING))
        }
    )
    losses *= criterion.metric.factor
    models = list(losses.loc[list(paired), ON_TEST].sort_values(kind="stable").index)
    leads = pd.DataFrame(
        [[_lead(losses[tuning], name) for tuning in losses] for name in models], models, losses.columns
    )
    named = (
        name
        for name in models
        for cell in paired[name]
        if standings.named_baseline in (cell.model, cell.name())
    )
    extent = (
        f"averaged over {len(datasets)} data sets"
        if len(datasets) > 1
        else f"on {standings.run.shown(datasets[0])}"
    )
    if criterion.units != standings.criterion.units:
        extent += ", in scaled units,"
    return Tunings(
        criterion, criterion.metric.sign * losses.loc[models], leads, next(named, models[0]), extent
    )


def tuning_tables(standings: Standings) -> list[Table]:
    """Return a table of both tunings with the finding as its title, or none if the run lacks them."""
    if not (tunings := find_tunings(standings)):
        return []
    header, rows = ["Model", ON_TEST, ON_TRAINING, "Change"], []
    for model, (before, after) in tunings.scores.iterrows():
        scores = (number(score, tunings.criterion.digits) for score in (before, after))
        leads = map(tunings.signed, tunings.leads.loc[model]) if tunings.has_leads else ()
        rows.append(list(map(Entry, [model, *scores, tunings.signed(after - before), *leads])))
    notes = []
    if tunings.has_leads:
        header += [marked("Lead", True), "Lead left"]
        notes.append("Lead: how far the model is ahead of the best other one, with all tuned in that way.")
    return [Table(tunings.finding, header, rows, notes=notes)]
