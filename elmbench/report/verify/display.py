"""A verification as tables: a summary by data set, the claims, then every value."""

from collections.abc import Sequence
from dataclasses import astuple

import pandas as pd

from elmbench.report.samples import marked
from elmbench.report.tables.table import TEST_NOTE, Entry, Table, number
from elmbench.report.verify.papers import Paper
from elmbench.report.verify.verdicts import AGREES, CLOSE, DIFFERS, MISPRINT, NEAR, NOT_RUN, VERDICTS
from elmbench.report.verify.verification import Verification

_MEASURES = {
    "train_rmse_mean": "train RMSE",
    "test_rmse_mean": "test RMSE",
    "active_neurons_median": "neurons",
}
_CLAIMS_ONLY = "This run is not the paper's experiment, so it gets no verdicts beside the one that is."


def headline(verdicts: pd.DataFrame, paper: Paper) -> str:
    counts = verdicts["verdict"].value_counts()
    words = {AGREES: "agree", NEAR: "close", DIFFERS: "differ", MISPRINT: "misprinted", NOT_RUN: "not run"}
    parts = [
        f"{counts.get(key, 0)} {word}"
        for key, word in words.items()
        if key in counts or key in (AGREES, DIFFERS)
    ]
    return f"Of the {len(verdicts)} values in {paper.table}: {', '.join(parts)}."


def _summary_row(name: str, verdicts: pd.DataFrame) -> list[Entry]:
    counts = verdicts["verdict"].value_counts()
    sizes = verdicts["deviation"][verdicts["verdict"] != MISPRINT].dropna().abs()
    near = [str((sizes <= CLOSE).sum()), f"{sizes.median():.1%}"] if len(sizes) else ["–", "–"]
    return list(map(Entry, [name, *(str(counts.get(verdict, 0)) for verdict in VERDICTS), *near]))


def summary_table(one: Verification, verdicts: pd.DataFrame) -> Table:
    paper = one.match.paper
    rows = [_summary_row(name, part) for name, part in verdicts.groupby("dataset", sort=False)]
    header = ["Data set", *map(str.capitalize, VERDICTS), f"Within {CLOSE:.0%}", "Median deviation"]
    key = (
        f"Agrees: the published value is within {paper.interval_name}. Close: outside it, but within "
        f"{CLOSE:.0%}. Deviation: ours / published − 1, here without its sign."
    )
    title = f"{one.title}. {headline(verdicts, paper)}"
    notes = [*one.cautions, key, *paper.remarks]
    return Table(title, header, [*rows, _summary_row("All", verdicts)], breaks={len(rows)}, notes=notes)


def claims_table(one: Verification) -> Table:
    rows = [list(map(Entry, astuple(claim))) for claim in one.claims]
    header = ["Claim", f"The paper's {one.match.paper.table}", "Our records", "Verdict"]
    notes = [_CLAIMS_ONLY, *one.cautions] if one.verdicts is None else []
    cells = one.match.run.manifest.cells
    if seen := dict.fromkeys(place.model for place, p in one.match.cells.items() if cells[p].looks_at_test):
        notes.append(f"Chosen on the test set as in the paper, and so optimistic: {', '.join(seen)}.")
    return Table(f"{one.title}: the claims", header, rows, 4, breaks=set(range(len(rows))), notes=notes)


def _values_table(one: Verification, dataset: str, verdicts: pd.DataFrame) -> Table:
    paper, cells = one.match.paper, one.match.run.manifest.cells
    seen = {place.model for place, position in one.match.cells.items() if cells[position].looks_at_test}
    by_size, rows = verdicts["members"].notna().any(), []
    for row in verdicts.itertuples():
        digits = 1 if row.measure.startswith("active_neurons") else paper.digits
        texts = [
            marked(row.model, row.model in seen),
            *(map(str, (row.neurons, row.members)) if by_size else [_MEASURES[row.measure]]),
            *(number(figure, digits) for figure in (row.published, row.ours, row.low, row.high)),
            f"{row.deviation:+.1%}",
            row.verdict,
        ]
        rows.append(list(map(Entry, texts)))
    header = ["Model", *(["Neurons", "Members"] if by_size else ["Measure"])]
    header += ["Published", "Ours", "Low", "High", "Deviation", "Verdict"]
    notes = [f"Low to high: {paper.interval_name}."]
    if seen & set(verdicts["model"]):
        notes.append(TEST_NOTE)
    return Table(
        f"{dataset} in {paper.table}, run {one.run_name}", header, rows, 1 if by_size else 2, notes=notes
    )


def values_tables(one: Verification, verdicts: pd.DataFrame) -> list[Table]:
    """One for each data set, without the values that were not run."""
    by_dataset = verdicts[verdicts["verdict"] != NOT_RUN].groupby("dataset", sort=False)
    return [_values_table(one, dataset, part) for dataset, part in by_dataset]


def verification_tables(verifications: Sequence[Verification]) -> list[Table]:
    judged = [(one, one.verdicts) for one in verifications if one.verdicts is not None]
    values = (table for pair in judged for table in values_tables(*pair))
    return [*(summary_table(*pair) for pair in judged), *map(claims_table, verifications), *values]
