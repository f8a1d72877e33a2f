"""The columns of a run's frames, and how options fit among them."""

import json
from typing import Any

from elmbench.results.records import ERRORS

MEASURES = (
    *ERRORS,
    *(f"{error}_original" for error in ERRORS),
    *("test_r2", "active_neurons", "coverage", "interval_width", "interval_width_original", "seconds"),
)
TIMES = ("fit_seconds", "predict_seconds", "select_seconds")
MARKS = ("looks_at_test", "seconds_shared")
_INTERNAL = ("cell", "train_rows", "test_rows")
_RESERVED = {"run", "dataset", "model", "repetition", "repetitions", "fold", "error", "failed", "missing"}
_RESERVED |= {
    "row",
    "target",
    "prediction",
    "std",
    "converged",
    "warning",
    *MEASURES,
    *TIMES,
    *MARKS,
    *_INTERNAL,
}


def option_column(name: str) -> str:
    """A user's parameter may have the name of one of our columns."""
    return f"param_{name}" if name in _RESERVED or name.startswith(MEASURES) else name


def option_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def option_values(options: dict[str, Any]) -> dict[str, Any]:
    """Options as frame columns: lists and mappings become JSON text."""
    return {option_column(k): option_text(v) if isinstance(v, list | dict) else v for k, v in options.items()}
