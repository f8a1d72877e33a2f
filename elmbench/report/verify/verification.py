"""All that `elmbench verify` works out for the runs under a path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.report.verify.anhna_claims import anhna_claims
from elmbench.report.verify.claims import Claim
from elmbench.report.verify.committee_claims import committee_claims
from elmbench.report.verify.matching import Match, match_paper
from elmbench.report.verify.papers import ANHNA, COMMITTEE, PAPERS
from elmbench.report.verify.verdicts import cautions, verdict_frame
from elmbench.results.run import Run

_CLAIMS = {COMMITTEE: committee_claims, ANHNA: anhna_claims}


@dataclass(frozen=True)
class Verification:
    name: str
    """The run's path, relative to the one that the user gave."""
    match: Match
    verdicts: pd.DataFrame | None
    """None for a held-out run beside one with the paper's own scoring, which takes the verdicts."""
    claims: list[Claim]
    cautions: list[str]

    @property
    def run_name(self) -> str:
        return self.match.run.manifest.name if self.name == "." else self.name

    @property
    def title(self) -> str:
        return f"{self.match.paper.title}{', held out' if self.match.held_out else ''}, run {self.run_name}"


def verify_runs(runs: Mapping[str, Run]) -> list[Verification]:
    verifications = []
    for paper in PAPERS:
        matches = [(name, match) for name, run in runs.items() for match in match_paper(run, paper)]
        all_held_out = all(match.held_out for _, match in matches)
        for name, match in matches:
            verdicts = verdict_frame(match)
            shown = verdicts if all_held_out or not match.held_out else None
            verifications.append(
                Verification(name, match, shown, _CLAIMS[paper](match), cautions(match, verdicts))
            )
    return verifications


def all_verdicts(verifications: Sequence[Verification]) -> pd.DataFrame:
    frames = [one.verdicts.assign(run=one.name) for one in verifications if one.verdicts is not None]
    frame = pd.concat(frames, ignore_index=True)
    return frame[["run", *frame.columns.drop("run")]]
