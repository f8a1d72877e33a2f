"""Whether a data set can go through a protocol, and what to warn of before it does."""

import logging

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError, DataError
from elmbench.numerics.scaling import ROUNDING
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.splits import split_rows, training_size

logger = logging.getLogger(__name__)
_FAR = 100  # times the range of the training rows; heavy tails in the shipped data stay below it
_CHECKED_SPLITS, _CHECKED_ROWS = 30, 200_000


def check_protocol(name: str, dataset: Dataset, protocol: Protocol) -> None:
    if protocol.splits and (dataset.groups is not None or dataset.fixed_test_rows):
        own = "test rows" if dataset.fixed_test_rows else "groups"
        raise ConfigError(f"{name} has {own} of its own, which splits: {protocol.splits} would ignore")
    if protocol.folds and dataset.fixed_test_rows:
        raise ConfigError(f"{name} has test rows of its own, so folds cannot apply")
    if dataset.fixed_test_rows:
        return
    group_sizes = None if dataset.groups is None else np.unique(dataset.groups, return_counts=True)[1]
    units, noun = (dataset.rows, "rows") if group_sizes is None else (len(group_sizes), "groups")
    if units < (protocol.folds or 2):
        raise ConfigError(f"{name} has {units} {noun}: too few for {protocol.folds or 2} parts")
    if protocol.folds is None and not 2 <= training_size(dataset.rows, protocol) < dataset.rows:
        raise ConfigError(
            f"{name} has {dataset.rows} rows, and 'train: {protocol.train}' must leave "
            "at least 2 to train on and 1 to test"
        )
    if group_sizes is not None:
        largest = group_sizes.max()
        train = dataset.rows // 2 if protocol.folds else training_size(dataset.rows, protocol)
        if largest > min(train, dataset.rows - train):
            logger.warning(
                "%s: one group holds %d of the %d rows, so a split may be far from the size asked for. "
                "`elmbench export --splits` shows each.",
                name,
                largest,
                dataset.rows,
            )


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


def check_scenario(name: str, dataset: Dataset, protocol: Protocol, scenario: Scenario) -> None:
    rows = training_size(dataset.rows, protocol, dataset.fixed_test_rows)
    if scenario.sample_size(rows) < min(2, rows):
        raise ConfigError(
            f"{name} has {rows} training rows, and 'subsample: {scenario.subsample}' leaves fewer than 2"
        )


def far_test_values(dataset: Dataset, protocol: Protocol, seed: int, repetitions: int) -> list[str]:
    """A warning for each column in which a test row lies so far out that it alone would decide the error."""
    numeric = [position for position in range(len(dataset.input_names)) if position not in dataset.levels]
    columns = [(dataset.input_names[at], dataset.inputs[:, at]) for at in numeric]
    columns.append((dataset.target_name, dataset.target))
    varies = protocol.shuffle and protocol.resample and not dataset.fixed_test_rows
    checked = protocol.folds or (max(_CHECKED_ROWS // dataset.rows, 1) if varies else 1)
    warnings: dict[str, str] = {}
    for repetition in range(1, min(repetitions, checked, _CHECKED_SPLITS) + 1):
        train, test = split_rows(dataset, protocol, seed, repetition)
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
