"""A verdict for each published value."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from elmbench.data.wording import counted, listed
from elmbench.report.verify.departures import departures, paper_experiment
from elmbench.report.verify.intervals import WIDEST, interval, sampling_reach, statistic, varies
from elmbench.report.verify.matching import Match
from elmbench.report.verify.papers import SIZES, Paper, Value
from elmbench.report.verify.samples import Sample, sample
from elmbench.results.cell import Cell

CLOSE, CLOSE_SHARE = 0.05, 0.01
FEW_REPETITIONS = 10
VERDICTS = AGREES, NEAR, DIFFERS, MISPRINT, NOT_RUN = "agrees", "close", "differs", "misprint", "not run"


def _deviation(published: float, ours: float) -> float:
    return ours / published - 1 if published else math.nan


def _is_within(gap: float, limit: float) -> bool:
    return gap <= limit or math.isclose(gap, limit)


def verdict(
    published: float, ours: float, low: float, high: float, rounding: float = 0.0, is_share: bool = False
) -> str:
    """Judge a published value. `rounding` is half a unit in its last digit."""
    gap = abs(ours - published)
    if low <= published <= high or (rounding and _is_within(gap, rounding)):
        return AGREES
    return NEAR if _is_within(gap, CLOSE_SHARE if is_share else CLOSE * abs(published)) else DIFFERS


def is_share(cell: Cell | None, value: Value) -> bool:
    """Whether the value is a share of rows, or another score of classes whose best is 1."""
    metric = cell and next((m for m in cell.run.manifest.metrics if value.measure in m.columns), None)
    if not cell or not metric or value.stat == "std":
        return False
    best_is_one = cell.dataset_info.classes and metric.greater_is_better and metric.unit == "none"
    return bool(metric.unit == "share" or metric.nominal or best_is_one)


def _row(match: Match, value: Value) -> dict[str, Any]:
    cell = match.cells.get(value)
    found = sample(cell, value.measure)
    scores, ours = found.scores, statistic(found.scores, value.stat)
    low, high = interval(value.row.interval, found, value.stat, value.rounding)
    if math.isnan(ours):
        judged = NOT_RUN
    elif value.row.misprint:
        judged = MISPRINT
    else:
        judged = verdict(value.row.value, ours, low, high, value.rounding, is_share(cell, value))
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


def _unsettled_notes(samples: dict[Value, Sample], verdicts: pd.DataFrame) -> Iterator[str]:
    """Count the values that differ only because their interval is cut short."""
    unsettled = sum(
        abs(row.ours - row.published) <= sampling_reach(found.rounds, value.stat)
        for (value, found), row in zip(samples.items(), verdicts.itertuples(), strict=True)
        if row.verdict == DIFFERS and value.row.interval == "sampling"
    )
    if unsettled:
        yield (
            f"Our spread is so wide that chance may explain {counted(unsettled, 'difference')} of over "
            f"{WIDEST:.0%}. More repetitions would tell."
        )


def _repetition_notes(paper: Paper, samples: dict[Value, Sample]) -> Iterator[str]:
    if paper.config:
        counts = [len(found.scores) for found in samples.values()]
    else:
        counts = [len(found.rounds) for found in samples.values() if varies(found.rounds)]
    needed = paper_experiment(paper).settings.repetitions if paper.config else FEW_REPETITIONS
    if counts and (fewest := min(counts)) < needed:
        count = fewest if fewest == max(counts) else f"as few as {fewest}"
        papers = f", where the paper has {needed}" if paper.config else ""
        yield f"Too few repetitions: {count}{papers}. The verdicts are rough."


def _interval_notes(samples: dict[Value, Sample]) -> Iterator[str]:
    """Say which values have no interval, and why."""
    rounds = {value: found.rounds for value, found in samples.items() if value.row.interval != "splits"}
    consequence = "A value there agrees only if ours rounds to it."
    if once := dict.fromkeys(value.row.dataset for value, own in rounds.items() if len(own) < 2):
        yield (
            f"There is no interval on {listed(once, 3)}: with one round of the splits, the run does not show "
            f"how a repeat would differ. {consequence}"
        )
    if fixed := dict.fromkeys(v.row.model for v, own in rounds.items() if len(own) > 1 and not varies(own)):
        models = listed(fixed, 3)
        yield f"There is no interval where every round gives {models} the same scores. {consequence}"


def cautions(match: Match, verdicts: pd.DataFrame) -> list[str]:
    """Say why the verdicts may not speak of the paper."""
    ran, paper, notes = verdicts[verdicts["repetitions"] > 0], match.paper, []
    if changes := dict.fromkeys(change for text in ran["departures"] if text for change in text.split("; ")):
        notes.append(
            f"Another protocol than the paper's: {'; '.join(changes)}. A miss may come from that, and not "
            "from the paper."
        )
    values = (paper.values[position] for position in ran.index)
    samples = {value: sample(match.cells[value], value.measure) for value in values}
    return [
        *notes,
        *_repetition_notes(paper, samples),
        *_interval_notes(samples),
        *_unsettled_notes(samples, ran),
    ]
