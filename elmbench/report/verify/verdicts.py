"""A verdict for each published value."""

import math
from typing import Any

import pandas as pd

from elmbench.data.wording import counted
from elmbench.report.verify.departures import departures, paper_experiment
from elmbench.report.verify.intervals import WIDEST, interval, sampling_reach, statistic
from elmbench.report.verify.matching import Match, sample
from elmbench.report.verify.papers import SIZES, Value

CLOSE = 0.05
FEW_REPETITIONS = 10
VERDICTS = AGREES, NEAR, DIFFERS, MISPRINT, NOT_RUN = "agrees", "close", "differs", "misprint", "not run"


def _deviation(published: float, ours: float) -> float:
    return ours / published - 1 if published else math.nan


def verdict(published: float, ours: float, low: float, high: float, rounding: float = 0.0) -> str:
    """`rounding` is half a unit in the published value's last digit."""
    gap = abs(ours - published)
    if low <= published <= high or (rounding and (gap <= rounding or math.isclose(gap, rounding))):
        return AGREES
    return NEAR if abs(_deviation(published, ours)) <= CLOSE else DIFFERS


def _row(match: Match, value: Value) -> dict[str, Any]:
    cell = match.cells.get(value)
    scores = sample(cell, value.measure)
    ours = statistic(scores, value.stat)
    low, high = interval(value.row.interval, scores, value.stat, value.rounding)
    if math.isnan(ours):
        judged = NOT_RUN
    elif value.row.misprint:
        judged = MISPRINT
    else:
        judged = verdict(value.row.value, ours, low, high, value.rounding)
    row = value.place._asdict() | {
        "measure": value.row.measure,
        "published": value.row.value,
        "ours": ours,
        "deviation": _deviation(value.row.value, ours),
        "verdict": judged,
        "low": low,
        "high": high,
        "repetitions": len(scores),
        "departures": "; ".join(departures(match.paper, cell, value.place)) if cell and len(scores) else "",
    }
    others = {
        name: text for name, text in value.row.options.items() if name not in SIZES or row[name] is None
    }
    return row | {f"param_{name}" if name in (*row, "run") else name: text for name, text in others.items()}


def verdict_frame(match: Match) -> pd.DataFrame:
    """A row for each of the paper's values, in their order."""
    frame = pd.DataFrame(_row(match, value) for value in match.paper.values)
    return frame.astype(dict.fromkeys(SIZES, "Int64"))


def _is_unsettled(match: Match, value: Value, ours: float) -> bool:
    """It differs only because the interval is cut short."""
    reach = sampling_reach(sample(match.cells.get(value), value.measure), value.stat)
    return value.row.interval == "sampling" and abs(ours - value.row.value) <= reach


def cautions(match: Match, verdicts: pd.DataFrame) -> list[str]:
    """Why the verdicts may not speak of the paper."""
    ran, paper, notes = verdicts[verdicts["repetitions"] > 0], match.paper, []
    if changes := dict.fromkeys(change for text in ran["departures"] if text for change in text.split("; ")):
        notes.append(
            f"Another protocol than the paper's: {'; '.join(changes)}. A miss may come from that, and not "
            "from the paper."
        )
    needed = paper_experiment(paper).settings.repetitions if paper.config else FEW_REPETITIONS
    if len(ran) and (fewest := ran["repetitions"].min()) < needed:
        count = fewest if fewest == ran["repetitions"].max() else f"as few as {fewest}"
        papers = f", where the paper has {needed}" if paper.config else ""
        notes.append(f"Too few repetitions: {count}{papers}. The verdicts are rough.")
    differing = verdicts["ours"][verdicts["verdict"] == DIFFERS]
    if unsettled := sum(_is_unsettled(match, paper.values[at], ours) for at, ours in differing.items()):
        notes.append(
            f"Our spread is so wide that chance may explain {counted(unsettled, 'difference')} of over "
            f"{WIDEST:.0%}. More repetitions would tell."
        )
    return notes
