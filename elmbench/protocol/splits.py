"""A repetition's training and test rows, encoded and scaled. Every model gets the same ones."""

import math
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.numerics.partitions import Division, divide, folds
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.preprocessor import Preprocessor, fit_scaler
from elmbench.protocol.rules import SMALL_FOLD, Protocol
from elmbench.protocol.scenarios import CLEAN, Scenario
from elmbench.seeds import Streams

_UCI_SEED, _UCI_TRAIN = 1, 0.9


@dataclass(frozen=True)
class Split:
    train: Indices
    test: Indices
    x_train: Matrix
    y_train: Vector
    x_test: Matrix
    y_test: Vector
    preprocessor: Preprocessor
    error_unit: float
    """Original units to one unit of a recorded error: the target's scale with no scenario."""

    @property
    def target_scaler(self) -> Scaler:
        return self.preprocessor.target


def repetition_streams(seed: int, dataset: Dataset, repetition: int) -> Streams:
    """A data set enters by its row count alone: renaming it, or editing a column, keeps its splits."""
    return Streams((seed, dataset.rows, repetition))


def training_size(rows: int, protocol: Protocol, fixed_test_rows: int = 0) -> int:
    """The rows of the largest training part. Groups can only come near it."""
    if fixed_test_rows:
        return rows - fixed_test_rows
    if protocol.folds:
        return rows - rows // protocol.folds
    if protocol.splits:
        return round(_UCI_TRAIN * rows)
    if isinstance(protocol.train, int):
        return protocol.train
    return math.ceil(round(protocol.train * rows, 6))  # training takes the odd row


def _uci_order(rows: int, number: int) -> Indices:
    """The suite drew its splits one after another from NumPy's old generator, whose stream is stable."""
    state = np.random.RandomState(_UCI_SEED)
    for _ in range(number - 1):
        state.permutation(rows)
    return state.permutation(rows)


def _round(protocol: Protocol, repetition: int) -> int:
    """Which division of the rows a repetition uses, counted from 1."""
    return (repetition - 1) // (protocol.folds or 1) + 1 if protocol.resample else 1


def split_rows(dataset: Dataset, protocol: Protocol, seed: int, repetition: int) -> Division:
    """Repetitions count from 1. With K folds, each K in a row make one round of cross-validation."""
    size, number = (
        training_size(dataset.rows, protocol, dataset.fixed_test_rows),
        _round(protocol, repetition),
    )
    if dataset.fixed_test_rows or protocol.splits:
        order = _uci_order(dataset.rows, number) if protocol.splits else np.arange(dataset.rows)
        return np.sort(order[:size]), np.sort(order[size:])
    rng = repetition_streams(seed, dataset, number).rng("split") if protocol.shuffle else None
    if protocol.folds:
        return folds(dataset.rows, protocol.folds, dataset.groups, rng)[(repetition - 1) % protocol.folds]
    return divide(dataset.rows, size, dataset.groups, rng)


def has_small_folds(dataset: Dataset, protocol: Protocol) -> bool:
    """Then a fold's RMSE or R² means little, and scores are pooled over the folds of a round."""
    if not protocol.folds or dataset.fixed_test_rows:
        return False
    fewest = dataset.rows // protocol.folds
    if dataset.groups is not None:
        sizes = np.sort(np.unique(dataset.groups, return_counts=True)[1])
        fewest = sizes[: len(sizes) // protocol.folds].sum()
    return bool(min(fewest, protocol.max_test or fewest) < SMALL_FOLD)


def make_split(
    dataset: Dataset, protocol: Protocol, seed: int, repetition: int, scenario: Scenario = CLEAN
) -> Split:
    whole, rest = split_rows(dataset, protocol, seed, repetition)
    is_fixed = dataset.fixed_test_rows or not protocol.shuffle
    streams = repetition_streams(seed, dataset, 1 if is_fixed else _round(protocol, repetition))
    test = rest
    if protocol.max_test and protocol.max_test < len(rest):
        test = np.sort(streams.rng("test rows").permutation(rest)[: protocol.max_test])

    def scale_rows(train: Indices) -> Indices:
        return train if protocol.scale_on == "train" else np.union1d(train, rest)

    seen, train = scenario.apply(dataset, whole, repetition_streams(seed, dataset, repetition))
    preprocessor = Preprocessor.fit(seen, protocol, train, scale_rows(train))
    x_train, x_test = (preprocessor.features(seen.inputs[rows]) for rows in (train, test))
    y_train, y_test = (preprocessor.target.apply(seen.target[rows]) for rows in (train, test))
    clean = fit_scaler(dataset.target[scale_rows(whole)], protocol, protocol.target_range)
    return Split(train, test, x_train, y_train, x_test, y_test, preprocessor, float(clean.unit))
