"""Saying so where intervals hold clearly fewer of the test rows than they claim to."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from elmbench.data.wording import listed
from elmbench.results.cell import Cell
from elmbench.results.manifest import MetricInfo

_SLACK = 0.05  # a shortfall under this does not matter
_STANDARD_ERRORS = 3


def _falls_short(cell: Cell, metric: MetricInfo, share: float) -> bool:
    """Whether `share` is too low by more than matters, and by more than chance would give."""
    assert metric.nominal
    scored, info = ~np.isnan(cell.scores(metric.column, by_fold=True)), cell.dataset_info
    tested = cell.scores("test_rows", by_fold=True)[scored].sum()
    different_rows = min(tested, info.fixed_test_rows or info.rows or math.inf)
    chance = _STANDARD_ERRORS * math.sqrt(metric.nominal * (1 - metric.nominal) / different_rows)
    return share < round(metric.nominal - max(_SLACK, chance), 12)


def shortfall_notes(
    cells: Iterable[Cell], metric: MetricInfo, stat: str, name: Callable[[str], str]
) -> list[str]:
    """Name each model's worst. `metric` has a nominal share, and `name` gives what the table prints."""
    short: dict[str, list[tuple[float, str]]] = {}
    for cell in cells:
        share = cell.statistic(metric.column, stat)
        if not math.isnan(share) and _falls_short(cell, metric, share):
            short.setdefault(cell.model, []).append((share, cell.dataset))
    findings = []
    for model, found in short.items():
        datasets = dict.fromkeys(name(dataset) for _, dataset in sorted(found))
        extent = "covering" if len(found) == 1 else "covering as little as"
        findings.append(f"{name(model)} on {listed(datasets, 3)}, {extent} {min(found)[0]:.0%}")
    return [f"The {metric.nominal:.0%} intervals fall short: {'; '.join(findings)}."] if findings else []
