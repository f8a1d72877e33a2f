"""A grid as one model, which picks its point on the training rows. Under `select: test` the runner does."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Annotated, Any, Literal, Self, cast

import numpy as np
from pydantic import Field, InstanceOf

from elmbench.arrays import Vector
from elmbench.models.base import Fitted, Model, NeedsTestRowsError
from elmbench.models.classifiers import Classifier
from elmbench.models.folds import at_most, training_folds, validation_rows
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.closed_form import ClosedForm
from elmbench.models.networks.sweep import Folds, Sweep
from elmbench.models.options import RowLimit
from elmbench.models.out_of_fold import ready_for, refits, with_shared_work
from elmbench.models.sharing import sharing_groups
from elmbench.models.training import Training, ignore_progress
from elmbench.models.wrapper import FittedWrapper, Wrapper
from elmbench.numerics.partitions import Division
from elmbench.protocol.evaluation.judging import Judge
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.schema import Schema
from elmbench.stopwatch import Stopwatch

VALIDATION_SHARE = 0.3


def in_order(values: Iterable[Any]) -> list[Any]:
    """Sort an option's values: the numbers first, and then the others by their text."""
    return sorted(
        values, key=lambda value: (value if isinstance(value, int | float) else np.inf, repr(value))
    )


def _unwrapped(model: Model) -> Model:
    return model.model if isinstance(model, Classifier) else model


def _wrapped_as(candidate: Model, model: Model) -> Model:
    return model.for_classes() if isinstance(candidate, Classifier) else model


class Selection(Schema):
    select: Literal["cv", "validation", "loo", "test"]
    """Choose by cross-validation, on 30% of the training rows held out, or by closed-form leave-one-out.
    test takes the best mean score on the test rows, as many papers do, and flatters the model."""
    select_folds: Annotated[int, Field(ge=2, le=100)] = 5
    """Folds of the cross-validation."""
    select_rows: RowLimit | None = None
    """Choose on at most this many training rows. The choice is refitted on all."""
    select_points: Annotated[int, Field(ge=1, le=10_000)] | None = None
    """Try only this many points of the grid, drawn by the seed."""
    select_by: str | None = None
    """The metric to choose by. The default is the squared error, or for classes the error rate."""

    def objection(self, model: Model, ordered: bool) -> str | None:
        """Return the reason why this cannot tune the model, or None if it can."""
        if model.looks_at_test:
            return "select cannot tune a model that looks at the test set itself"
        if model.has_state and self.select_rows:
            return "this model has state and needs every row, so select_rows cannot apply"
        if self.select_by == "log_likelihood" and isinstance(_unwrapped(model), ClosedForm):
            return "select_by: log_likelihood needs intervals, and this model gives none"
        if self.select != "loo":
            return None
        if not isinstance(_unwrapped(model), ClosedForm):
            return "this model has no closed form for select: loo. Use select: cv."
        if ordered:
            return "with rows in order, select: loo would predict each row from later ones. Use select: cv."
        return None


@dataclass(frozen=True)
class Chosen(FittedWrapper):
    """The fit of the candidate that won, with its values of the grid's options."""

    options: dict[str, Any]

    def details(self) -> dict[str, Any]:
        return super().details() | {"selected": self.options}


class Selected(Wrapper):
    selection: Selection
    candidates: tuple[Model, ...]
    """The first of equals is chosen."""
    sweep: InstanceOf[Sweep] = Sweep()
    """For closed-form networks: each candidate stands for itself at all these sizes and penalties."""
    metric: InstanceOf[Metric] | None = None
    """The one that `select_by` names."""
    chosen: int | None = None
    """Under `select: test`: the position among `points` that the runner has found best."""

    @property
    def inner(self) -> Model:
        """The candidates differ only in their options, so the first speaks for all."""
        return self.candidates[0]

    @property
    def size(self) -> int:
        return len(self.candidates) * math.prod(self.sweep.shape)

    @property
    def looks_at_test(self) -> bool:
        return self.selection.select == "test"

    @property
    def has_closed_form(self) -> bool:
        return isinstance(_unwrapped(self.inner), ClosedForm)

    def point(self, position: int) -> Model:
        """Return the model at this position among `points`."""
        at, size, cost = map(int, np.unravel_index(position, (len(self.candidates), *self.sweep.shape)))
        return _wrapped_as(self.inner, self.sweep.at(_unwrapped(self.candidates[at]), size, cost))

    def points(self) -> Iterator[Model]:
        """Return a model for each point of the grid."""
        return map(self.point, range(self.size))

    @cached_property
    def grid(self) -> dict[str, list[Any]]:
        """The options on which the candidates differ, with their values."""
        values: dict[str, dict[str, Any]] = {}
        for candidate in self.candidates:
            for name, value in candidate.options().items():
                values.setdefault(name, {})[repr(value)] = value
        for name, swept in self.sweep.axes.items():
            values[name] = {
                repr(value): list(value) if isinstance(value, tuple) else value for value in swept
            }
        return {name: in_order(seen.values()) for name, seen in sorted(values.items()) if len(seen) > 1}

    def _own_options(self, candidate: Model) -> dict[str, Any]:
        return {name: value for name, value in candidate.options().items() if name in self.grid}

    def options(self) -> dict[str, Any]:
        """Return the options that all candidates agree on, and the grid. Records hold the choice."""
        fixed = {name: value for name, value in self.candidates[0].options().items() if name not in self.grid}
        return fixed | self.selection.model_dump(exclude_defaults=True) | {"select_from": self.grid}

    @property
    def note(self) -> str | None:
        rows = self.selection.select_rows
        own = f"is tuned on at most {rows:,} training rows, then refits on all" if rows else None
        seen = (
            "has the point of its grid with the best mean score on the test rows"
            if self.looks_at_test
            else None
        )
        return "; ".join(filter(None, [seen, own, self.inner.note])) or None

    def _with(self, candidates: Iterable[Model], of_classes: bool) -> "Selected":
        if self.metric and not self.metric.part and self.metric.of_classes != of_classes:
            kind = "classes" if self.metric.of_classes else "a numeric target"
            raise ValueError(f"has select_by: {self.metric.name}, which is for {kind}")
        return self.model_copy(update={"candidates": tuple(candidates)})

    def for_numbers(self) -> Model:
        return self._with((one.for_numbers() for one in self.candidates), of_classes=False)

    def for_classes(self) -> Model:
        return self._with((one.for_classes() for one in self.candidates), of_classes=True)

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        """The candidates share work only inside `fit`, so nothing is held between cells."""
        return 0

    def warm_up(self) -> None:
        for candidate in self.candidates:
            candidate.warm_up()

    def memory(self, rows: int, inputs: int) -> Need:
        largest = [self.sweep.at(_unwrapped(candidate), -1, 0) for candidate in self.candidates]
        refit = max(model.memory(rows, inputs) for model in largest)
        if not isinstance(largest[0], ClosedForm):  # each fold is a fit to fewer rows
            return refit
        sample = min(rows, self.selection.select_rows or rows)
        if self.selection.select == "loo":
            tuning = max(cast(ClosedForm, model).left_out_memory(sample, inputs) for model in largest)
        else:  # the held-out rows' hidden layer is kept whole
            held = sample / self.selection.select_folds if self.selection.select == "cv" else sample / 3
            tuning = replace(refit, bytes=refit.bytes + 2 * FLOAT * held * getattr(largest[0], "neurons", 0))
        if tuning.bytes <= refit.bytes:
            return refit
        return replace(tuning, advice=f"Tune on fewer rows with select_rows. {refit.advice}".rstrip())

    def choose(self, training: Training) -> Model:
        if objection := self.selection.objection(self.candidates[0], training.folds.ordered):
            raise ValueError(objection)
        if self.looks_at_test:
            if self.chosen is None:
                raise NeedsTestRowsError("select: test")
            return self.point(self.chosen)
        needs_intervals = bool(
            self.metric and (self.metric.needs_distribution or self.metric.needs_probabilities)
        )
        with training.context.stopwatch.timing("select"):
            sample = at_most(training, self.selection.select_rows)
            sample = sample.for_refits().with_context(stopwatch=Stopwatch(), needs_intervals=needs_intervals)
            if self.has_closed_form:
                return self._best_swept(sample, training.context.progress)
            return self.candidates[self._losses(sample, training.context.progress).argmin()]

    def fit(self, training: Training) -> Chosen:
        model = self.choose(training)
        return Chosen(model.fit(training.with_context(progress=ignore_progress)), self._own_options(model))

    @contextmanager
    def trying(self, models: Sequence[Model]) -> Iterator[None]:
        """Add to any error a note of the point at which it came."""
        try:
            yield
        except Exception as error:
            first, *others = map(self._own_options, models)
            common = {
                name: value for name, value in first.items() if all(own.get(name) == value for own in others)
            }
            if common:
                error.add_note(f"[while select tried {common}]")
            raise

    def _divisions(self, sample: Training) -> list[Division]:
        if self.selection.select == "cv":
            return training_folds(sample, self.selection.select_folds)
        if self.selection.select == "validation":
            return [validation_rows(sample, VALIDATION_SHARE)]
        if sample.independent_rows < 2:
            unit = "sample" if sample.folds.groups is None else "group"
            raise ValueError(f"cannot leave anything out of 1 {unit}")
        return []

    def _judge(self, candidate: Model, rows: Training) -> Judge:
        return Judge.of(
            candidate.model.weighted(rows) if isinstance(candidate, Classifier) else rows, self.metric
        )

    def _best_swept(self, sample: Training, progress: Callable[[float], None]) -> Model:
        divisions, finalists = self._divisions(sample), []
        for done, candidate in enumerate(self.candidates, start=1):
            model = cast(ClosedForm, _unwrapped(candidate))
            folds = [(rows, self._judge(candidate, sample.subset(rows[1]))) for rows in divisions]
            with self.trying([self.sweep.at(model, end, end) for end in (0, -1)]):
                if self.selection.select == "loo":
                    finalists.append(model.best_left_out(self.sweep, sample, self._judge(candidate, sample)))
                else:
                    finalists.append(model.best_held_out(self.sweep, sample, folds))
            progress(done / (len(self.candidates) + 1))
        return _wrapped_as(self.candidates[0], min(finalists, key=itemgetter(1))[0])

    def swept_losses(self, training: Training, folds: Folds) -> Vector:
        """Return the loss of each point of a closed form on these folds, in the order of `points`."""
        found = []
        for done, candidate in enumerate(self.candidates, start=1):
            model = cast(ClosedForm, _unwrapped(candidate))
            with self.trying([self.sweep.at(model, end, end) for end in (0, -1)]):
                found.append(model.held_out_losses(self.sweep, training.for_refits(), folds))
            training.context.progress(done / (len(self.candidates) + 1))
        return np.ravel(found)

    def fit_each(self, training: Training) -> Iterator[tuple[int, Fitted]]:
        """Yield each point's position and fit, one at a time so that few are held in memory."""
        points = list(self.points()) if self.sweep.axes else self.candidates
        for group in sharing_groups(points):
            models = [points[position] for position in group]
            with self.trying(models):
                sharing = with_shared_work(models, training)
            for position, model in zip(group, models, strict=True):
                with self.trying([model]):
                    fitted = model.fit(sharing)
                yield position, fitted

    def _losses(self, sample: Training, progress: Callable[[float], None]) -> Vector:
        divisions, totals = self._divisions(sample), np.zeros(len(self.candidates))
        for done, (fits, rows) in enumerate(refits(self.fit_each, sample, divisions), start=1):
            held = sample.subset(rows)
            for position, fitted in fits:
                with self.trying([model := self.candidates[position]]):
                    totals[position] += self._judge(model, held).of_fitted(ready_for(rows, fitted, sample))
            progress(done / (len(divisions) + 1))
        return np.where(np.isnan(totals), np.inf, totals)
