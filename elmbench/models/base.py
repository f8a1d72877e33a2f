"""What a model is: its options as a typed class, and a way to fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.memory import FLOAT, Need
from elmbench.numerics.prediction import Prediction
from elmbench.schema import Schema
from elmbench.seeds import Streams
from elmbench.stopwatch import Stopwatch


def ignore_progress(share: float) -> None:
    """The default for `Training.progress`."""


@dataclass(frozen=True)
class Training:
    """All that a model may learn from."""

    x: Matrix
    y: Vector
    streams: Streams
    groups: Indices | None = None
    progress: Callable[[float], None] = ignore_progress
    ordered: bool = False
    """The rows are a sequence, so a model may be judged only on rows that follow those it was fitted to."""
    weights: Vector | None = None
    """A row of weight 2 counts as two. Only estimators with `sample_weight` give them."""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    zero: float = 0.0
    """The value that `y` has where the target, in its original units, is 0."""

    def subset(self, rows: Indices) -> "Training":
        groups = None if self.groups is None else self.groups[rows]
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], groups=groups, weights=weights)


@dataclass(frozen=True)
class Trial:
    training: Training
    x_test: Matrix
    y_test: Vector | None = None
    """Given only to models that declare `looks_at_test`."""


@dataclass(frozen=True)
class Outcome:
    """A model's answers on one split. `details` go into its record."""

    train: Vector
    test: Prediction
    details: Mapping[str, Any] = field(default_factory=dict)
    candidates: Sequence["Outcome"] = ()
    """Rivals to stand for the model. The one with the least median test MAE over the repetitions does."""


class Fitted(ABC):
    """A value that can be kept: a frozen dataclass of arrays, plain values and others of its kind."""

    @abstractmethod
    def predict(self, x: Matrix) -> Prediction: ...

    def details(self) -> dict[str, Any]:
        """For the record: small, and in JSON's types."""
        return {}

    def learnt(self) -> dict[str, Any]:
        """An estimator's fitted attributes, without their last underscore."""
        return {}

    def predict_mean(self, x: Matrix) -> Vector:
        return self.predict(x).mean

    def outcome(self, trial: Trial) -> Outcome:
        stopwatch = trial.training.stopwatch
        with stopwatch.timing("untimed"):
            train = self.predict_mean(trial.training.x)
        with stopwatch.timing("predict"):
            test = self.predict(trial.x_test)
        return Outcome(train, test, self.details())


class Model(Schema):
    """The fields are the options. Most models define `fit` and nothing else."""

    revision: ClassVar[int] = 1
    """Raise it whenever the model's numbers or defaults change, so that its old records go stale."""

    def fit(self, training: Training) -> Fitted:
        raise NotImplementedError(f"{type(self).__name__} defines no fit method")

    def warm_up(self) -> None:
        """Import and compile what `fit` needs, so that this is not timed as fitting."""

    def memory(self, rows: int, inputs: int) -> Need:
        """An estimate for so many training rows, which the runner checks before it starts."""
        return Need(FLOAT * rows * inputs)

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
        """Models with an equal value here run in one task, after one call of `prepare`."""
        return None

    @classmethod
    def prepare(cls, models: Sequence[Self], trial: Trial) -> Any:
        return None

    @classmethod
    def prepared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        return 0

    def evaluate(self, trial: Trial, prepared: Any) -> Outcome:
        return self.fit(trial.training).outcome(trial)


class NeedsTestRowsError(ValueError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} looks at the test set, so it cannot be fitted alone")


def sharing_groups(models: Sequence[Model]) -> list[list[int]]:
    """The positions of the models that can run together."""
    groups: dict[Hashable, list[int]] = {}
    for position, model in enumerate(models):
        work = model.shared_work
        groups.setdefault(("alone", position) if work is None else work, []).append(position)
    return list(groups.values())
