"""A grid as one model: each repetition picks its point on the training rows alone."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from elmbench.arrays import Vector
from elmbench.models.base import Fitted, Model, Outcome, Training, Trial, ignore_progress, sharing_groups
from elmbench.models.held_out import at_most, training_folds, validation_rows
from elmbench.models.options import RowLimit
from elmbench.schema import Schema
from elmbench.stopwatch import Stopwatch

VALIDATION_SHARE = 0.3


def _rank(value: Any) -> tuple[float, str]:
    return (value if isinstance(value, int | float) else np.inf, repr(value))


class Selection(Schema):
    select: Literal["cv", "validation"]
    """Choose by cross-validation, or on 30% of the training rows held out."""
    select_folds: Annotated[int, Field(ge=2, le=100)] = 5
    """Folds of the cross-validation."""
    select_rows: RowLimit | None = None
    """Choose on at most this many training rows. The choice is refitted on all."""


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

    def warm_up(self) -> None:
        for candidate in self.candidates:
            candidate.warm_up()

    def choose(self, training: Training) -> Model:
        with training.stopwatch.timing("select"):
            return self.candidates[self._squared_errors(replace(training, stopwatch=Stopwatch())).argmin()]

    def fit(self, training: Training) -> Fitted:
        return self.choose(training).fit(replace(training, progress=ignore_progress))

    def evaluate(self, trial: Trial, prepared: Any) -> Outcome:
        chosen = self.choose(trial.training)
        trial = replace(trial, training=replace(trial.training, progress=ignore_progress))
        outcome = chosen.evaluate(trial, chosen.prepare([chosen], trial))
        return replace(outcome, details={**outcome.details, "selected": self._own_options(chosen)})

    def _squared_errors(self, training: Training) -> Vector:
        sample = replace(at_most(training, self.selection.select_rows), progress=ignore_progress)
        if self.selection.select == "cv":
            divisions = training_folds(sample, self.selection.select_folds)
        else:
            divisions = [validation_rows(sample, VALIDATION_SHARE)]
        totals = np.zeros(len(self.candidates))
        for done, (fit, score) in enumerate(divisions, start=1):
            trial = Trial(sample.subset(fit), sample.x[score])
            for group in sharing_groups(self.candidates):
                models = [self.candidates[position] for position in group]
                prepared = models[0].prepare(models, trial)
                for position, model in zip(group, models, strict=True):
                    try:
                        errors = model.evaluate(trial, prepared).test.mean - sample.y[score]
                    except Exception as error:
                        error.add_note(f"[while select tried {self._own_options(model)}]")
                        raise
                    totals[position] += errors @ errors
            training.progress(done / (len(divisions) + 1))
        return np.where(np.isnan(totals), np.inf, totals)
