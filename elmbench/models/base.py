"""What a model is: its options as a typed class, and a way to fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.memory import FLOAT, Need
from elmbench.numerics.prediction import Prediction
from elmbench.schema import Schema
from elmbench.seeds import Streams
from elmbench.stopwatch import Stopwatch


def ignore_progress(share: float) -> None:
    """The default for `Training.progress`."""


@dataclass(frozen=True)
class SeriesColumns:
    """Which of a model's inputs are what, where the data set has lags. Lags are scaled as the target is."""

    lags: Indices
    """The last known value comes first."""
    seasonal: int
    """The seasonal naive forecast."""
    calendar: Indices
    others: Indices


class HeldOut(NamedTuple):
    """Some of the training rows, and what a model said of each without having seen it."""

    rows: Indices
    prediction: Prediction


@dataclass(frozen=True)
class Training:
    """All that a model may learn from: the encoded and scaled training rows, and how they may be used."""

    x: Matrix
    y: Vector
    """Numbers, or the codes of classes. A network that classifies gets a column for each class instead."""
    streams: Streams
    """The model's only source of random numbers."""
    groups: Indices | None = None
    """Rows with the same code must stay on one side when a model holds some out."""
    progress: Callable[[float], None] = ignore_progress
    ordered: bool = False
    """The rows are a sequence, so a model may be judged only on rows that follow those it was fitted to."""
    weights: Vector | None = None
    """A row of weight 2 counts as two. Only estimators with `sample_weight` give them."""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    zero: float = 0.0
    """The value that `y` has where the target, in its original units, is 0."""
    original: Vector | None = None
    """A numeric target in its original units, for a metric that `select` goes by."""
    unit: float = 1.0
    """How many of those make one unit of `y`."""
    needs_intervals: bool = True
    """False where only the fit's means will be read, so that it may skip calibration."""
    shared: Any = None
    """What `Model.share` has worked out on these rows. Without it, a model does that work itself."""
    test: tuple[Matrix, Vector] | None = None
    """The test rows' inputs and targets. Only a model that declares `looks_at_test` is given them."""
    classes: int = 0
    """How many classes the data set has, if its target holds classes. These rows may lack some."""
    strata: Indices | None = None
    """Each row's class, of which every fold should have its share."""
    gap: int = 0
    """For rows in order: how many rows must lie between those that a model is fitted to and judged on."""
    series: SeriesColumns | None = None
    forecasts: Mapping[str, int] = field(default_factory=dict)
    """The inputs, by name, that are themselves forecasts of `y`. See `Model.weighs_forecasts`."""
    map: Callable[..., Iterator[Any]] = map
    """Like the built-in, but it may use several processes. See `Model.spreads_work`."""
    tunings: dict[Any, Any] | None = None
    """A model may keep its tuning here, and take it from here in a later fit to much the same rows."""

    @property
    def labels(self) -> Indices:
        assert self.strata is not None, "the target holds no classes"
        return self.strata

    def subset(self, rows: Indices) -> "Training":
        by_row = ("x", "y", "groups", "weights", "strata", "original")
        taken = {name: values[rows] for name in by_row if (values := getattr(self, name)) is not None}
        return replace(self, **taken, shared=None)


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

    def loss(self, rows: Training) -> float:
        """What `select` minimises, summed over held-out rows."""
        errors = self.predict_mean(rows.x) - rows.y
        return float(errors @ errors)

    def held_out(self, training: Training) -> HeldOut | None:
        """What it predicted, while being fitted, for rows that it had not seen. Most models lack that."""
        return None

    @property
    def has_stand_in(self) -> bool:
        return type(self).stand_in is not Fitted.stand_in

    def stand_in(self, training: Training) -> "Fitted | None":
        """A quick model that uses the inputs as this one does, fitted to these rows alone. Most lack one."""
        return None

    def ignored_rows(self) -> tuple[int, ...]:
        """The training rows that it left out because their targets cannot be right."""
        return ()

    def candidates(self) -> Sequence["Fitted"]:
        """Rivals to stand for it in a run: the one with the least median test error does."""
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
        """The model to fit to a numeric target. ValueError says why there is none, after the model's name."""
        return self

    def for_classes(self) -> "Model":
        """The same, for a target that holds classes."""
        raise ValueError("is for a numeric target")

    def memory(self, rows: int, inputs: int) -> Need:
        """An estimate for so many training rows, which the runner checks before it starts."""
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
    def spreads_work(self) -> bool:
        """Whether its `fit` hands work to `Training.map`."""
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
        """Do that work for `models`. Each one's `fit` then finds the result in `training.shared`."""
        return None

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        return 0


class NeedsTestRowsError(ValueError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} looks at the test set, so it cannot be fitted alone")
