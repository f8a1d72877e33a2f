"""Working out the profile that a saved model keeps of its inputs."""

from collections.abc import Collection, Iterator

import numpy as np

from elmbench.arrays import Vector
from elmbench.fitting.fit import Fit
from elmbench.numerics.calibrator import independent_share
from elmbench.saved.profile import Profile, Spread, shares_at

_COMMON = 0.02  # a category with a smaller share is not followed


def _usual(column: Vector, is_text: bool) -> float:
    if is_text:
        return float(np.bincount(column.astype(np.intp)).argmax())
    return np.nan if np.isnan(column).mean() > 0.5 else float(np.nanmedian(column))


def _is_counter(values: Vector) -> bool:
    """Say whether the values number the rows, so that new rows are bound to have others."""
    is_dense = np.ptp(values) < 2 * len(values) and (values == values.round()).all()
    return bool(is_dense and len(np.unique(values)) == len(values))


def _rows_alike(fit: Fit, values: Vector, recognised: Collection[int]) -> float:
    """Return how many rows tell as much of an input as one independent row would."""
    dataset = fit.dataset
    groups = [fit.training.independent_rows] if dataset.groups is not None else []
    groups += [len(np.unique(dataset.inputs[:, at])) for at in recognised]
    ranks = np.searchsorted(np.sort(values), values)
    in_time = 1 / independent_share(ranks - ranks.mean()) if fit.training.folds.ordered else 1.0
    return max(dataset.rows / min(groups, default=dataset.rows), in_time)


def _marks(fit: Fit) -> dict[int, Vector]:
    """The marks of numbers are the quantiles that the model keeps anyway, so they disclose nothing more."""
    dataset, copula = fit.dataset, fit.preprocessor.copula
    found = (
        dict(zip(copula.columns.tolist(), map(np.unique, copula.quantiles.T), strict=True)) if copula else {}
    )
    for at in dataset.levels:
        found[at] = np.flatnonzero(
            np.bincount(dataset.inputs[:, at].astype(np.intp)) >= _COMMON * dataset.rows
        )
    return found


def _spreads(fit: Fit, recognised: Collection[int]) -> Iterator[Spread]:
    dataset = fit.dataset
    for at, marks in _marks(fit).items():
        values, is_text = dataset.inputs[~np.isnan(dataset.inputs[:, at]), at], at in dataset.levels
        if len(marks) and at not in (*recognised, *dataset.dates, fit.time_input) and not _is_counter(values):
            alike = _rows_alike(fit, values, recognised)
            yield Spread(at, marks, shares_at(marks, values, is_text), len(values), alike)


def profile_of(fit: Fit, recognised: Collection[str]) -> Profile:
    """Times, row numbers and the inputs by which rows are `recognised` are expected to drift."""
    dataset = fit.dataset
    usual = np.array([_usual(column, at in dataset.levels) for at, column in enumerate(dataset.inputs.T)])
    reads_other_rows = fit.model.has_state or fit.fitted.details().get("row_by_row")
    spreads = _spreads(fit, [dataset.input_names.index(name) for name in recognised])
    return Profile(None if reads_other_rows else usual, list(spreads))
