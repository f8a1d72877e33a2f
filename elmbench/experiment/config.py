"""The keys of a config, other than the models' options."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from elmbench.data.spec import DataSpec
from elmbench.protocol.rules import TrainSize
from elmbench.schema import Schema

MAX_REPETITIONS = 100_000


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


Repetitions = Annotated[int, Field(ge=1, le=MAX_REPETITIONS)]
Stat = Literal["median", "mean"]
Units = Literal["scaled", "original"]
Time = Literal["seconds", "fit_seconds", "predict_seconds", "select_seconds"]
Measure = Literal["train", "test", "neurons", "coverage", "interval_width", Time]


OWN_PROTOCOL = ("train", "scale")
"""The keys of `protocol` that a data set may have a value of its own for."""


class DatasetEntry(DataSpec):
    train: TrainSize | None = None
    """In place of the protocol's, for this data set."""
    repetitions: Repetitions | None = None
    """In place of the config's, for this data set."""
    scale: Literal["standard", "minmax", "none"] | None = None
    """In place of the protocol's, for this data set."""


class Layout(Schema):
    """One table."""

    title: str | None = None
    show: Literal["results", "datasets"] = "results"
    metric: str | None = None
    """Default: the first that the run records, which depends on its kind of target."""
    stat: Stat = "median"
    units: Units = "scaled"
    measures: Annotated[tuple[Measure, ...], BeforeValidator(as_list), Field(min_length=1)] | None = None
    """Default: the test error alone when `columns` is set, else all that the models have."""
    spread: bool = False
    """Add ± the standard deviation."""
    rows: dict[str, tuple[Any, ...] | None] = Field(default_factory=dict)
    """Options or scenario keys that get a column at the left, each with the values to show."""
    columns: str | None = None
    """An option or scenario key, or `dataset` or `model`, to spread across the page."""
    wrap: Annotated[int, Field(ge=1)] | None = None
    """Start a new block after this many values of `columns`."""
    digits: Annotated[int, Field(ge=0, le=17)] | None = None
    """Default: 3, or 2 for a percentage."""
    bold_best: bool = False
    wins: bool = False
    """Count how often each model has the best value as printed, and the ties."""
    reported: bool = False
    """Quote the published rows whose model is not in the run."""
    names: dict[str, str] = Field(default_factory=dict)
    """What to print for a model or a data set."""

    @field_validator("rows", mode="before")
    @classmethod
    def _names_or_mapping(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: None if values is None else as_list(values) for name, values in value.items()}
        names = as_list(value)
        return dict.fromkeys(names) if all(isinstance(name, str) for name in names) else value


class Settings(Schema):
    """The top-level keys that hold one value."""

    name: str
    seed: Annotated[int, Field(ge=0)] = 0
    repetitions: Repetitions = 50
    save_predictions: bool = False
    published: str | None = None
    """A paper's table: a file, relative to the config, or a shipped table's name."""


SECTIONS = ("datasets", "protocol", "models", "metrics", "table")
