"""A repetition's training and test rows, encoded and scaled. Every model gets the same rows."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.training import Training
from elmbench.numerics.partitions import before_gap
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.protocol.scenarios import CLEAN, Scenario
from elmbench.protocol.splitters import Splitter
from elmbench.protocol.targets import target_kind


@dataclass(frozen=True)
class Split:
    train: Indices
    test: Indices
    training: Training
    test_inputs: Matrix
    """As the data set has them, with their gaps."""
    x_test: Matrix
    y_test: Vector
    preprocessor: Preprocessor
    error_unit: float
    """How many of the target's own units make one unit of a recorded error: its scale with no scenario."""
    naive_error: float | None = None
    """For a series with lags, this is MASE's divisor."""
    x_before: Matrix | None = None
    """For a model with state: all rows from the first that trains up to the first that is tested."""


def make_split(
    splitter: Splitter,
    repetition: int,
    scenario: Scenario = CLEAN,
    informed: bool = False,
    state: bool = False,
) -> Split:
    """Divide the rows, apply the scenario to the training rows, and fit the preprocessor to what is left.

    `informed` and `state` are the model's `informed_encoding` and `has_state`.
    """
    dataset, protocol, kind = splitter.dataset, splitter.protocol, target_kind(splitter.dataset)
    clean_train, test = before_gap(splitter.divide(repetition), splitter.gap)
    if protocol.max_test and protocol.max_test < len(test):
        rng = splitter.streams(splitter.round_of(repetition)).rng("test rows")
        test = np.sort(rng.permutation(test)[: protocol.max_test])

    def scale_rows(train: Indices) -> Indices:
        if protocol.scale_on == "train":
            return train
        return np.setdiff1d(np.arange(dataset.rows), np.setdiff1d(clean_train, train))

    streams = splitter.streams(repetition)
    seen, train = scenario.apply(dataset, clean_train, streams, kind)
    preprocessor = Preprocessor.fit(seen, protocol, train, scale_rows(train), informed)
    if np.isnan(test_inputs := seen.inputs[test]).any() or (informed and seen.levels):
        preprocessor = preprocessor.expecting_gaps(seen, train)
    training = preprocessor.training(seen, train, streams, splitter.groups, splitter.ordered)
    x_test = preprocessor.features(test_inputs)
    y_test = preprocessor.target.encode(seen.target[test])
    clean = kind.fit(dataset, scale_rows(clean_train), protocol)
    if state and (np.ptp(train) >= len(train) or np.ptp(test) >= len(test) or train[-1] > test[0]):
        raise ValueError("a model with state needs unbroken stretches of rows to fit, and then to test")
    return Split(
        train,
        test,
        training,
        test_inputs,
        x_test,
        y_test,
        preprocessor,
        clean.unit,
        dataset.series.naive_error(dataset.time.instants[test[0]])
        if dataset.series and dataset.time
        else None,
        preprocessor.features(seen.inputs[train[0] : test[0]]) if state else None,
    )
