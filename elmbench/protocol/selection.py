"""A grid as one model: each repetition picks its point on the training rows alone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, Training, ignore_progress
from elmbench.models.classifiers import Classifier
from elmbench.models.held_out import at_most, training_folds, validation_rows
from elmbench.models.memory import Need
from elmbench.models.networks.closed_form import ClosedForm
from elmbench.models.options import RowLimit
from elmbench.models.sharing import sharing_groups
from elmbench.numerics.prediction import Prediction
from elmbench.schema import Schema
from elmbench.stopwatch import Stopwatch

VALIDATION_SHARE = 0.3


def _rank(value: Any) -> tuple[float, str]:
    return (value if isinstance(value, int | float) else np.inf, repr(value))


def _unwrapped(model: Model) -> Model:
    return model.model if isinstance(model, Classifier) else model


class Selection(Schema):
    select: Literal["cv", "validation", "loo"]
    """Choose by cross-validation, on 30% of the training rows held out, or by closed-form leave-one-out."""
    select_folds: Annotated[int, Field(ge=2, le=100)] = 5
    """Folds of the cross-validation."""
    select_rows: RowLimit | None = None
    """Choose on at most this many training rows. The choice is refitted on all."""

    def objection(self, model: Model, ordered: bool) -> str | None:
        """Why this cannot tune the model, if it cannot."""
        if model.looks_at_test:
            return "select tunes on training rows alone, but this model looks at the test set"
        if self.select != "loo":
            return None
        if not isinstance(_unwrapped(model), ClosedForm):
            return "this model has no closed form for select: loo. Use select: cv."
        if ordered:
            return "with rows in order, select: loo would predict each row from later ones. Use select: cv."
        return None


@dataclass(frozen=True)
class Chosen(Fitted):
    """The fit of the candidate that won, with its values of the grid's options."""

    fitted: Fitted
    options: dict[str, Any]

    def predict(self, x: Matrix) -> Prediction:
        return self.fitted.predict(x)

    def predict_mean(self, x: Matrix) -> Vector:
        return self.fitted.predict_mean(x)

    def details(self) -> dict[str, Any]:
        return self.fitted.details() | {"selected": self.options}

    def ignored_rows(self) -> tuple[int, ...]:
        return self.fitted.ignored_rows()

    def learnt(self) -> dict[str, Any]:
        return self.fitted.learnt()


class Selected(Model):
    selection: Selection
    candidates: tuple[Model, ...]
    """The first of equals is chosen."""

    @cached_property
    def grid(self) -> dict[str, list[Any]]:
        """The options on which the candidates differ, with their values."""
        values: dict[str, dict[str, Any]] = {}
        for candidate in self.candidates:
            for name, value in candidate.options().items():
                values.setdefault(name, {})[repr(value)] = value
        return {
            name: sorted(seen.values(), key=_rank) for name, seen in sorted(values.items()) if len(seen) > 1
        }

    def _own_options(self, candidate: Model) -> dict[str, Any]:
        return {name: value for name, value in candidate.options().items() if name in self.grid}

    def options(self) -> dict[str, Any]:
        """Those that all candidates agree on, and the grid. The choice is in each repetition's record."""
        fixed = {name: value for name, value in self.candidates[0].options().items() if name not in self.grid}
        return fixed | self.selection.model_dump(exclude_defaults=True) | {"select_from": self.grid}

    @property
    def note(self) -> str | None:
        rows = self.selection.select_rows
        own = f"is tuned on at most {rows:,} training rows, then refits on all" if rows else None
        return "; ".join(filter(None, [own, self.candidates[0].note])) or None

    def for_numbers(self) -> Model:
        return Selected(
            selection=self.selection, candidates=tuple(one.for_numbers() for one in self.candidates)
        )

    def for_classes(self) -> Model:
        return Selected(
            selection=self.selection, candidates=tuple(one.for_classes() for one in self.candidates)
        )

    @property
    def informed_encoding(self) -> bool:
        return self.candidates[0].informed_encoding

    @property
    def weighs_forecasts(self) -> bool:
        return self.candidates[0].weighs_forecasts

    def warm_up(self) -> None:
        for candidate in self.candidates:
            candidate.warm_up()

    def memory(self, rows: int, inputs: int) -> Need:
        refit = max(candidate.memory(rows, inputs) for candidate in self.candidates)
        if self.selection.select != "loo":  # each fold is a fit to fewer rows
            return refit
        sample = min(rows, self.selection.select_rows or rows)
        tuning = max(model.left_out_memory(sample, inputs) for model in self._closed_forms)
        if tuning.bytes <= refit.bytes:
            return refit
        return replace(tuning, advice=f"Tune on fewer rows with select_rows. {refit.advice}".rstrip())

    @property
    def _closed_forms(self) -> tuple[ClosedForm, ...]:
        return cast(tuple[ClosedForm, ...], tuple(map(_unwrapped, self.candidates)))

    def choose(self, training: Training) -> Model:
        for candidate in self.candidates:
            if objection := self.selection.objection(candidate, training.ordered):
                raise ValueError(objection)
        with training.stopwatch.timing("select"):
            sample = at_most(training, self.selection.select_rows)
            sample = replace(sample, progress=ignore_progress, stopwatch=Stopwatch(), needs_intervals=False)
            if self.selection.select == "loo":
                return self._best_left_out(sample, training.progress)
            return self.candidates[self._losses(sample, training.progress).argmin()]

    def fit(self, training: Training) -> Chosen:
        model = self.choose(training)
        return Chosen(model.fit(replace(training, progress=ignore_progress)), self._own_options(model))

    @contextmanager
    def _trying(self, models: Sequence[Model]) -> Iterator[None]:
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

    def _best_left_out(self, sample: Training, progress: Callable[[float], None]) -> Model:
        if len(sample.y if sample.groups is None else np.unique(sample.groups)) < 2:
            raise ValueError(
                f"cannot leave anything out of 1 {'sample' if sample.groups is None else 'group'}"
            )
        groups, finalists = sharing_groups(self.candidates), list[tuple[Model, float]]()
        for done, group in enumerate(groups, start=1):
            models = [self._closed_forms[position] for position in group]
            with self._trying(models):
                if isinstance(self.candidates[0], Classifier):
                    winner, loss = models[0].best_left_out(models, models[0].as_columns(sample))
                    finalists.append((winner.for_classes(), loss))
                else:
                    finalists.append(models[0].best_left_out(models, sample))
            progress(done / (len(groups) + 1))
        return min(finalists, key=lambda finalist: finalist[1])[0]

    def _losses(self, sample: Training, progress: Callable[[float], None]) -> Vector:
        if self.selection.select == "cv":
            divisions = training_folds(sample, self.selection.select_folds)
        else:
            divisions = [validation_rows(sample, VALIDATION_SHARE)]
        totals = np.zeros(len(self.candidates))
        for done, (fit, score) in enumerate(divisions, start=1):
            training, held = sample.subset(fit), sample.subset(score)
            for group in sharing_groups(self.candidates):
                models = [self.candidates[position] for position in group]
                with self._trying(models):
                    sharing = replace(training, shared=models[0].share(models, training))
                for position, model in zip(group, models, strict=True):
                    with self._trying([model]):
                        rows = model.model.weighted(held) if isinstance(model, Classifier) else held
                        totals[position] += model.fit(sharing).loss(rows)
            progress(done / (len(divisions) + 1))
        return np.where(np.isnan(totals), np.inf, totals)
