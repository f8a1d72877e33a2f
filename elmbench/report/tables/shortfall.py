"""Saying so where "95%" intervals hold clearly fewer of the test rows."""

import math
from collections.abc import Callable, Mapping

from elmbench.data.wording import listed
from elmbench.results.run import Run

NOMINAL = 0.95
NEAR_ENOUGH = 0.9
_STANDARD_ERRORS = 3


def _falls_short(coverage: float, rows: float) -> bool:
    """By more than matters, and by more than chance would give on that many different rows."""
    chance = _STANDARD_ERRORS * math.sqrt(NOMINAL * (1 - NOMINAL) / rows)
    return coverage < min(NEAR_ENOUGH, NOMINAL - chance)


def shortfall_notes(run: Run, coverages: Mapping[int, float], name: Callable[[str], str]) -> list[str]:
    """`coverages` are those of a table's cells, by position. Each model's worst is named."""
    tested = run.rows[run.rows["coverage"].notna()].groupby("cell")["test_rows"].sum()
    short: dict[str, list[tuple[float, str]]] = {}
    for position, coverage in coverages.items():
        if math.isnan(coverage) or position not in tested:
            continue
        cell = run.manifest.cells[position]
        info = run.dataset(cell.dataset)
        if _falls_short(coverage, min(tested[position], info.fixed_test_rows or info.rows or math.inf)):
            short.setdefault(cell.model, []).append((coverage, cell.dataset))
    findings = []
    for model, found in short.items():
        datasets = dict.fromkeys(name(dataset) for _, dataset in sorted(found))
        extent = "covering" if len(found) == 1 else "covering as little as"
        findings.append(f"{name(model)} on {listed(datasets, 3)}, {extent} {min(found)[0]:.0%}")
    return [f"The 95% intervals fall short: {'; '.join(findings)}."] if findings else []
