"""A comparison as tables."""

import math
from collections.abc import Iterator

import pandas as pd

from elmbench.data.wording import listed
from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.ranks import ENOUGH_DATASETS, Ranking
from elmbench.report.compare.statistics import LEVEL
from elmbench.report.samples import marked
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number
from elmbench.results.manifest import MetricInfo


def _p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)


def rank_notes(ranking: Ranking) -> Iterator[str]:
    datasets, models = ranking.ranks.shape
    if datasets == 1:
        yield "One data set is too few for Friedman's test."
    else:
        test = "Friedman's test (for two models, the sign test)" if models == 2 else "Friedman's test"
        finding = "the models differ" if ranking.p < LEVEL else "no difference is shown"
        p = "p < 0.001" if ranking.p < 0.001 else f"p = {ranking.p:.3f}"
        critical = f"Nemenyi's critical difference is {ranking.critical:.2f}"
        yield f"{test}: {p}, so {finding} at the {LEVEL:.0%} level. {critical}."
        if datasets < ENOUGH_DATASETS:
            yield f"{datasets} data sets are too few for these tests, which need {ENOUGH_DATASETS} or more."
        elif ranking.critical >= models - 1:
            yield f"{datasets} data sets are too few to tell any two of {models} models apart by rank."
    if ranking.left_out:
        yield f"Not ranked, for want of a result on every data set: {listed(ranking.left_out)}."


def rank_tables(comparison: Comparison) -> list[Table]:
    """One for each scenario, with the cautions under the last."""
    tables = [_ranks(comparison, scenario, ranking) for scenario, ranking in comparison.rankings.items()]
    if not tables:
        why = (
            []
            if comparison.pairs.empty
            else ["No ranks: fewer than two models have results on every data set."]
        )
        tables = [Table(f"{comparison.run.manifest.name}: ranks", [], [], notes=why)]
    tables[-1].notes += comparison.cautions
    return tables


def _ranks(comparison: Comparison, scenario: str, ranking: Ranking) -> Table:
    name = ", ".join(filter(None, [comparison.run.manifest.name, scenario]))
    rows = [
        [Entry(model), Entry(f"{ranks.mean():.2f}"), *(Entry(f"{rank:g}") for rank in ranks)]
        for model, ranks in ranking.ranks.items()
    ]
    title = f"{name}: ranks by median {comparison.measured.label} (1 is best)"
    notes = [*rank_notes(ranking), *notes_for_marks(ranking.ranks.columns)]
    return Table(title, ["Model", "Mean rank", *ranking.ranks.index], rows, notes=notes)


def _difference_text(value: float, digits: int) -> str:
    """Beside its interval, a difference that rounds to zero reads better as zero than with an exponent."""
    return number(round(value, digits) + 0.0, digits)


def _digits(differences: pd.Series) -> int:
    """Enough to show two digits of most differences."""
    typical = differences[differences != 0].abs().quantile(0.25)
    return min(5, max(3, 1 - math.floor(math.log10(typical)))) if typical > 0 else 3


def _pair_table(dataset: str, pairs: pd.DataFrame, metric: MetricInfo) -> Table:
    digits, rows = _digits(pairs["difference"]), []
    for pair in pairs.itertuples():
        finding = "better" if metric.sign * pair.difference < 0 else "worse"
        texts = [
            marked(pair.model, pair.model_looks_at_test),
            marked(pair.against, pair.against_looks_at_test),
            *(_difference_text(value, digits) for value in (pair.difference, pair.low, pair.high)),
            *map(_p_text, (pair.p, pair.p_holm)),
            f"{pair.wins}/{pair.ties}/{pair.losses}",
            finding if pair.p_holm < LEVEL else "",
        ]
        rows.append(list(map(Entry, texts)))
    header = ["Model", "Against", "Difference", "Low", "High", "p", "p (Holm)", "W/T/L", "Model is"]
    notes = notes_for_marks(entry.text for row in rows for entry in row[:2])
    return Table(f"{dataset}: paired differences in {metric.label}", header, rows, 2, notes=notes)


def pair_method(comparison: Comparison) -> str:
    return (
        "Difference: the mean of model minus against on the same splits. Low to high: its 95% interval, for "
        "that pair alone. p: the Nadeau–Bengio corrected t-test. Holm's correction is over all "
        f"{comparison.pairs['p'].count()} tests shown, and a model is called better or worse where the "
        f"corrected p is under {LEVEL}. W/T/L: its wins, ties and losses over the repetitions."
    )


def pair_tables(comparison: Comparison) -> list[Table]:
    by_dataset = comparison.pairs.groupby(level=0, sort=False)
    return [_pair_table(dataset, pairs, comparison.measured) for dataset, pairs in by_dataset]


def comparison_tables(comparison: Comparison) -> list[Table]:
    pairs = pair_tables(comparison)
    if pairs:
        pairs[-1].notes.append(pair_method(comparison))
    return [*rank_tables(comparison), *pairs]
