"""The one recipe for a stacked committee, whether the target holds numbers or classes.

It tidies the rows, fits a table of members, has them answer for rows that they had not seen, and fits a
combiner to those answers. The fold rule decides how rows are unseen: left out, or later than the others.
"""

import warnings
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.models.base import Fitted, Refit
from elmbench.models.classifiers import class_shares
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import refits
from elmbench.models.stacked import class_members, number_members
from elmbench.models.stacked.answers import Answers, UnseenAnswers
from elmbench.models.stacked.class_combiner import class_offsets, fit_class_combiner
from elmbench.models.stacked.extrapolation import Extrapolation
from elmbench.models.stacked.member_table import Effort, shares
from elmbench.models.stacked.number_combiner import fit_number_combiner, target_bounds
from elmbench.models.stacked.number_members import EUCLIDEAN
from elmbench.models.stacked.outliers import wild_rows
from elmbench.models.stacked.passes import Pass, Passes
from elmbench.models.stacked.pieces import Piece
from elmbench.models.stacked.stack import ClassStack, Combiner, Stack, Workings
from elmbench.models.stacked.tidy_rows import varying_inputs, without_pasted_copies
from elmbench.models.standardised import fit_on_standardised_inputs, fit_standardised
from elmbench.models.training import Context, Training
from elmbench.numerics.partitions import Division
from elmbench.numerics.repeats import first_rows, row_codes
from elmbench.numerics.scaling import Scaler

_STRETCHES, _JUDGED, _FEWEST_TO_FIT = 5, 3, 6  # fits to the first 40%, 60% and 80% predict the next 20%


def forward_divisions(training: Training) -> list[Division]:
    """Return the earlier rows to fit and the later rows to judge by, or none if there are too few."""
    if not training.folds.ordered or training.independent_rows < _STRETCHES:
        return []
    found = training_folds(training, _STRETCHES - 1)[-_JUDGED:]
    return [(fit, judged) for fit, judged in found if len(fit) >= _FEWEST_TO_FIT]


def _wild(training: Training) -> Indices:
    if training.classes or training.roles.forecasts:  # a series' leap may be a new level
        return np.arange(0)
    x, y = (Scaler.standard(values).apply(values) for values in (training.x, training.y))
    whole = row_codes(x, y)
    first = first_rows(whole)
    return np.flatnonzero(
        np.isin(whole, wild_rows(x[first], y[first], training.streams.rng("stacked", "wild")))
    )


def _forecast_lines(unscaled: Training, columns: Indices) -> dict[str, tuple[Vector, float]]:
    """Express each naive forecast as a line in the standardised inputs, where it has units of its own."""
    inputs, target = Scaler.standard(unscaled.x), Scaler.standard(unscaled.y)
    return {
        name: (
            (columns == column) * inputs.unit[column] / target.unit,
            float((inputs.origin[column] - target.origin) / target.unit),
        )
        for name, column in unscaled.roles.forecasts.items()
    }


def _fit_passes(passes: Passes, training: Training, columns: Indices) -> tuple[Pass, list[Refit[Pass]]]:
    """Fit the members to all the rows, and for rows in order the same members to each run of earlier rows."""
    forwards, context, steps = forward_divisions(training), training.context, count()
    cache = context.tunings if forwards and context.tunings is not None else {}

    def fit(rows: Training, only: Collection[str] | None = None) -> Pass:
        done = next(steps)
        rows = rows.with_context(
            progress=lambda share: context.progress((done + share) / (len(forwards) + 1))
        )
        return passes.fit(rows, cache.setdefault((done, len(forwards), columns.tobytes()), {}), only)

    whole = fit(training)
    return whole, list(refits(partial(fit, only=whole.candidates), training, forwards))


def _unseen_answers(
    training: Training, whole: Pass, earlier: list[Refit[Pass]], names: list[str]
) -> tuple[UnseenAnswers, Indices]:
    """Return what the members say of rows that they had not seen, and which rows those are."""
    if not earlier:
        return UnseenAnswers(training, whole.left_out_answers(), whole.tidy.places), np.arange(
            len(training.y)
        )
    later = [
        own.pieces(names, names, with_edge=True).answers(training.x[rows], not training.classes)
        for own, rows in earlier
    ]
    judged = np.concatenate([rows for _, rows in earlier])
    return UnseenAnswers(training.subset(judged), Answers.joined(later), np.arange(len(judged))), judged


def _trend(whole: Pass) -> Piece:
    """Return what gives the slope beyond the range: the Euclidean kernel, unless a line does as well."""
    sample, curved = (
        whole.tidy.sample,
        whole.candidates.get(EUCLIDEAN) or next(iter(whole.candidates.values())),
    )
    if sample.groups is not None:  # the line is judged on single rows, which would favour it
        return curved.piece
    rivals = curved, number_members.straight_line(sample)
    return min(rivals, key=lambda one: np.sum((one.means - sample.y) ** 2)).piece


def _combining(
    training: Training, whole: Pass, relevances: Matrix, is_forwards: bool
) -> Callable[[UnseenAnswers], Combiner]:
    tuning_saw_rows = not (is_forwards or whole.is_tuned_in_folds)
    if training.classes:
        return partial(fit_class_combiner, offsets=class_offsets(training), tuning_saw_rows=tuning_saw_rows)
    x = whole.tidy.sample.x
    return partial(
        fit_number_combiner,
        relevances=relevances,
        bounds=target_bounds(training),
        extrapolation=None if is_forwards else Extrapolation.of(x, _trend(whole), relevances[0]),
        tuning_price=2 * x.shape[1] / len(x) * tuning_saw_rows,  # Akaike's, for two parameters an input
        has_forecasts=bool(training.roles.forecasts),
    )


def _follow(passes: Passes, training: Training, sources: Indices, columns: Indices) -> Fitted:
    """Fit the stack to standardised rows, which are the caller's rows `sources` and inputs `columns`."""
    whole, earlier = _fit_passes(passes, training, columns)
    every_pass = [*(own for own, _ in earlier), whole]
    failures = {name: reason for own in every_pass for name, reason in own.failures.items()}
    for name, reason in failures.items():
        warnings.warn(f"its member {name!r} failed, and is left out: {reason}", ConvergenceWarning, 2)
    if not (
        names := [name for name in whole.candidates if all(name in own.candidates for own in every_pass)]
    ):
        return class_shares(training)  # for numbers, a constant or a line is always left

    training = replace(training, context=Context())
    unseen, judged = _unseen_answers(training, whole, earlier, names)
    # The earliest pass gives the inputs' relevance, so no row in order is judged by what later ones tuned.
    fit_combiner = _combining(training, whole, every_pass[0].relevances(names), bool(earlier))
    combiner = fit_combiner(unseen)
    used = [name for name, is_used in zip(names, combiner.used, strict=True) if is_used]
    refitted = [Refit(own.pieces(names, used, with_edge=True), rows) for own, rows in earlier]
    stand_ins = refitted.copy if earlier else partial(passes.stand_ins, training, whole, used)
    return (ClassStack if training.classes else Stack)(
        columns,
        whole.pieces(names, used, with_edge=bool(earlier)),
        combiner,
        weights=dict(zip(names, shares(combiner.weights).tolist(), strict=True)),
        relevance=None if training.classes else shares(combiner.weights @ whole.relevances(names)),
        space=whole.space() if combiner.second_stage else None,
        failures=failures,
        workings=Workings(sources, unseen, judged, fit_combiner, stand_ins),
    )


def fit_stack(effort: Effort, training: Training) -> Fitted:
    """Set wild targets and pasted copies aside, standardise the other rows, and follow the recipe."""
    wild = _wild(training)
    sources = np.setdiff1d(without_pasted_copies(training), wild)
    unscaled = training.subset(sources)

    def fit(scaled: Training) -> Fitted:
        columns, is_forwards = varying_inputs(scaled.x), bool(forward_divisions(scaled))
        kind = class_members if scaled.classes else number_members
        table = kind.MEMBERS
        if is_forwards and not scaled.classes:
            table = number_members.members_in_order(_forecast_lines(unscaled, columns))
        rows = replace(scaled, x=scaled.x[:, columns], streams=scaled.streams.child("stacked"))
        if not is_forwards:  # so few rows cannot be judged in their order
            rows = replace(rows, folds=replace(rows.folds, ordered=False, gap=0))
        found = _follow(
            Passes(effort, table, None if is_forwards else kind.tuning_folds), rows, sources, columns
        )
        if not isinstance(found, Stack):
            return found
        if scaled.folds.ordered and not is_forwards:  # its left-out rows must not pass for later ones
            found = replace(found, workings=None)
        if (relevance := found.relevance) is not None:
            relevance = np.zeros(scaled.x.shape[1])
            relevance[columns] = found.relevance
        return replace(found, relevance=relevance, wild_rows=tuple(wild.tolist()))

    if training.classes and not np.ptp(training.labels):
        return class_shares(training)
    return (fit_on_standardised_inputs if training.classes else fit_standardised)(fit, unscaled)
