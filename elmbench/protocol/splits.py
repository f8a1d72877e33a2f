"""A repetition's training and test rows, encoded and scaled. Every model gets the same ones."""

import logging
import math
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError, DataError
from elmbench.numerics.partitions import Division, divide, folds
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.encoding import encode_inputs
from elmbench.protocol.rules import Protocol
from elmbench.seeds import Streams

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    train: Indices
    test: Indices
    x_train: Matrix
    y_train: Vector
    x_test: Matrix
    y_test: Vector
    target_scaler: Scaler


def repetition_streams(seed: int, dataset: Dataset, repetition: int) -> Streams:
    """A data set enters by its row count alone: renaming it, or editing a column, keeps its splits."""
    return Streams((seed, dataset.rows, repetition))


def _training_rows(dataset: Dataset, protocol: Protocol) -> int:
    if isinstance(protocol.train, int):
        return protocol.train
    return math.ceil(round(protocol.train * dataset.rows, 6))  # training takes the odd row


def check_protocol(name: str, dataset: Dataset, protocol: Protocol) -> None:
    if dataset.fixed_test_rows:
        return
    group_sizes = None if dataset.groups is None else np.unique(dataset.groups, return_counts=True)[1]
    units, noun = (dataset.rows, "rows") if group_sizes is None else (len(group_sizes), "groups")
    if units < (protocol.folds or 2):
        raise ConfigError(f"{name} has {units} {noun}: too few for {protocol.folds or 2} parts")
    if protocol.folds is None and not 2 <= _training_rows(dataset, protocol) < dataset.rows:
        raise ConfigError(
            f"{name} has {dataset.rows} rows, and 'train: {protocol.train}' must leave "
            "at least 2 to train on and 1 to test"
        )
    if group_sizes is not None:
        largest = group_sizes.max()
        train = dataset.rows // 2 if protocol.folds else _training_rows(dataset, protocol)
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


def split_rows(dataset: Dataset, protocol: Protocol, seed: int, repetition: int) -> Division:
    """Repetitions count from 1. With K folds, each K in a row make one round of cross-validation."""
    if dataset.fixed_test_rows:
        cut = dataset.rows - dataset.fixed_test_rows
        return np.arange(cut), np.arange(cut, dataset.rows)
    rounds_before, fold = divmod(repetition - 1, protocol.folds or 1)
    streams = repetition_streams(seed, dataset, rounds_before + 1 if protocol.resample else 1)
    rng = streams.rng("split") if protocol.shuffle else None
    if protocol.folds:
        return folds(dataset.rows, protocol.folds, dataset.groups, rng)[fold]
    return divide(dataset.rows, _training_rows(dataset, protocol), dataset.groups, rng)


def _scaler(values: Matrix, train: Indices, protocol: Protocol, bounds: tuple[float, float]) -> Scaler:
    seen = values[train] if protocol.scale_on == "train" else values
    if protocol.scale == "minmax":
        return Scaler.minmax(seen, bounds)
    return Scaler.standard(seen) if protocol.scale == "standard" else Scaler()


def make_split(dataset: Dataset, protocol: Protocol, seed: int, repetition: int) -> Split:
    train, test = split_rows(dataset, protocol, seed, repetition)
    # One memory layout, since it decides the order of sums and so the last bits.
    inputs = np.ascontiguousarray(encode_inputs(dataset, train))
    target_scaler = _scaler(dataset.target, train, protocol, protocol.target_range)
    x = _scaler(inputs, train, protocol, protocol.input_range).apply(inputs)
    y = target_scaler.apply(dataset.target)
    return Split(train, test, x[train], y[train], x[test], y[test], target_scaler)
