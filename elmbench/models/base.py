"""What a model is: its options as a typed class, and a way to fit."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.memory import FLOAT, Need
from elmbench.models.training import Training
from elmbench.schema import Schema

T = TypeVar("T")


class Refit(NamedTuple, Generic[T]):
    """A fit that was made without some rows, and those rows."""

    fitted: T
    rows: Indices


@dataclass(frozen=True)
class OutOfFold(Generic[T]):
    """Some of the training rows, and what a model predicted for each without having seen it."""

    rows: Indices
    prediction: T
    refits: Sequence[Refit["Fitted"]] = ()
    """The fits that made the predictions. A closed form has none."""


class Fitted(ABC, Generic[T]):
    """A fitted model. So that it can be stored, it is a frozen dataclass of arrays and plain values.

    It answers with a `Prediction` for numbers, or a `ClassPrediction` for classes.
    """

    @abstractmethod
    def predict(self, x: Matrix) -> T: ...

    def after(self, x: Matrix) -> Self:
        """Return this fit with the state that it has after reading the rows `x` from the series' start.

        `predict` goes on from the state, and never changes it. A new fit stands after its training rows.
        Only a model that declares `has_state` has one.
        """
        return self

    def details(self) -> dict[str, Any]:
        """Return what a record keeps of the fit. It must be small, and in JSON's types."""
        return {}

    def learnt(self) -> dict[str, Any]:
        """Return an estimator's fitted attributes, without their last underscore."""
        return {}

    def predict_mean(self, x: Matrix) -> Vector:
        """Return the point predictions alone: means, or for classes the codes."""
        prediction: Any = self.predict(x)
        return prediction.points

    def loss(self, rows: Training) -> float:
        """Return what `select` minimises, summed over held-out rows."""
        errors = self.predict_mean(rows.x) - rows.y
        return float(errors @ errors)

    def out_of_fold(self, training: Training) -> OutOfFold[T] | None:
        """Return what `out_of_fold` would find by refitting, if this model has a quicker way."""
        return None

    def stand_ins(self, training: Training) -> Sequence[Refit["Fitted"]]:
        """Return quick refits without some rows, which use the inputs as this fit does. Most have none."""
        return ()

    def ignored_rows(self) -> tuple[int, ...]:
        """Return the training rows that it left out because their targets cannot be right."""
        return ()

    def candidates(self) -> Sequence["Fitted"]:
        """Return rivals to stand for it in a run. The one with the least median test error does."""
        return ()


class Model(Schema):
    """The fields are the options. Most models define `fit` and nothing else."""

    revision: ClassVar[int] = 1
    """Raise it whenever the model's numbers or defaults change, so that its old records go stale."""

    def fit(self, training: Training) -> Fitted:
        raise NotImplementedError(f"{type(self).__name__} defines no fit method")

    def warm_up(self) -> None:
        """Import and compile what `fit` needs, so that this is not timed as fitting."""

    def warm_up_classes(self) -> None:
        self.warm_up()

    def for_numbers(self) -> "Model":
        """Return the model to fit to a numeric target, or raise ValueError with words to follow its name."""
        return self

    def for_classes(self) -> "Model":
        """Return the model to fit to classes, or raise ValueError with words to follow its name."""
        raise ValueError("is for a numeric target")

    def memory(self, rows: int, inputs: int) -> Need:
        """Estimate the memory that so many training rows need. The runner checks it before it starts."""
        return Need(FLOAT * rows * inputs)

    @property
    def informed_encoding(self) -> bool:
        """Whether its inputs mark their gaps and summarise rare categories. A published method's do not."""
        return False

    @property
    def weighs_forecasts(self) -> bool:
        """Whether, on a series, it wants the naive forecasts as further inputs."""
        return False

    @property
    def has_state(self) -> bool:
        """Whether it reads its rows as steps in time, and remembers earlier ones. See `Fitted.after`."""
        return False

    @property
    def spreads_work(self) -> bool:
        """Whether its `fit` hands work to `Context.map`."""
        return False

    # What tables say about the model.

    def options(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @property
    def looks_at_test(self) -> bool:
        return False

    @property
    def note(self) -> str | None:
        """What a table must tell its reader."""
        return None

    # A saving behind `fit`, for models that can do part of their work once for a whole grid.

    @property
    def shared_work(self) -> Hashable | None:
        """Models with an equal value here run in one task, after one call of `share`."""
        return None

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Any:
        """Do that work for `models`. Each one's `fit` then finds the result in `training.context.shared`."""
        return None

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        return 0


class NeedsTestRowsError(ValueError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} looks at the test set, so it cannot be fitted alone")
