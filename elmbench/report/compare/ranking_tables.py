"""The statistics over data sets as tables, for a run and for a typed table alike."""

from collections.abc import Iterable, Sequence

from elmbench.report.compare.entrants import GRID_NOTE, MOST_CELLS, Entrant
from elmbench.report.compare.findings import (
    VERDICT_WORDS,
    conclusion,
    p_text,
    percent,
    power_notes,
    rank_notes,
    reversal_notes,
    sign_method,
    wilcoxon_method,
)
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.ranking import Ranking
from elmbench.report.tables.table import Entry, Table, notes_for_marks, number

MOST_ENTRANTS = 30
MARKS = {1: "+", -1: "−", 0: "≈"}


def _entries(rows: Iterable[Iterable[str]]) -> list[list[Entry]]:
    return [list(map(Entry, row)) for row in rows]


def entrant_notes(entrants: Sequence[Entrant]) -> list[str]:
    grids = [GRID_NOTE] if any(entrant.is_grid for entrant in entrants) else []
    return grids + notes_for_marks(entrant.shown for entrant in entrants)


def titled_by_conclusion(
    ranking: Ranking, header: list[str], rows: list[list[str]], notes: list[str]
) -> Table:
    """Make a table of `rows`, which are those of the best entrants in order."""
    notes = notes + entrant_notes(ranking.by_rank[: len(rows)])
    if len(rows) < len(ranking.entrants):
        notes.append(f"The best {len(rows)} of {len(ranking.entrants):,} are shown.")
    title = f"{ranking.title}: {conclusion(ranking)}"
    return Table(title, header, _entries(rows), notes=notes, cautions=power_notes(ranking))


def over_datasets_table(ranking: Ranking, most: int | None = None) -> Table:
    """Set each of the `most` best entrants against the baseline."""
    rows = []
    for entrant in ranking.by_rank[:most]:
        row = next(ranking.tests.loc[[entrant.shown]].itertuples())
        texts = [f"{row.wins}/{row.ties}/{row.losses}", p_text(row.p_wilcoxon), p_text(row.p_holm), ""]
        if entrant is ranking.baseline or not ranking.baseline:
            texts = ["baseline" if ranking.baseline else "–", "", "", ""]
        elif row.p_holm < ranking.alpha:
            texts[-1] = VERDICT_WORDS[ranking.side(entrant)]
        rows.append([entrant.shown, ranking.mean_text(row.mean), number(row.mean_rank, 2), *texts])
    columns = 4 if not ranking.wilcoxon_applies else 7 if any(row[-1] for row in rows) else 6
    header = ["Model", "Mean", "Mean rank", "W/T/L", "p", "p (Holm)", "Model is"]
    notes = [wilcoxon_method(ranking)] if ranking.baseline else []
    notes += rank_notes(ranking.friedman) if ranking.friedman else ()
    return titled_by_conclusion(ranking, header[:columns], [row[:columns] for row in rows], notes)


def rank_table(ranking: Ranking, friedman: FriedmanTest) -> Table:
    ranks = friedman.ranks
    rows = [
        [model, f"{own.mean():.2f}", *(f"{rank:g}" for rank in own)]
        for model, own in zip(ranks.columns, ranks.to_numpy().T, strict=True)
    ]
    notes = [*rank_notes(friedman), *entrant_notes([e for e in ranking.entrants if e.shown in ranks])]
    title = f"{ranking.title}: ranks by {ranking.label} (1 is best)"
    return Table(title, ["Model", "Mean rank", *ranks.index], _entries(rows), notes=notes, folds=True)


def all_pairs_tables(ranking: Ranking) -> list[Table]:
    """Return the table of every pair over the data sets, or none where there is one data set."""
    if not (friedman := ranking.friedman) or len(friedman.ranks) < 2:
        return []
    pairs = ranking.all_pairs
    counts = [f"{pair.wins}/{pair.ties}/{pair.losses}" for pair in pairs.itertuples()]
    columns = {"Model": list(pairs["model"]), "Against": list(pairs["against"]), "W/T/L": counts}
    notes = ["W/T/L: the data sets on which the model wins, ties and loses."]
    if ranking.wilcoxon_applies:
        columns["p (sign)"] = list(map(p_text, pairs["p_sign"]))
        notes.append(sign_method(ranking))
    columns["Lead in rank"] = [f"{lead:.2f}" for lead in pairs["rank_difference"]]
    if friedman.applies:
        columns["Nemenyi"] = [VERDICT_WORDS[int(better)] for better in pairs["nemenyi_better"]]
        notes.append(
            f"Nemenyi: at {percent(ranking.alpha)} a model is better where Friedman's test finds a "
            f"difference and its mean rank leads by more than {friedman.critical:.2f}."
        )
    if (ranked := len(friedman.mean_ranks)) > MOST_CELLS:
        notes.append(f"The best {MOST_CELLS} of {ranked:,} are shown.")
    notes += notes_for_marks(friedman.mean_ranks.index[:MOST_CELLS])
    rows = _entries(zip(*columns.values(), strict=True))
    return [Table(f"{ranking.title}: all pairs over the data sets", list(columns), rows, 2, notes=notes)]


def summary_foot(ranking: Ranking, entrants: Sequence[Entrant]) -> dict[str, list[Entry]]:
    """Return the lines below the data sets of a summary, by heading, with an entry for each entrant."""
    tests, friedman = ranking.tests.loc[[one.shown for one in entrants]], ranking.friedman
    lines: dict[str, list[Entry]] = {}
    if friedman:
        ranks = tests["mean_rank"]
        lines["Mean rank"] = [Entry(number(rank, 2), rank == ranks.min()) for rank in ranks]
    if not ranking.baseline or len(ranking.losses) < 2:
        return lines
    baseline = ranking.baseline.shown
    counts = {row.Index: f"{row.wins}/{row.ties}/{row.losses}" for row in tests.itertuples()}
    lines["W/T/L"] = list(map(Entry, (counts | {baseline: "baseline"}).values()))
    for heading, column in (("p", "p_wilcoxon"), ("p (Holm)", "p_holm"), ("p (sign)", "p_sign")):
        if tests[column].count() and ranking.wilcoxon_applies:
            lines[heading] = [
                Entry("" if name == baseline else p_text(p)) for name, p in tests[column].items()
            ]
    if friedman and _has_nemenyi_line(ranking):
        ranked = friedman.mean_ranks.index.drop(baseline)
        lines["Nemenyi"] = [
            Entry(MARKS[friedman.verdict(n, baseline)] if n in ranked else "") for n in tests.index
        ]
    return lines


def _has_nemenyi_line(ranking: Ranking) -> bool:
    friedman, baseline = ranking.friedman, ranking.baseline
    return bool(friedman and friedman.applies and baseline and baseline.shown in friedman.ranks)


def summary_foot_notes(ranking: Ranking) -> list[str]:
    notes = []
    if ranking.baseline and len(ranking.losses) > 1:
        notes += [wilcoxon_method(ranking), *reversal_notes(ranking)]
        notes += [sign_method(ranking)] if ranking.wilcoxon_applies else []
    notes += rank_notes(ranking.friedman) if ranking.friedman else ()
    if _has_nemenyi_line(ranking):
        notes.append(
            f"Nemenyi: {MARKS[1]} better and {MARKS[-1]} worse in rank than the baseline by more than that, "
            f"{MARKS[0]} no difference shown."
        )
    return notes + ranking.dataset_notes
