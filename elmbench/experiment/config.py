"""The keys of a config, other than the models' options."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, field_validator

from elmbench.data.spec import DataSpec
from elmbench.schema import Schema

MAX_REPETITIONS = 100_000


def _train_size(value: Any) -> int | float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = 0.0
    if 0 < number < 1:
        return number
    if number >= 2 and number.is_integer():
        return int(number)
    raise ValueError("should be a share between 0 and 1, such as 0.7, or a count of 2 rows or more")


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


TrainSize = Annotated[Any, PlainValidator(_train_size)]
Metric = Literal["mae", "rmse", "r2", "seconds"]
Stat = Literal["median", "mean"]
Units = Literal["scaled", "original"]
Measure = Literal["train", "test", "neurons", "coverage", "interval_width", "seconds"]


class Protocol(Schema):
    train: TrainSize = 0.5
    """A share of the rows, or a count. The other rows are the test set."""
    scale: Literal["standard", "minmax", "none"] = "standard"
    scale_on: Literal["train", "all"] = "train"
    input_range: tuple[float, float] = (-1.0, 1.0)
    target_range: tuple[float, float] = (0.0, 1.0)
    resample: bool = True
    """False keeps one split for all repetitions."""
    shuffle: bool = True
    """False trains on the first rows."""
    folds: Annotated[int, Field(ge=2, le=10_000)] | None = None
    """Repeated K-fold, in place of `train`."""

    @field_validator("input_range", "target_range")
    @classmethod
    def _ascending(cls, value: tuple[float, float]) -> tuple[float, float]:
        if not value[0] < value[1]:
            raise ValueError("should be [low, high]")
        return value


class DatasetEntry(DataSpec):
    train: TrainSize | None = None
    """In place of the protocol's, for this data set."""


class Layout(Schema):
    """One table."""

    title: str | None = None
    show: Literal["results", "datasets"] = "results"
    metric: Metric = "mae"
    stat: Stat = "median"
    units: Units = "scaled"
    measures: Annotated[tuple[Measure, ...], BeforeValidator(listed), Field(min_length=1)] | None = None
    """Default: the test error alone when `columns` is set, else all that the models have."""
    spread: bool = False
    """Add ± the standard deviation."""
    rows: dict[str, tuple[Any, ...] | None] = Field(default_factory=dict)
    """Options that get a column at the left, each with the values to show."""
    columns: str | None = None
    """An option, or `dataset` or `model`, to spread across the page."""
    wrap: Annotated[int, Field(ge=1)] | None = None
    """Start a new block after this many values of `columns`."""
    digits: Annotated[int, Field(ge=0, le=17)] = 3
    bold_best: bool = False
    wins: bool = False
    """Count how often each model has the best value as printed, and the ties."""
    names: dict[str, str] = Field(default_factory=dict)
    """What to print for a model or a data set."""

    @field_validator("rows", mode="before")
    @classmethod
    def _names_or_mapping(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: None if values is None else listed(values) for name, values in value.items()}
        names = listed(value)
        return dict.fromkeys(names) if all(isinstance(name, str) for name in names) else value


class Settings(Schema):
    """The top-level keys that hold one value."""

    name: str
    seed: Annotated[int, Field(ge=0)] = 0
    repetitions: Annotated[int, Field(ge=1, le=MAX_REPETITIONS)] = 50
    save_predictions: bool = False


SECTIONS = ("datasets", "protocol", "models", "table")
