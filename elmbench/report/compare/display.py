"""A comparison as tables."""

import math

import pandas as pd

from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.entrants import GRID_NOTE
from elmbench.report.compare.findings import conclusion, p_text, power_notes, rank_notes, wilcoxon_method
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import LEVEL
from elmbench.report.tables.marks import marked
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number
from elmbench.results.manifest import MetricInfo


def conclusion_table(standings: Standings) -> Table:
    """The conclusion is its title, and its rows are the tests over data sets."""
    table = Table(f"{standings.title}: {conclusion(standings)}", [], [], notes=power_notes(standings))
    tests = standings.tests
    if not tests["p_holm"].count():
        return table
    table.header = ["Model", "Mean rank", "W/T/L", "p", "p (Holm)", "Model is"]
    rows = tests.loc[[entrant.shown for entrant in standings.by_rank]].itertuples()
    for entrant, row in zip(standings.by_rank, rows, strict=True):
        texts = [f"{row.wins}/{row.ties}/{row.losses}", p_text(row.p_wilcoxon), p_text(row.p_holm), ""]
        if entrant is standings.baseline:
            texts = ["baseline", "", "", ""]
        elif row.p_holm < LEVEL:
            texts[-1] = "better" if standings.side(entrant) > 0 else "worse"
        table.rows.append(list(map(Entry, [entrant.shown, number(row.mean_rank, 2), *texts])))
    table.notes = [wilcoxon_method(standings), *table.notes, *notes_for_marks(tests.index)]
    return table


def rank_tables(comparison: Comparison) -> list[Table]:
    """One for each scenario, with the cautions under the last."""
    tables = [_ranks(one, one.friedman) for one in comparison.standings if one.friedman]
    if not tables:
        tables = [Table(f"{comparison.run.manifest.name}: ranks", [], [])]
        if not comparison.pairs.empty:
            tables[0].notes.append("No ranks: fewer than two models have results on every data set.")
    tables[-1].notes += comparison.cautions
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
    names = {False: "the Nadeau–Bengio corrected t-test", True: "the Diebold–Mariano test"}
    tests = dict.fromkeys(names[info.split.consecutive] for info in comparison.run.manifest.datasets)
    return (
        "Difference: the mean of model minus against on the same splits. Low to high: its 95% interval, for "
        f"that pair alone. p: {' or '.join(tests)}. Holm's correction is over all "
        f"{comparison.pairs['p'].count()} tests shown, and a model is called better or worse where the "
        f"corrected p is under {LEVEL}. W/T/L: its wins, ties and losses over the repetitions."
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
