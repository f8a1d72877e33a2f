"""A comparison as tables."""

import math

import pandas as pd

from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.entrants import GRID_NOTE, Entrant
from elmbench.report.compare.findings import (
    conclusion,
    p_text,
    pair_test_name,
    power_notes,
    rank_notes,
    wilcoxon_method,
)
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import LEVEL
from elmbench.report.tables.marks import error_text, marked
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number
from elmbench.results.manifest import MetricInfo

_MOST_ENTRANTS = 30
_FINDINGS = {1: "better", -1: "worse", 0: "not shown to differ", None: ""}


def _on_one_dataset(standings: Standings, entrants: list[Entrant]) -> tuple[list[str], list[list[str]]]:
    criterion, rows = standings.criterion, []
    for entrant in entrants:
        (cell,) = entrant.cells.values()
        finding = "baseline" if entrant is standings.baseline else _FINDINGS[standings.outcomes.get(cell)]
        value = error_text(criterion.value(cell), criterion.digits, criterion.column, cell)
        rows.append([entrant.shown, value, finding])
    return ["Model", criterion.label[0].upper() + criterion.label[1:], "Model is"], rows


def _over_datasets(standings: Standings, entrants: list[Entrant]) -> tuple[list[str], list[list[str]]]:
    rows = []
    for entrant in entrants:
        row = next(standings.tests.loc[[entrant.shown]].itertuples())
        texts = [f"{row.wins}/{row.ties}/{row.losses}", p_text(row.p_wilcoxon), p_text(row.p_holm), ""]
        if entrant is standings.baseline or not standings.baseline:
            texts = ["baseline" if standings.baseline else "–", "", "", ""]
        elif row.p_holm < LEVEL:
            texts[-1] = _FINDINGS[standings.side(entrant)]
        rows.append([entrant.shown, number(row.mean_rank, 2), *texts])
    columns = 3 if not standings.wilcoxon_applies else 6 if any(row[-1] for row in rows) else 5
    header = ["Model", "Mean rank", "W/T/L", "p", "p (Holm)", "Model is"]
    return header[:columns], [row[:columns] for row in rows]


def conclusion_table(standings: Standings, most: int | None = None) -> Table:
    """The conclusion is its title. Its rows are the `most` best entrants, each against the baseline."""
    entrants, is_one = standings.by_rank[:most], len(standings.cells) == 1
    header, rows = (_on_one_dataset if is_one else _over_datasets)(standings, entrants)
    notes = [wilcoxon_method(standings)] if standings.baseline and not is_one else []
    notes += [GRID_NOTE] if any(entrant.is_grid for entrant in entrants) else []
    notes += notes_for_marks(entrant.shown for entrant in entrants)
    if len(entrants) < len(standings.entrants):
        notes.append(f"The best {len(entrants)} of {len(standings.entrants):,} are shown.")
    title, body = f"{standings.title}: {conclusion(standings)}", [list(map(Entry, row)) for row in rows]
    return Table(title, header, body, notes=notes, cautions=power_notes(standings))


def conclusion_tables(comparison: Comparison) -> list[Table]:
    """What `compare` prints by default: one for each scenario, with the cautions under the last."""
    tables = [conclusion_table(one, _MOST_ENTRANTS) for one in comparison.standings if len(one.entrants) > 1]
    if not tables:
        return rank_tables(comparison)
    tables[-1].cautions += [
        *comparison.conclusion_cautions,
        "--all gives the ranks and the tests on each data set.",
    ]
    return tables


def rank_tables(comparison: Comparison) -> list[Table]:
    """One for each scenario, with the cautions under the last."""
    tables = [_ranks(one, one.friedman) for one in comparison.standings if one.friedman]
    if not tables:
        tables = [Table(f"{comparison.run.manifest.name}: ranks", [], [])]
        if not comparison.pairs.empty:
            tables[0].notes.append("No ranks: fewer than two models have results on every data set.")
    tables[-1].cautions += comparison.cautions
    return tables


def _ranks(standings: Standings, friedman: FriedmanTest) -> Table:
    ranks = friedman.ranks
    rows = [
        [Entry(model), Entry(f"{own.mean():.2f}"), *(Entry(f"{rank:g}") for rank in own)]
        for model, own in zip(ranks.columns, ranks.to_numpy().T, strict=True)
    ]
    header = ["Model", "Mean rank", *(standings.run.shown(dataset) for dataset in ranks.index)]
    notes = [*rank_notes(friedman), *notes_for_marks(ranks.columns)]
    if any(entrant.is_grid for entrant in standings.entrants):
        notes.append(GRID_NOTE)
    title = f"{standings.title}: ranks by {standings.criterion.label} (1 is best)"
    return Table(title, header, rows, notes=notes, folds=True)


def _difference_text(value: float, digits: int) -> str:
    """Beside its interval, a difference that rounds to zero reads better as zero than with an exponent."""
    return number(round(value, digits) + 0.0, digits)


def _digits(differences: pd.Series) -> int:
    """Enough to show two digits of most differences."""
    typical = differences[differences != 0].abs().quantile(0.25)
    return min(5, max(3, 1 - math.floor(math.log10(typical)))) if typical > 0 else 3


def _pair_table(dataset: str, pairs: pd.DataFrame, metric: MetricInfo, names: dict[str, str]) -> Table:
    digits, rows = _digits(pairs["difference"]) - (2 if metric.factor > 1 else 0), []
    for pair in pairs.itertuples():
        finding = "better" if metric.sign * pair.difference < 0 else "worse"
        texts = [
            marked(names[pair.model], pair.model_looks_at_test),
            marked(names[pair.against], pair.against_looks_at_test),
            *(
                _difference_text(metric.factor * value, digits)
                for value in (pair.difference, pair.low, pair.high)
            ),
            *map(p_text, (pair.p, pair.p_holm)),
            f"{pair.wins}/{pair.ties}/{pair.losses}",
            finding if pair.p_holm < LEVEL else "",
        ]
        rows.append(list(map(Entry, texts)))
    header = ["Model", "Against", "Difference", "Low", "High", "p", "p (Holm)", "W/T/L", "Model is"]
    notes = notes_for_marks(entry.text for row in rows for entry in row[:2])
    unit = ", in percentage points" if metric.factor > 1 else ""
    return Table(f"{dataset}: paired differences in {metric.label}{unit}", header, rows, 2, notes=notes)


def pair_method(comparison: Comparison) -> str:
    return (
        "Difference: the mean of model minus against on the same splits. Low to high: its 95% interval, for "
        f"that pair alone. p: {pair_test_name(comparison.run)}. Holm's correction is over the run's pairs "
        "on that data set, shown or not, and a model is called better or worse where the corrected p is "
        f"under {LEVEL}. W/T/L: its wins, ties and losses over the repetitions."
    )


def pair_tables(comparison: Comparison) -> list[Table]:
    run, by_problem = comparison.run, comparison.pairs.groupby(level=0, sort=False)
    names = {cell.name(): cell.shown_name() for cell in run.cells}
    problems = {cell.problem: cell.shown_problem() for cell in run.cells}
    return [_pair_table(problems[name], pairs, comparison.metric, names) for name, pairs in by_problem]


def comparison_tables(comparison: Comparison) -> list[Table]:
    pairs = pair_tables(comparison)
    if pairs:
        pairs[-1].notes.append(pair_method(comparison))
    conclusions = [conclusion_table(one) for one in comparison.standings if len(one.entrants) > 1]
    return [*conclusions, *rank_tables(comparison), *pairs]
