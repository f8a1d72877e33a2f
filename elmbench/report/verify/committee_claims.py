"""The claims of the Bayesian committee paper."""

import pandas as pd

from elmbench.report.verify.claims import (
    NO_FINDING,
    Claim,
    Figures,
    Finding,
    claim,
    our_figures,
    published_figures,
)
from elmbench.report.verify.matching import Match

BEST, LS, BAYES = MODELS = "best-member", "ls-committee", "bayes-committee"
BLOW_UP = 2.0
ENOUGH_COVERAGE = 0.90
FIGURE_2D = "dataset == 'autoprice' and members == 80"


def count_wins(figures: Figures) -> dict[str, int]:
    """At the table's three decimals, over the settings that have all three models."""
    table = figures.pivot(index=["dataset", "neurons", "members"], columns="model", values="value")
    table = table.reindex(columns=list(MODELS)).dropna().round(3)
    best = table.eq(table.min(axis="columns"), axis="index")
    alone = best.sum(axis="columns") == 1
    return {model: int(best[model][alone].sum()) for model in MODELS} | {"ties": int((~alone).sum())}


def _bayes_wins_most(figures: Figures) -> Finding:
    wins = count_wins(figures)
    if not (total := sum(wins.values())):
        return NO_FINDING
    return Finding(
        f"Bayes {wins[BAYES]}, LS {wins[LS]}, ties {wins['ties']} of {total}", [wins[BAYES] > total / 2]
    )


def _best_member_never_wins(figures: Figures) -> Finding:
    wins = count_wins(figures)
    total = sum(wins.values())
    return Finding(f"It wins {wins[BEST]} of {total}", [wins[BEST] == 0]) if total else NO_FINDING


def _swings(figures: Figures, fixed: str) -> pd.DataFrame:
    """For each committee, its worst error over its best while `fixed` stays and the other size varies."""
    values = figures.groupby(["dataset", fixed, "model"])["value"]
    swings = (values.max() / values.min())[values.size() > 1]
    return swings.unstack("model").reindex(columns=[LS, BAYES]).dropna()


def _steady_over_members(figures: Figures) -> Finding:
    swings = _swings(figures, "neurons")
    if swings.empty:
        return NO_FINDING
    blown = swings[swings[LS] > BLOW_UP]
    if blown.empty:
        return Finding("LS never blows up here")
    datasets = ", ".join(blown.index.unique("dataset"))
    text = f"On {datasets}, LS swings {blown[LS].max():.1f}-fold and Bayes {blown[BAYES].max():.1f}-fold"
    return Finding(text, list(blown[BAYES] <= BLOW_UP))


def _steady_over_neurons(figures: Figures) -> Finding:
    shown = figures.query(FIGURE_2D)
    bayes = shown[shown["model"] == BAYES].set_index("neurons")["value"]
    if len(bayes) < 2:
        return NO_FINDING
    steady = bayes.drop(bayes.idxmin()) <= BLOW_UP * bayes.min()
    worst = f"the worst is {bayes.max():.2f}, at {bayes.idxmax()} neurons"
    return Finding(
        f"At {steady.sum() + 1} of {len(bayes)} sizes; the best is {bayes.min():.2f} and {worst}",
        list(steady),
    )


def _intervals_cover(figures: Figures) -> Finding:
    if figures.empty:
        return NO_FINDING
    enough = figures["value"] >= ENOUGH_COVERAGE
    worst = figures.loc[figures["value"].idxmin()]
    return Finding(
        f"{enough.sum()} of {len(figures)} cells; the least is {worst['value']:.0%}, on {worst['dataset']} "
        f"with {worst['neurons']} neurons and {worst['members']} members",
        list(enough),
    )


def committee_claims(match: Match) -> list[Claim]:
    places = [value.place for value in match.paper.values]
    table = published_figures(match.paper, "test_mae"), our_figures(match, "test_mae", "median", places)
    printed_right = {row.dataset for row in match.paper.rows if not row.misprint}
    sound = (figures[figures["dataset"].isin(printed_right)] for figures in table)
    every_size = our_figures(match, "test_mae", "median", match.places)
    return [
        claim("Bayes wins most comparisons (the text says 75, LS 10, ties 20)", _bayes_wins_most, *table),
        claim("The same, without the misprinted Abalone block", _bayes_wins_most, *sound),
        claim("The best member never wins", _best_member_never_wins, *table),
        claim(
            f"Bayes is steady where LS swings over {BLOW_UP:g}-fold with the members",
            _steady_over_members,
            *table,
        ),
        claim(
            f"Bayes is almost constant in Figure 2d (within {BLOW_UP:g}-fold of its best size)",
            _steady_over_neurons,
            table[0],
            every_size,
        ),
        claim(
            f"Its 95% intervals cover (at least {ENOUGH_COVERAGE:.0%} of test rows)",
            _intervals_cover,
            published_figures(match.paper, "coverage"),
            our_figures(match, "coverage", "median", places),
        ),
    ]
