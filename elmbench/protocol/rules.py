"""The keys of `protocol` that say how rows are split and scaled."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, field_validator, model_validator

from elmbench.arrays import Matrix
from elmbench.data.dataset import Dataset
from elmbench.numerics.scaling import Scaler
from elmbench.schema import Schema

SMALL_FOLD = 5  # with fewer test rows than this in a fold, scores are pooled over the folds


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


TrainSize = Annotated[Any, PlainValidator(_train_size)]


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
    contiguous: bool = False
    """With `folds`: each fold tests the next stretch of the file's rows, and all the others train."""
    origins: Annotated[int, Field(ge=1, le=10_000)] | None = None
    """For rows in order: this many stretches cover the rows after `train`, each fitted on all before it."""
    splits: str | None = None
    """In place of `train`: a file of splits, a shipped one's name, or `uci` for the UCI suite's."""
    copies: Literal["together", "anywhere"] | None = None
    """Whether copies of a whole row stay on one side of a random split, as by default in a user's file."""
    max_test: Annotated[int, Field(ge=1)] | None = None
    """Score on at most this many of the test rows."""

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.splits and (self.folds or (self.splits == "uci" and not self.shuffle)):
            raise ValueError(f"splits: {self.splits} fixes the splits, so folds and shuffle cannot apply")
        if self.origins and (self.folds or self.splits):
            raise ValueError("origins fixes the splits, so folds and splits cannot apply")
        if self.contiguous and not self.folds:
            raise ValueError("contiguous says how to cut folds, so it needs their number, as in folds: 4")
        if self.contiguous and not self.shuffle:
            raise ValueError(
                "shuffle: false means that the rows are in time order, and contiguous folds would train on "
                "later rows. If they are not, leave out shuffle: contiguous folds keep the file's order"
            )
        if self.contiguous and self.copies == "together":
            raise ValueError("copies: together is for random splits, so contiguous cannot apply")
        if self.copies == "together" and (self.splits or not self.shuffle):
            raise ValueError("copies: together is for random splits, so splits and shuffle cannot apply")
        return self

    @field_validator("input_range", "target_range")
    @classmethod
    def _ascending(cls, value: tuple[float, float]) -> tuple[float, float]:
        if not value[0] < value[1]:
            raise ValueError("should be [low, high]")
        return value

    @property
    def ordered(self) -> bool:
        """Whether the rows are a sequence, in which no fit may see rows later than those that judge it."""
        return not self.shuffle or bool(self.origins)

    def for_data(self, dataset: Dataset) -> Self:
        """The same protocol, but that a data set with a time is never shuffled."""
        return self.model_copy(update={"shuffle": False}) if dataset.time else self

    @property
    def splits_per_repetition(self) -> int:
        """Each fold of a config's repetition is numbered as a repetition of its own."""
        return self.folds or 1

    def scaler(self, values: Matrix, bounds: tuple[float, float]) -> Scaler:
        """The scaling that `scale` asks for, fitted to these values. `bounds` count for minmax alone."""
        if self.scale == "minmax":
            return Scaler.minmax(values, bounds)
        return Scaler.standard(values) if self.scale == "standard" else Scaler()
