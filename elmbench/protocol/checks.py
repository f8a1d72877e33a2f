"""Whether a data set can go through a protocol, and what to warn of before it does."""

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.wording import setting
from elmbench.errors import ConfigError, DataError
from elmbench.models.base import Model
from elmbench.numerics.scaling import ROUNDING
from elmbench.protocol.evaluation.selection import Selected
from elmbench.protocol.scenarios import CLEAN, Scenario
from elmbench.protocol.splitters import Splitter
from elmbench.protocol.targets import Target, target_kind

_FAR = 100  # times the range of the training rows; heavy tails in the shipped data stay below it
_CHECKED_SPLITS, _CHECKED_ROWS = 30, 200_000


def check_magnitudes(name: str, dataset: Dataset) -> None:
    """Scaling and scoring square the values, which must stay within float64."""
    columns = zip(
        (*dataset.input_names, dataset.target_name), (*dataset.inputs.T, dataset.target), strict=True
    )
    for column, values in columns:
        largest = np.abs(values[~np.isnan(values)]).max(initial=0)
        if largest and not 1e-100 < largest < 1e100:
            raise DataError(
                f"{name}: the largest value in {column!r} is {largest:g}, outside 1e-100 to 1e100. "
                "Change its unit, or name that value in `missing_marks`."
            )


def check_scenario(splitter: Splitter, scenario: Scenario) -> None:
    name, rows, kind = splitter.name, splitter.training_rows, target_kind(splitter.dataset)
    for key in (key for other in Target.__subclasses__() for key in other.corruptions):
        if getattr(scenario, key) and key not in kind.corruptions:
            usable = " or ".join(kind.corruptions)
            raise ConfigError(
                f"the target of {name} holds {kind.holds}, so {key} cannot apply. Use {usable}."
            )
    if splitter.dataset.series and (
        keys := [key for key in (*kind.corruptions, "input_noise") if getattr(scenario, key)]
    ):
        raise ConfigError(
            f"{name} has lags, and {keys[0]} would change a value but not its other copies among them"
        )
    if scenario.sample_size(rows) < min(2, rows):
        raise ConfigError(
            f"{name} has {rows} training rows, and 'subsample: {scenario.subsample}' leaves fewer than 2"
        )


def check_model(label: str, model: Model, splitter: Splitter, scenario: Scenario) -> None:
    """Raise ConfigError if the splits do not give the model what it needs."""
    if model.has_state:
        check_order(label, splitter.name, splitter.ordered)
        thinning = {
            "max_test": splitter.protocol.max_test,
            "subsample": scenario.subsample != CLEAN.subsample,
        }
        if key := next((key for key, is_given in thinning.items() if is_given), None):
            raise ConfigError(
                f"{label} has state and needs every row of {splitter.name}, so {key} cannot apply"
            )
    metric = model.metric if isinstance(model, Selected) and model.looks_at_test else None
    if metric and splitter.pooled and metric.pooling not in ("mean", "root_mean_square"):
        raise ConfigError(
            f"{label} on {splitter.name}: the folds are too small for select: test to score each by "
            f"{metric.name}. Use fewer folds, or leave out select_by."
        )


def check_order(label: str, name: str, ordered: bool) -> None:
    """Raise ConfigError unless the rows are in order, as a model with state needs them."""
    if not ordered:
        raise ConfigError(
            f"{label} needs rows in time order, and {name} has no time. "
            f"Set {setting('time', 'COLUMN')}, or keep the file's order with --set shuffle=false."
        )


def far_test_values(splitter: Splitter, repetitions: int) -> list[str]:
    """A warning for each column in which a test row lies so far out that it alone would decide the error."""
    dataset = splitter.dataset
    numeric = [position for position in range(len(dataset.input_names)) if position not in dataset.levels]
    columns = [(dataset.input_names[at], dataset.inputs[:, at]) for at in numeric]
    columns.append((dataset.target_name, dataset.target))
    checked = splitter.period or max(_CHECKED_ROWS // dataset.rows, splitter.folds)
    warnings: dict[str, str] = {}
    for repetition in range(1, min(repetitions, checked, _CHECKED_SPLITS) + 1):
        train, test = splitter.divide(repetition)
        for name, values in columns:
            low, high = np.fmin.reduce(values[train]), np.fmax.reduce(values[train])
            beyond = np.nan_to_num(np.maximum(low - values[test], values[test] - high))
            if high - low > ROUNDING * max(abs(low), abs(high)) and beyond.max() > _FAR * (high - low):
                row = test[beyond.argmax()]
                warnings.setdefault(
                    name,
                    f"{dataset.place(row)}: {name!r} is {values[row]:g} in this test row, and the training "
                    f"rows run from {low:g} to {high:g}. It alone may decide the test error.",
                )
    return list(warnings.values())
