"""The one recipe for a stacked committee, whether the target holds numbers or classes.

It tidies the rows, fits a table of members, has them answer for rows that they had not seen, and fits a
combiner to those answers. The fold rule decides how rows are unseen: left out, or later than the others.
"""

import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.errors import ConvergenceWarning
from elmbench.models.base import Fitted, Refit
from elmbench.models.classifiers import class_shares
from elmbench.models.folds import at_most, judging_folds, training_folds
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.sample import Sample
from elmbench.models.out_of_fold import refits
from elmbench.models.stacked import class_members, number_members, second_stage
from elmbench.models.stacked.answers import Answers, UnseenAnswers
from elmbench.models.stacked.class_combiner import class_offsets, fit_class_combiner
from elmbench.models.stacked.extrapolation import Extrapolation
from elmbench.models.stacked.member_table import Effort, Found, Member, Problem, fit_members, shares
from elmbench.models.stacked.number_combiner import fit_number_combiner, target_bounds
from elmbench.models.stacked.number_members import EUCLIDEAN
from elmbench.models.stacked.outliers import wild_rows
from elmbench.models.stacked.pieces import Blend
from elmbench.models.stacked.stack import ClassStack, Combiner, Members, Stack, Workings
from elmbench.models.stacked.tidy_rows import TidyRows, varying_inputs, without_pasted_copies
from elmbench.models.standardised import fit_on_standardised_inputs, fit_standardised
from elmbench.models.training import Context, Training
from elmbench.numerics.partitions import Division
from elmbench.numerics.repeats import first_rows, row_codes
from elmbench.numerics.scaling import Scaler

_STRETCHES, _JUDGED, _FEWEST_TO_FIT = 5, 3, 6  # fits to the first 40%, 60% and 80% predict the next 20%
_STAND_IN_FOLDS, _STAND_IN_ROWS, _STAND_IN_JUDGED = 4, 1200, 400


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


@dataclass(frozen=True)
class _Pass:
    """One fit of the table of members."""

    tidy: TidyRows
    candidates: Found
    failures: dict[str, str]
    is_tuned_in_folds: bool

    def edge(self) -> Extrapolation | None:
        if (trend := self.candidates.get(EUCLIDEAN)) is None or trend.variances is None:
            return None
        return Extrapolation.of(self.tidy.sample.x, trend.piece, np.asarray(trend.relevance))

    def members(self, names: Sequence[str], used: Collection[str], with_edge: bool) -> Members:
        pieces = [self.candidates[name].piece if name in used else None for name in names]
        return Members(pieces, self.edge() if with_edge else None)

    def relevances(self, names: Sequence[str]) -> Matrix:
        return np.array(
            [np.zeros(self.tidy.sample.x.shape[1]) + self.candidates[name].relevance for name in names]
        )

    def space(self) -> Expansion | None:
        """Return the member that finds the second stage's neighbours, if the rows call for that stage."""
        sample, found = self.tidy.sample, self.candidates.get(EUCLIDEAN)
        if not found or found.variances is None or sample.groups is not None:
            return None
        piece: Any = found.piece.pieces[0] if isinstance(found.piece, Blend) else found.piece
        return piece if len(sample.y) > second_stage.FEWEST_ROWS else None


@dataclass(frozen=True)
class Recipe:
    effort: Effort
    table: Sequence[Member]
    tuning_folds: Callable[[Sample, np.random.Generator], list[Division]] | None
    """It is None for rows in order, whose tuning never sees the rows that judge it."""

    def _pass(
        self, training: Training, tunings: dict[str, Any], only: Collection[str] | None = None
    ) -> _Pass:
        tidy, streams = TidyRows.of(training), training.streams
        in_folds = self.tuning_folds if only is None else None
        divisions = in_folds(tidy.sample, streams.rng("folds")) if in_folds else []
        problem = Problem.of(tidy.sample, divisions, self.effort, streams)
        found = fit_members(self.table, problem, training.context, tunings, only)
        return _Pass(tidy, found.candidates, found.failures, bool(divisions))

    def _stand_ins(self, training: Training, whole: _Pass, used: list[str]) -> list[Refit[Members]]:
        """Solve the members again without some rows, each under its first tuning."""

        def solved(rows: Training) -> _Pass:
            tunings = {name: whole.candidates[name].tunings[:1] for name in used}
            return self._pass(at_most(rows, _STAND_IN_ROWS), tunings, used)

        divisions = judging_folds(training, _STAND_IN_FOLDS, _STAND_IN_JUDGED)
        return [
            Refit(own.members(list(whole.candidates), used, with_edge=False), rows)
            for own, rows in refits(solved, replace(training, context=Context()), divisions)
            if own.candidates.keys() == set(used)
        ]

    def fit(self, training: Training, sources: Indices, columns: Indices) -> Fitted:
        """Fit the stack to standardised rows, which are the caller's rows `sources` and inputs `columns`."""
        forwards, cache = forward_divisions(training), training.context.tunings
        passes, progress = count(), training.context.progress

        def one_pass(rows: Training, only: Collection[str] | None = None) -> _Pass:
            done = next(passes)
            rows = rows.with_context(progress=lambda share: progress((done + share) / (len(forwards) + 1)))
            key = done, len(forwards), columns.tobytes()
            return self._pass(rows, cache.setdefault(key, {}) if forwards and cache is not None else {}, only)

        whole = one_pass(training)
        earlier = list(refits(partial(one_pass, only=whole.candidates), training, forwards))
        failures = {
            name: why for own in (*(one for one, _ in earlier), whole) for name, why in own.failures.items()
        }
        for name, reason in failures.items():
            warnings.warn(f"its member {name!r} failed, and is left out: {reason}", ConvergenceWarning, 2)
        names = [name for name in whole.candidates if all(name in own.candidates for own, _ in earlier)]
        if not names:
            return class_shares(training)

        if forwards:
            judged, space = np.concatenate([rows for _, rows in earlier]), None
            unseen = UnseenAnswers(
                training.subset(judged), _later_answers(earlier, names, training), np.arange(len(judged))
            )
        else:
            judged, space = np.arange(len(training.y)), whole.space()
            unseen = UnseenAnswers(training, _left_out_answers(whole, space), whole.tidy.places)
        unseen = replace(unseen, training=replace(unseen.training, context=Context()))
        # Rows in order are judged by nothing that later rows have tuned, so the earliest pass speaks here.
        relevances = (earlier[0].fitted if earlier else whole).relevances(names)
        fit_combiner = _combining(training, whole, relevances, bool(forwards))
        combiner = fit_combiner(unseen)
        used = [name for name, is_used in zip(names, combiner.used, strict=True) if is_used]

        def refit_members() -> list[Refit[Members]]:
            found = [Refit(own.members(names, used, with_edge=True), rows) for own, rows in earlier]
            return [
                Refit(own, sources[rows]) for own, rows in found or self._stand_ins(training, whole, used)
            ]

        return (ClassStack if training.classes else Stack)(
            columns,
            whole.members(names, used, with_edge=bool(forwards)),
            combiner,
            weights=dict(zip(names, shares(combiner.weights).tolist(), strict=True)),
            relevance=None if training.classes else shares(combiner.weights @ whole.relevances(names)),
            space=space if combiner.second_stage else None,
            failures=failures,
            workings=Workings(unseen, sources[judged], fit_combiner, refit_members),
        )


def _left_out_answers(whole: _Pass, space: Expansion | None) -> Answers:
    variances = [one.variances for one in whole.candidates.values() if one.variances is not None]
    return Answers(
        np.array([one.means for one in whole.candidates.values()]),
        np.array(variances) if variances else None,
        second_stage.neighbours(space, None) if space else None,
    ).subset(whole.tidy.places)


def _later_answers(earlier: Sequence[Refit[_Pass]], names: list[str], training: Training) -> Answers:
    each = ((own.members(names, names, with_edge=True), training.x[rows]) for own, rows in earlier)
    return Answers.joined([Answers.of(one.pieces, one.edge, x, not training.classes) for one, x in each])


def _combining(
    training: Training, whole: _Pass, relevances: Matrix, is_forwards: bool
) -> Callable[[UnseenAnswers], Combiner]:
    tuning_saw_rows = not (is_forwards or whole.is_tuned_in_folds)
    if training.classes:
        return partial(fit_class_combiner, offsets=class_offsets(training), tuning_saw_rows=tuning_saw_rows)
    x, first = whole.tidy.sample.x, next(iter(whole.candidates.values()))
    edge = whole.edge() or Extrapolation.of(x, first.piece, relevances[0])
    return partial(
        fit_number_combiner,
        relevances=relevances,
        bounds=target_bounds(training),
        extrapolation=None if is_forwards else edge,
        tuning_price=2 * x.shape[1] / len(x) * tuning_saw_rows,  # Akaike's, for two parameters an input
        has_forecasts=bool(training.roles.forecasts),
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
        found = Recipe(effort, table, None if is_forwards else kind.tuning_folds).fit(rows, sources, columns)
        if not isinstance(found, Stack):
            return found
        if (relevance := found.relevance) is not None:
            relevance = np.zeros(scaled.x.shape[1])
            relevance[columns] = found.relevance
        return replace(found, relevance=relevance, wild_rows=tuple(wild.tolist()))

    if training.classes and not np.ptp(training.labels):
        return class_shares(training)
    return (fit_on_standardised_inputs if training.classes else fit_standardised)(fit, unscaled)
