"""A paper's claim, set against its own table and against our records."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from elmbench.report.verify.intervals import STATS
from elmbench.report.verify.matching import Match
from elmbench.report.verify.papers import Paper, Place
from elmbench.report.verify.samples import sample

HOLDS, IN_PART, FAILS, UNTESTED = "holds", "in part", "fails", "not run"

Figures: TypeAlias = pd.DataFrame
"""One value a row, in the columns of a `Place` and `value`."""


@dataclass(frozen=True)
class Finding:
    text: str
    cases: Iterable[bool] = ()
    """Whether the claim is true in each case that could be tried."""

    @property
    def verdict(self) -> str:
        cases = list(self.cases)
        if not cases:
            return UNTESTED
        return HOLDS if all(cases) else IN_PART if any(cases) else FAILS


NO_FINDING = Finding("–")


@dataclass(frozen=True)
class Claim:
    statement: str
    published: str
    ours: str
    verdict: str


def _figures(values: Iterable[tuple[Place, float]]) -> Figures:
    return pd.DataFrame([(*place, value) for place, value in values], columns=[*Place._fields, "value"])


def published_figures(paper: Paper, measure: str) -> Figures:
    return _figures((value.place, value.row.value) for value in paper.values if value.measure == measure)


def our_figures(match: Match, measure: str, stat: str, places: Iterable[Place]) -> Figures:
    found = ((place, sample(match.places.get(place), measure).scores) for place in places)
    return _figures((place, STATS[stat](scores)) for place, scores in found if len(scores))


def claim(statement: str, test: Callable[[Figures], Finding], published: Figures, ours: Figures) -> Claim:
    """The same test on both sets of figures. The verdict is from ours."""
    finding = test(ours)
    return Claim(statement, test(published).text, finding.text, finding.verdict)
