"""A verification as tables: its conclusion, or a summary by data set, the claims and every value."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace

import pandas as pd

from elmbench.data.wording import counted
from elmbench.report.tables.marks import marked
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number
from elmbench.report.verify.papers import Paper
from elmbench.report.verify.verdicts import AGREES, CLOSE, DIFFERS, MISPRINT, NEAR, NOT_RUN, VERDICTS
from elmbench.report.verify.verification import Verification
from elmbench.results.published.printed import decimals
from elmbench.results.published.table_file import option_names

_CLAIMS_ONLY = "This run is not the paper's experiment, so it gets no verdicts beside the one that is."
_COUNTS = [*map(str.capitalize, VERDICTS), "Median deviation"]


def headline(verdicts: pd.DataFrame, source: str) -> str:
    counts = verdicts["verdict"].value_counts()
    words = {AGREES: "agree", NEAR: "close", DIFFERS: "differ", MISPRINT: "misprinted", NOT_RUN: "not run"}
    parts = [
        f"{counts.get(key, 0)} {word}"
        for key, word in words.items()
        if key in counts or key in (AGREES, DIFFERS)
    ]
    return f"Of the {counted(len(verdicts), 'value')} in {source}: {', '.join(parts)}."


def _summary_row(name: str, verdicts: pd.DataFrame) -> list[Entry]:
    counts = verdicts["verdict"].value_counts()
    sizes = verdicts["deviation"][verdicts["verdict"] != MISPRINT].dropna().abs()
    usual = f"{sizes.median():.1%}" if len(sizes) else "–"
    return list(map(Entry, [name, *(str(counts.get(verdict, 0)) for verdict in VERDICTS), usual]))


def _key(interval: str) -> str:
    return (
        f"Agrees: the published value is ours at its printed digits, or is within {interval}. "
        f"Close: not so, but within {CLOSE:.0%}, or for a share within one point. "
        "Deviation: ours / published − 1, here without its sign."
    )


def summary_table(one: Verification, verdicts: pd.DataFrame) -> Table:
    paper = one.match.paper
    rows = [_summary_row(name, part) for name, part in verdicts.groupby("dataset", sort=False)]
    title = f"{one.title}. {headline(verdicts, paper.table)}"
    rows.append(_summary_row("All", verdicts))
    notes = [_key(paper.interval_name), *paper.remarks]
    return Table(
        title, ["Data set", *_COUNTS], rows, breaks={len(rows) - 1}, notes=notes, cautions=one.cautions
    )


def claims_table(one: Verification) -> Table:
    rows = [list(map(Entry, astuple(claim))) for claim in one.claims]
    header = ["Claim", f"The paper's {one.match.paper.table}", "Our records", "Verdict"]
    notes = [_CLAIMS_ONLY, *one.cautions] if one.verdicts is None else []
    if seen := dict.fromkeys(place.model for place, cell in one.match.places.items() if cell.looks_at_test):
        notes.append(f"Chosen on the test set as in the paper, and so optimistic: {', '.join(seen)}.")
    return Table(f"{one.title}: the claims", header, rows, 4, breaks=set(range(len(rows))), notes=notes)


def _telling_options(paper: Paper) -> list[str]:
    """Those that tell apart the rows of one model on one data set."""
    texts: dict[tuple[str, str, str], set[str | None]] = {}
    for name in option_names(paper.rows):
        for row in paper.rows:
            texts.setdefault((name, row.dataset, row.model), set()).add(row.options.get(name))
    return list(dict.fromkeys(name for (name, _, _), found in texts.items() if len(found) > 1))


def _values_table(one: Verification, dataset: str, verdicts: pd.DataFrame, options: list[str]) -> Table:
    paper, rows = one.match.paper, []
    measures = list(verdicts["measure"].unique())
    for row in verdicts.itertuples():
        value = paper.values[row.Index]
        cell = one.match.cells.get(value)
        digits = max(0, min(paper.digits, decimals(value.row.printed) + 1))
        texts = [
            marked(row.model, cell is not None and cell.looks_at_test),
            *(value.row.options.get(name, "") for name in options),
            *([row.measure] if len(measures) > 1 else []),
            value.row.printed,
            *(number(figure, digits) for figure in (row.ours, row.low, row.high)),
            "–" if math.isnan(row.deviation) else f"{row.deviation:+.1%}",
            row.verdict,
        ]
        rows.append(list(map(Entry, texts)))
    labels = ["Model", *(name[0].upper() + name[1:] for name in options)]
    labels += ["Measure"] if len(measures) > 1 else []
    header = [*labels, "Published", "Ours", "Low", "High", "Deviation", "Verdict"]
    notes = [f"Low to high: {paper.interval_name}.", *notes_for_marks(row[0].text for row in rows)]
    title = f"{dataset} in {paper.table}, run {one.run_name}"
    return Table(
        title if len(measures) > 1 else f"{title}: {measures[0]}", header, rows, len(labels), notes=notes
    )


def values_tables(one: Verification, verdicts: pd.DataFrame) -> list[Table]:
    """One for each data set. A shipped table's go without the values that were not run."""
    paper = one.match.paper
    shown = verdicts[verdicts["verdict"] != NOT_RUN] if paper.config else verdicts
    options = _telling_options(paper)
    return [_values_table(one, name, part, options) for name, part in shown.groupby("dataset", sort=False)]


def verification_tables(verifications: Sequence[Verification]) -> list[Table]:
    judged = [(one, one.verdicts) for one in verifications if one.verdicts is not None]
    claims = (claims_table(one) for one in verifications if one.claims)
    values = (table for pair in judged for table in values_tables(*pair))
    return [*(summary_table(*pair) for pair in judged), *claims, *values]


def _claim_lines(one: Verification) -> list[str]:
    lines = [f"- {claim.verdict}: {claim.statement}" for claim in one.claims if claim.verdict != NOT_RUN]
    return [f"The claims of {one.title}:", *lines] if lines else []


def conclusion_table(verifications: Sequence[Verification]) -> Table:
    """One table: by data set for a single paper, and otherwise by run."""
    judged = [(one, one.verdicts) for one in verifications if one.verdicts is not None]
    if len(judged) == 1:
        table = summary_table(*judged[0])
    else:
        title = headline(pd.concat(verdicts for _, verdicts in judged), f"{len(judged)} published tables")
        rows = [_summary_row(one.run_name, verdicts) for one, verdicts in judged]
        cautions = [f"{one.run_name}: {caution}" for one, _ in judged for caution in one.cautions]
        notes = [_key("the interval that chance allows")]
        table = Table(title, ["Run", *_COUNTS], rows, notes=notes, cautions=cautions)
    claims = [line for one in verifications for line in _claim_lines(one)]
    hint = "--all gives each value, and the evidence for each claim." if claims else "--all gives each value."
    return replace(table, notes=[*table.notes, *claims], cautions=[*table.cautions, hint])
