"""A comparison as tables."""

import math

import pandas as pd

from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.findings import VERDICT_WORDS, p_text, pair_test_name, percent
from elmbench.report.compare.ranking_tables import (
    MOST_ENTRANTS,
    all_pairs_tables,
    over_datasets_table,
    rank_table,
    titled_by_conclusion,
)
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.tunings import tuning_tables
from elmbench.report.tables.marks import error_text, marked
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number


def conclusion_table(standings: Standings, most: int | None = None) -> Table:
    """Set the `most` best entrants against the baseline, with the conclusion as the title."""
    if len(standings.cells) > 1:
        return over_datasets_table(standings, most)
    criterion, rows = standings.criterion, []
    for entrant in standings.by_rank[:most]:
        (cell,) = entrant.cells.values()
        finding = VERDICT_WORDS[standings.outcomes[cell]] if cell in standings.outcomes else ""
        value = error_text(criterion.value(cell), criterion.digits, criterion.column, cell)
        rows.append([entrant.shown, value, "baseline" if entrant is standings.baseline else finding])
    header = ["Model", criterion.label[0].upper() + criterion.label[1:], "Model is"]
    return titled_by_conclusion(standings, header, rows, [])


def _conclusions(comparison: Comparison, most: int | None = None) -> list[Table]:
    contested = (one for one in comparison.standings if len(one.entrants) > 1)
    return [table for one in contested for table in (conclusion_table(one, most), *tuning_tables(one))]


def conclusion_tables(comparison: Comparison) -> list[Table]:
    """What `compare` prints by default: one for each scenario, with the cautions under the last."""
    tables = _conclusions(comparison, MOST_ENTRANTS)
    if not tables:
        return rank_tables(comparison)
    tables[-1].cautions += comparison.conclusion_cautions
    tables[-1].cautions.append("--all gives the ranks, all pairs, and the tests on each data set.")
    return tables


def rank_tables(comparison: Comparison) -> list[Table]:
    """One for each scenario, with the cautions under the last."""
    tables = [rank_table(one, one.friedman) for one in comparison.standings if one.friedman]
    if not tables:
        tables = [Table(f"{comparison.run.manifest.name}: ranks", [], [])]
        if not comparison.pairs.empty:
            tables[0].notes.append("No ranks: fewer than two models have results on every data set.")
    tables[-1].cautions += comparison.cautions
    return tables


def _difference_text(value: float, digits: int) -> str:
    """Beside its interval, a difference that rounds to zero reads better as zero than with an exponent."""
    return number(round(value, digits) + 0.0, digits)


def _digits(differences: pd.Series) -> int:
    """Enough to show two digits of most differences."""
    typical = differences[differences != 0].abs().quantile(0.25)
    return min(5, max(3, 1 - math.floor(math.log10(typical)))) if typical > 0 else 3


def _pair_table(dataset: str, pairs: pd.DataFrame, comparison: Comparison, names: dict[str, str]) -> Table:
    metric = comparison.metric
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
            finding if pair.p_holm < comparison.alpha else "",
        ]
        rows.append(list(map(Entry, texts)))
    header = ["Model", "Against", "Difference", "Low", "High", "p", "p (Holm)", "W/T/L", "Model is"]
    notes = notes_for_marks(entry.text for row in rows for entry in row[:2])
    unit = ", in percentage points" if metric.factor > 1 else ""
    return Table(f"{dataset}: paired differences in {metric.label}{unit}", header, rows, 2, notes=notes)


def pair_method(comparison: Comparison) -> str:
    return (
        "Difference: the mean of model minus against on the same splits. Low to high: its "
        f"{percent(1 - comparison.alpha)} interval, for that pair alone. "
        f"p: {pair_test_name(comparison.run)}. Holm's correction is over the run's pairs "
        "on that data set, shown or not, and a model is called better or worse where the corrected p is "
        f"under {comparison.alpha:g}. W/T/L: its wins, ties and losses over the repetitions."
    )


def pair_tables(comparison: Comparison) -> list[Table]:
    run, by_problem = comparison.run, comparison.pairs.groupby(level=0, sort=False)
    names = {cell.name(): cell.shown_name() for cell in run.cells}
    problems = {cell.problem: cell.shown_problem() for cell in run.cells}
    return [_pair_table(problems[name], pairs, comparison, names) for name, pairs in by_problem]


def comparison_tables(comparison: Comparison) -> list[Table]:
    pairs = pair_tables(comparison)
    if pairs:
        pairs[-1].notes.append(pair_method(comparison))
    over_datasets = (table for one in comparison.standings for table in all_pairs_tables(one))
    return [*_conclusions(comparison), *over_datasets, *rank_tables(comparison), *pairs]
