"""The columns of a run's frames, and how options fit among them."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from elmbench.results.manifest import MetricInfo

TIMES = ("fit_seconds", "predict_seconds", "select_seconds")
MARKS = ("looks_at_test", "seconds_shared")
_RESERVED = {
    *("run", "dataset", "model", "repetition", "repetitions", "fold", "error", "failed", "missing"),
    *("row", "target", "prediction", "std", "converged", "warning", "cell", "train_rows", "test_rows"),
    *TIMES,
    *MARKS,
}


def _columns(metrics: Iterable[MetricInfo]) -> list[str]:
    """Neighbours in scaled units come together, and then the same in the target's own."""
    columns = []
    for _, neighbours in groupby(metrics, lambda metric: metric.unit == "scaled"):
        alike = list(neighbours)
        columns += [column for metric in alike for column in metric.columns]
        columns += [column for metric in alike for column in metric.original_columns]
    return columns


def measure_columns(metrics: Sequence[MetricInfo], times: Iterable[str] = TIMES) -> list[str]:
    """The numeric columns of a run with these metrics, in the order that `export` prints them."""
    return [
        *_columns(metric for metric in metrics if metric.always and not metric.needs_distribution),
        "active_neurons",
        *_columns(metric for metric in metrics if metric.always and metric.needs_distribution),
        "seconds",
        *times,
        *_columns(metric for metric in metrics if not metric.always),
    ]


def option_column(name: str) -> str:
    """A user's parameter may have the name of one of our columns."""
    return f"param_{name}" if name in _RESERVED or name.startswith(("active_neurons", "seconds")) else name


def option_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def option_values(options: dict[str, Any]) -> dict[str, Any]:
    """Options as frame columns: lists and mappings become JSON text."""
    return {option_column(k): option_text(v) if isinstance(v, list | dict) else v for k, v in options.items()}
