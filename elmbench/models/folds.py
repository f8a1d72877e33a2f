"""Dividing the training rows by their fold rule, so that a model can be judged on unseen rows."""

from elmbench.models.training import Training
from elmbench.numerics.partitions import Division, before_gap, divide, folds, forward_folds

_ENOUGH_ROWS = 1000  # so many errors fix a 95% interval's coverage to within about a point
_FEW_ROWS = 300  # with fewer, a fit without a fifth of the rows would be another model


def at_most(training: Training, rows: int | None) -> Training:
    if rows is None or len(training.y) <= rows:
        return training
    return training.subset(
        divide(len(training.y), rows, None, training.streams.rng("subsample"), training.strata)[0]
    )


def validation_rows(training: Training, share: float) -> Division:
    """Hold out one share of the rows: the last ones if they are in order, and otherwise random ones."""
    rows, rule = len(training.y), training.folds
    rng = None if rule.ordered else training.streams.rng("validation")
    return before_gap(divide(rows, rows - round(share * rows), rule.groups, rng, training.strata), rule.gap)


def training_folds(training: Training, count: int) -> list[Division]:
    """Return each fold's rows to fit and rows to judge. Rows in order are judged by earlier ones alone."""
    rows, rule = len(training.y), training.folds
    if rule.ordered:
        return forward_folds(rows, count, rule.groups, rule.gap)
    return folds(rows, count, rule.groups, training.streams.rng("folds"), training.strata)


def judging_folds(training: Training, count: int | None = None, enough: int = _ENOUGH_ROWS) -> list[Division]:
    """Return the last folds that together judge `enough` rows, or none if there are too few rows."""
    if training.independent_rows < 3:
        return []
    found, judged = list[Division](), 0
    for fit, held in reversed(training_folds(training, count or (10 if len(training.y) < _FEW_ROWS else 5))):
        if judged < enough and len(fit) > 1:
            found.insert(0, (fit, held))
            judged += len(held)
    return found
