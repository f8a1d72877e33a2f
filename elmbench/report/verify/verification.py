"""All that `elmbench verify` works out for the runs under a path."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from elmbench.report.verify.anhna_claims import anhna_claims
from elmbench.report.verify.claims import Claim
from elmbench.report.verify.committee_claims import committee_claims
from elmbench.report.verify.matching import Match, likely_papers, match_table
from elmbench.report.verify.papers import ANHNA, COMMITTEE, PAPERS, UNTITLED, Paper, shipped_paper
from elmbench.report.verify.verdicts import NOT_RUN, cautions, verdict_frame
from elmbench.results.published.checks import check_rows
from elmbench.results.published.picking import Picker
from elmbench.results.published.table_file import read_rows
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
    def is_judged(self) -> bool:
        """False if it has no verdicts, or all its values are only quoted."""
        return self.verdicts is not None and bool((self.verdicts["verdict"] != NOT_RUN).any())

    @property
    def run_name(self) -> str:
        return self.match.run.manifest.name if self.name == "." else self.name

    @property
    def title(self) -> str:
        return f"{self.match.paper.title}{', held out' if self.match.held_out else ''}, run {self.run_name}"


def _matches(run: Run, given: Path | None, datasets: Collection[str]) -> list[Match]:
    """By the table that is given, else by the run's own, else by the run's likeness to a known paper."""
    rows = read_rows(given) if given else run.published
    if not rows:
        return [match for paper in likely_papers(run) for match in match_table(run, paper) if match.cells]
    if not (paper := shipped_paper(rows)):
        # The run's own table had its names checked against the config, which may have had more data sets.
        check_rows(rows, run, datasets if given else {row.dataset for row in rows})
        name = Path(given or run.manifest.config["published"]).name
        return list(match_table(run, Paper(UNTITLED, name, None, rows)))
    on_its_data = Picker(run, by_kind=paper in PAPERS).datasets.keys() & {row.dataset for row in rows}
    return list(match_table(run, paper)) if on_its_data else []


def verify_runs(runs: Mapping[str, Run], published: Path | None = None) -> list[Verification]:
    """`published` is a table to use in place of the runs' own."""
    datasets = {info.name for run in runs.values() for info in run.manifest.datasets}
    matches = [(name, match) for name, run in runs.items() for match in _matches(run, published, datasets)]
    verifications = []
    for paper in dict.fromkeys([*PAPERS, *(match.paper for _, match in matches)]):
        own = [(name, match) for name, match in matches if match.paper is paper]
        all_held_out = all(match.held_out for _, match in own)
        for name, match in own:
            verdicts = verdict_frame(match)
            shown = verdicts if all_held_out or not match.held_out else None
            claims = _CLAIMS[paper](match) if match.places else []
            verifications.append(Verification(name, match, shown, claims, cautions(match, verdicts)))
    return verifications


def all_verdicts(verifications: Sequence[Verification]) -> pd.DataFrame:
    frames = [one.verdicts.assign(run=one.name) for one in verifications if one.verdicts is not None]
    frame = pd.concat(frames, ignore_index=True)
    return frame[["run", *frame.columns.drop("run")]]
