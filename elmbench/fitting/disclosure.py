"""Which rows `fit` trains on, and whether the saved model gives them away."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.experiment.load import Experiment
from elmbench.models.base import Fitted
from elmbench.models.baselines.adapter import Decisions
from elmbench.models.external import FittedEstimator
from elmbench.models.networks.kernel_elm import KernelExpansion
from elmbench.models.networks.op_elm import MixedLayer
from elmbench.models.stacked.class_stack import ClassStack
from elmbench.models.stacked.fitted import Stack
from elmbench.protocol.splitters import repetition_streams
from elmbench.protocol.targets import target_kind

# Where scikit-learn's kernel methods and nearest neighbours keep rows.
_ROW_ATTRIBUTES = ("support_vectors_", "X_train_", "X_fit_", "_fit_X")


def subsampled(dataset: Dataset, experiment: Experiment) -> Dataset:
    """Keep the rows of `dataset` that the experiment's `subsample` asks for, drawn by its seed."""
    streams = repetition_streams(experiment.settings.seed, dataset, 1)
    rows = experiment.scenarios[0].kept_rows(
        dataset.rows, streams, target_kind(dataset).strata(dataset.target)
    )
    if len(rows) < 2:
        raise ConfigError(f"--set subsample leaves 1 row of {dataset.rows:,}, and a model needs 2 or more.")
    return dataset if len(rows) == dataset.rows else dataset.taken(rows)


def _contents(value: Any) -> Iterator[Any]:
    """A fitted value, and all that it is made of."""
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
    return isinstance(value, KernelExpansion | Stack | ClassStack)


def rows_notice(fitted: Fitted) -> str | None:
    """The sentence that tells a user that this model's file holds training rows. None if it holds none."""
    contents = list(_contents(fitted))
    if any(map(_holds_rows, contents)):
        return "The file holds training rows, which can be read back: share it only as you would the data."
    if any(isinstance(value, FittedEstimator) for value in contents):
        return "The file holds all that the estimator keeps, which may include training rows."
    return None
