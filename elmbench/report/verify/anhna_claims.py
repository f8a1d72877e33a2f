"""The claims of the ANHNA paper."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from elmbench.report.compare.pairs import PairTests
from elmbench.report.compare.statistics import ALPHA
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
from elmbench.report.verify.papers import Place

VARIANTS = ["anhna-de", "anhna-gpso", "anhna-lpso"]
BASELINES = ["elm", "elm-bip"]


def _by_model(figures: Figures, models: list[str]) -> pd.DataFrame:
    return figures.pivot(index="dataset", columns="model", values="value").reindex(columns=models)


def _share(cases: pd.Series) -> str:
    names = f" ({', '.join(cases.index[cases])})" if 0 < cases.sum() < len(cases) else ""
    return f"On {cases.sum()} of {len(cases)} data sets{names}"


def _below_baselines(figures: Figures) -> Finding:
    margins = _by_model(figures, BASELINES).min(axis=1) - _by_model(figures, VARIANTS).max(axis=1)
    cases = margins.dropna() > 0
    return Finding(_share(cases), list(cases)) if len(cases) else NO_FINDING


def _de_is_best(figures: Figures) -> Finding:
    table = _by_model(figures, VARIANTS).dropna()
    cases = table[VARIANTS[0]] < table[VARIANTS[1:]].min(axis=1)
    return Finding(_share(cases), [cases.mean() > 0.5]) if len(cases) else NO_FINDING


def _places(match: Match) -> list[Place]:
    """The table's places, with elm-bip beside elm even where its published figure is lacking."""
    published = [value.place for value in match.paper.values]
    return list(
        dict.fromkeys(published + [p._replace(model="elm-bip") for p in published if p.model == "elm"])
    )


def _with_tests(stated: Claim, match: Match, models: list[str], rivals: list[str]) -> Claim:
    cells = {place: match.places[place] for place in _places(match) if place in match.places}
    pairs = [
        (cell, rival_cell)
        for place, cell in cells.items()
        for rival, rival_cell in cells.items()
        if place.dataset == rival.dataset and place.model in models and rival.model in rivals
    ]
    tests = PairTests(match.run, match.run.metric("rmse")).frame(pairs).dropna(subset="p")
    if tests.empty:
        return stated
    better = ((tests["p_holm"] < ALPHA) & (tests["difference"] < 0)).sum()
    return replace(stated, ours=f"{stated.ours}; significantly in {better} of {len(tests)} pairs")


def anhna_claims(match: Match) -> list[Claim]:
    def both(measure: str, stat: str) -> Iterator[Figures]:
        yield published_figures(match.paper, measure)
        yield our_figures(match, measure, stat, _places(match))

    better = claim(
        "Every variant has less test error than elm and elm-bip", _below_baselines, *both("test_rmse", "mean")
    )
    de_best = claim("DE has the least test error on most data sets", _de_is_best, *both("test_rmse", "mean"))
    return [
        _with_tests(better, match, VARIANTS, BASELINES),
        claim(
            "Every variant has fewer neurons than they do",
            _below_baselines,
            *both("active_neurons", "median"),
        ),
        _with_tests(de_best, match, VARIANTS[:1], VARIANTS[1:]),
        claim("DE has the least training error on most data sets", _de_is_best, *both("train_rmse", "mean")),
    ]
