"""How a model does on rows that it has not seen. All refitting over folds goes through `refits`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.errors import noting_convergence
from elmbench.models.base import Fitted, Model, OutOfFold, Refit, T
from elmbench.models.folds import judging_folds
from elmbench.models.training import Training
from elmbench.numerics.calibrator import Calibrator
from elmbench.numerics.partitions import Division
from elmbench.numerics.prediction import Prediction

FOLDS = 5


class Rows(Protocol):
    def subset(self, rows: Indices) -> Self: ...


AnyRows = TypeVar("AnyRows", bound=Rows)


def refits(fit: Callable[[AnyRows], T], rows: AnyRows, divisions: Iterable[Division]) -> Iterator[Refit[T]]:
    """Call `fit` on the first side of each division, and yield what it returns with the other side."""
    for known, held in divisions:
        yield Refit(fit(rows.subset(known)), held)


def ready_for(rows: Indices, fitted: Fitted, training: Training) -> Fitted:
    """Let a fit with state read the rows up to these held-out ones, where a gap has kept some from it."""
    return fitted.after(training.x[: rows[0]]) if training.folds.gap else fitted


def collected(answers: Sequence[tuple[Any, Indices]], fits: Sequence[Refit[Fitted]] = ()) -> OutOfFold:
    """Join the folds' predictions, each of which comes with the rows that it is for."""
    if not answers:
        return OutOfFold(np.arange(0), Prediction(np.empty(0)))
    predictions, rows = zip(*answers, strict=True)
    return OutOfFold(np.concatenate(rows), type(predictions[0]).joined(predictions), fits)


def out_of_fold(
    model: Model | Callable[[Training], Fitted],
    training: Training,
    divisions: Sequence[Division] | None = None,
    fitted: Fitted | None = None,
) -> OutOfFold:
    """Predict training rows, each by a fit that has not seen it. Rows in order come back in their order.

    Args:
        model: The model, or a function that fits one.
        training: The rows, and the rule for dividing them.
        divisions: The folds. By default they are as many of five as judge 1,000 rows.
        fitted: The model's fit to all these rows. If it has a closed form, nothing is refitted.
    """
    if fitted is not None and (found := fitted.out_of_fold(training)) is not None:
        return found
    divisions = judging_folds(training, FOLDS) if divisions is None else divisions
    fits = list(refits(model.fit if isinstance(model, Model) else model, training, divisions))
    return collected(
        [(ready_for(rows, one, training).predict(training.x[rows]), rows) for one, rows in fits], fits
    )


def with_shared_work(models: Sequence[Model], training: Training) -> Training:
    """Do the work that the models of a grid have in common, and leave it where their `fit` finds it."""
    return training.with_context(shared=models[0].share(models, training))


@dataclass(frozen=True)
class SharedFolds:
    """Folds on which the models of a grid have done their common work, so that each is quick to refit."""

    folds: list[tuple[Training, Indices, Matrix]]
    """Each fold's rows to fit, and the positions and inputs of its other rows."""

    @classmethod
    def of(cls, models: Sequence[Model], training: Training, divisions: Sequence[Division]) -> Self:
        each = refits(partial(with_shared_work, models), training.for_refits(), divisions)
        return cls([(fold, rows, training.x[rows]) for fold, rows in each])

    def out_of_fold(self, predict: Callable[[Training, Matrix], Prediction]) -> OutOfFold[Prediction]:
        """Collect what `predict` returns when it is given each fold's rows to fit and inputs to answer."""
        with noting_convergence([]):  # a refit that stops short says nothing of the fit itself
            return collected([(predict(fold, x), rows) for fold, rows, x in self.folds])


def calibrator_of(found: OutOfFold[Prediction], training: Training) -> Calibrator:
    """Fit the calibrator to these errors, each in units of its standard deviation if it has one."""
    errors, std = training.y[found.rows] - found.prediction.mean, found.prediction.std
    return Calibrator.of(errors if std is None else errors / std, training.folds.ordered, training.folds.gap)
