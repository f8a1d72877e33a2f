"""Whether a saved model gives its training rows away."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from elmbench.models.base import Fitted
from elmbench.models.baselines.adapter import Decisions
from elmbench.models.external import FittedEstimator
from elmbench.models.networks.kernel_elm import KernelExpansion
from elmbench.models.networks.op_elm import MixedLayer
from elmbench.models.stacked.stack import Stack

# Where scikit-learn's kernel methods and nearest neighbours keep rows.
_ROW_ATTRIBUTES = ("support_vectors_", "X_train_", "X_fit_", "_fit_X")


def _contents(value: Any) -> Iterator[Any]:
    """Yield a fitted value, and all that it is made of."""
    yield value
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, dict):
        value = list(value.values())
    for item in value if isinstance(value, list | tuple) else ():
        yield from _contents(item)


def _holds_rows(value: Any) -> bool:
    if isinstance(value, MixedLayer):
        return value.radial.neurons > 0
    if isinstance(value, FittedEstimator | Decisions):
        return any(hasattr(value.estimator, name) for name in _ROW_ATTRIBUTES)
    return isinstance(value, KernelExpansion | Stack)


def rows_notice(fitted: Fitted) -> str | None:
    """Return the sentence that warns that this model's file holds training rows, if it holds any."""
    contents = list(_contents(fitted))
    if any(map(_holds_rows, contents)):
        return "The file holds training rows, which can be read back: share it only as you would the data."
    if any(isinstance(value, FittedEstimator) for value in contents):
        return "The file holds all that the estimator keeps, which may include training rows."
    return None
