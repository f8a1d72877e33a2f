"""A verdict for each published value."""

import math
from typing import Any

import pandas as pd

from elmbench.report.verify.matching import Match, paper_experiment
from elmbench.report.verify.papers import STATS, Value

CLOSE = 0.05
VERDICTS = AGREES, NEAR, DIFFERS, MISPRINT, NOT_RUN = "agrees", "close", "differs", "misprint", "not run"


def verdict(published: float, ours: float, low: float, high: float) -> str:
    if low <= published <= high:
        return AGREES
    return NEAR if abs(ours / published - 1) <= CLOSE else DIFFERS


def _row(match: Match, value: Value) -> dict[str, Any]:
    place, sample = value.place, match.sample(value.place, value.measure)
    ours = STATS[value.stat](sample) if len(sample) else math.nan
    low, high = match.paper.interval(sample)
    if not len(sample):
        judged = NOT_RUN
    else:
        judged = (
            MISPRINT if place.dataset == match.paper.misprinted else verdict(value.published, ours, low, high)
        )
    return place._asdict() | {
        "measure": f"{value.measure}_{value.stat}",
        "published": float(value.published),
        "ours": ours,
        "deviation": ours / value.published - 1,
        "verdict": judged,
        "low": low,
        "high": high,
        "repetitions": len(sample),
        "departures": "; ".join(match.departures(place)) if len(sample) else "",
    }


def verdict_frame(match: Match) -> pd.DataFrame:
    frame = pd.DataFrame(_row(match, value) for value in match.paper.values())
    return frame.astype({"neurons": "Int64", "members": "Int64"})


def cautions(match: Match, verdicts: pd.DataFrame) -> list[str]:
    """Why the verdicts may not speak of the paper."""
    ran, notes = verdicts[verdicts["repetitions"] > 0], []
    if changes := dict.fromkeys(change for text in ran["departures"] if text for change in text.split("; ")):
        notes.append(
            f"Another protocol than the paper's: {'; '.join(changes)}. A miss may come from that, and not "
            "from the paper."
        )
    needed = paper_experiment(match.paper).settings.repetitions
    if len(ran) and (fewest := ran["repetitions"].min()) < needed:
        count = fewest if fewest == ran["repetitions"].max() else f"as few as {fewest}"
        notes.append(f"Too few repetitions: {count}, where the paper has {needed}. The verdicts are rough.")
    return notes
