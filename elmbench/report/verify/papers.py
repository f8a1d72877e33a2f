"""The two papers: what each published, and the interval by which each is judged."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.arrays import Vector

PUBLISHED = Path(__file__).parent.parent / "published"
RESAMPLES = 2000
STATS: dict[str, Callable[[Vector], float]] = {"median": np.median, "mean": np.mean}


class Place(NamedTuple):
    """Where a cell stands in a paper: a card, a registry name, and the sizes that the model has."""

    dataset: str
    model: str
    neurons: int | None = None
    members: int | None = None


@dataclass(frozen=True)
class Value:
    place: Place
    measure: str
    stat: str
    published: float


@dataclass(frozen=True)
class Paper:
    title: str
    table: str
    config: str
    """The shipped config that states the paper's protocol and options."""
    values: Callable[[], list[Value]]
    digits: int
    interval: Callable[[Vector], tuple[float, float]]
    interval_name: str
    misprinted: str | None = None
    """A data set whose values are not its own."""
    remarks: tuple[str, ...] = ()


def median_interval(values: Vector) -> tuple[float, float]:
    """The percentile bootstrap, seeded so that a verdict is the same every time."""
    if len(values) < 2:
        return math.nan, math.nan
    resampled = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
    return central_range(np.median(resampled, axis=1))


def central_range(values: Vector) -> tuple[float, float]:
    if len(values) < 2:
        return math.nan, math.nan
    low, high = np.quantile(values, [0.025, 0.975])
    return low, high


@cache
def _committee_values() -> list[Value]:
    rows = pd.read_csv(PUBLISHED / "committee-table2.csv").itertuples()
    return [
        Value(Place(r.dataset, r.model, r.neurons, r.members), "test_mae", "median", r.median_mae)
        for r in rows
    ]


@cache
def _anhna_values() -> list[Value]:
    values = []
    for row in pd.read_csv(PUBLISHED / "anhna-table1.csv").itertuples():
        size_is_set = math.isnan(row.neurons_std)
        place = Place(row.dataset, row.model, row.neurons_median if size_is_set else None)
        values += [
            Value(place, "train_rmse", "mean", row.train_rmse_mean),
            Value(place, "test_rmse", "mean", row.test_rmse_mean),
            Value(place, "active_neurons", "median", row.neurons_median),
        ]
    return [value for value in values if not math.isnan(value.published)]


COMMITTEE = Paper(
    title="Bayesian committee (Martínez-Martínez et al.)",
    table="Table 2",
    config="bayes_committee",
    values=_committee_values,
    digits=3,
    interval=median_interval,
    interval_name="the 95% bootstrap interval of our median",
    misprinted="abalone",
    remarks=("Misprint: the paper's Abalone block repeats its Auto block, value for value.",),
)
ANHNA = Paper(
    title="ANHNA (Freire and Barreto)",
    table="Table 1",
    config="anhna",
    values=_anhna_values,
    digits=4,
    interval=central_range,
    interval_name="the central 95% of our values over splits",
    remarks=(
        "The paper seems to have kept one unknown split, so the interval is wide and agreement is weak.",
        "The sizes of elm and elm-bip are settings taken from the paper, so they agree by construction.",
    ),
)
PAPERS = (COMMITTEE, ANHNA)
