"""What a model is: its options as a typed class, and a way to fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.numerics.prediction import Prediction
from elmbench.schema import Schema
from elmbench.seeds import Streams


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

    def subset(self, rows: Indices) -> "Training":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], groups=groups)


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


class Fitted(ABC):
    @abstractmethod
    def predict(self, x: Matrix) -> Prediction: ...

    def details(self) -> dict[str, Any]:
        return {}

    def predict_mean(self, x: Matrix) -> Vector:
        return self.predict(x).mean

    def outcome(self, trial: Trial) -> Outcome:
        return Outcome(self.predict_mean(trial.training.x), self.predict(trial.x_test), self.details())


class Model(Schema):
    """The fields are the options. Most models define `fit` and nothing else."""

    revision: ClassVar[int] = 1
    """Raise it whenever the model's numbers or defaults change, so that its old records go stale."""

    def fit(self, training: Training) -> Fitted:
        raise NotImplementedError(f"{type(self).__name__} needs the test rows, so it cannot be fitted alone")

    def options(self) -> dict[str, Any]:
        """Each option's value, as the tables show it."""
        return self.model_dump(mode="json")

    def identity(self) -> dict[str, Any]:
        """All that decides the numbers. Defaults stay out, so that a new option keeps old records valid."""
        return {"revision": self.revision, "options": self.model_dump(mode="json", exclude_defaults=True)}

    @property
    def looks_at_test(self) -> bool:
        return False

    @property
    def note(self) -> str | None:
        """What a table must tell its reader about this model."""
        return None

    @property
    def attachments(self) -> dict[str, Any]:
        """What a worker must be sent, once, before it can run this model."""
        return {}

    def ready(self, attachments: Mapping[str, Any]) -> Self:
        """This model with its code loaded, so that imports and compiling are not timed as fitting."""
        return self

    @property
    def shared_work(self) -> Hashable | None:
        """Models with an equal value here run in one task, after one call of `prepare`."""
        return None

    @classmethod
    def prepare(cls, models: Sequence[Self], trial: Trial) -> Any:
        return None

    def evaluate(self, trial: Trial, prepared: Any) -> Outcome:
        return self.fit(trial.training).outcome(trial)

    @staticmethod
    def pick_candidate(test_mae: Matrix) -> int:
        """For records that keep several candidates: which column stands for the model in all repetitions."""
        raise NotImplementedError


def sharing_groups(models: Sequence[Model]) -> list[list[int]]:
    """The positions of the models that can run together."""
    groups: dict[Hashable, list[int]] = {}
    for position, model in enumerate(models):
        work = model.shared_work
        groups.setdefault(("alone", position) if work is None else work, []).append(position)
    return list(groups.values())
