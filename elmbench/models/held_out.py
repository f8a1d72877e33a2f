"""The training rows that a model sets aside to judge itself by."""

from elmbench.models.base import Training
from elmbench.numerics.partitions import Division, before_gap, divide, folds, forward_folds


def at_most(training: Training, rows: int | None) -> Training:
    if rows is None or len(training.y) <= rows:
        return training
    return training.subset(
        divide(len(training.y), rows, None, training.streams.rng("subsample"), training.strata)[0]
    )


def validation_rows(training: Training, share: float) -> Division:
    rows = len(training.y)
    rng = None if training.ordered else training.streams.rng("validation")
    return before_gap(
        divide(rows, rows - round(share * rows), training.groups, rng, training.strata), training.gap
    )


def training_folds(training: Training, count: int) -> list[Division]:
    if training.ordered:
        return forward_folds(len(training.y), count, training.groups, training.gap)
    return folds(len(training.y), count, training.groups, training.streams.rng("folds"), training.strata)
