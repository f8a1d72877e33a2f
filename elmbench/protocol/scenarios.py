"""Ways to make the training rows fewer or worse. The test rows are never touched."""

import math
from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PlainValidator, field_validator

from elmbench.arrays import Indices, Vector
from elmbench.data.dataset import Dataset
from elmbench.numerics.partitions import row_order
from elmbench.protocol.targets import Corruption, Target
from elmbench.schema import Schema
from elmbench.seeds import Streams


def _sample_size(value: Any) -> int | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if 0 < value <= 1:
            return value
        if value >= 2 and float(value).is_integer():
            return int(value)
    raise ValueError("should be a share above 0 and up to 1, such as 0.25, or a count of 2 rows or more")


Deviations = Annotated[float, Field(ge=0, le=1e6)]


def _deviation(values: Vector) -> float:
    known = values[~np.isnan(values)]
    return float(known.std()) if known.size else 0.0


class Scenario(Schema):
    subsample: Annotated[Any, PlainValidator(_sample_size)] = 1
    """Use this share or count of the training rows."""
    outliers: Annotated[float, Field(ge=0, le=1)] = 0.0
    """Shift this share of the training targets."""
    outlier_size: tuple[Deviations, Deviations] = (3.0, 6.0)
    """The least and the largest shift, in clean standard deviations."""
    target_noise: Deviations = 0.0
    """Add Gaussian noise of this many clean standard deviations."""
    input_noise: Deviations = 0.0
    """The same, for each numeric input."""
    label_noise: Annotated[float, Field(ge=0, le=1)] = 0.0
    """Give this share of the training labels another class."""

    @field_validator("outlier_size")
    @classmethod
    def _ascending(cls, value: tuple[float, float]) -> tuple[float, float]:
        if value[0] > value[1]:
            raise ValueError("should be [low, high]")
        return value

    def sample_size(self, rows: int) -> int:
        return (
            math.ceil(round(self.subsample * rows, 6)) if self.subsample <= 1 else min(self.subsample, rows)
        )

    def essential(self, most_training_rows: int) -> Self:
        """Without the settings that change nothing, so that equal work has one key."""
        idle: dict[str, Any] = {}
        if self.subsample == 1 or self.subsample >= most_training_rows:
            idle["subsample"] = CLEAN.subsample
        if not self.outliers or not self.outlier_size[1]:
            idle |= {"outliers": CLEAN.outliers, "outlier_size": CLEAN.outlier_size}
        return self.model_copy(update=idle)

    def kept_rows(self, rows: int, streams: Streams, strata: Indices | None = None) -> Indices:
        """The positions, among so many training rows, of those that a model gets."""
        rng = streams.rng("scenario", "rows")
        order = rng.permutation(rows) if strata is None else row_order(rows, None, rng, strata)[0]
        return np.sort(order[: self.sample_size(rows)])

    def apply(
        self, dataset: Dataset, train: Indices, streams: Streams, kind: type[Target]
    ) -> tuple[Dataset, Indices]:
        """The data as a model finds it, and the training rows that it gets. `kind` is the target's.

        Each draw covers the whole training part whatever the settings, so a smaller share is a subset of a
        larger one, and a row is shifted alike wherever it is shifted.
        """
        if self == CLEAN:
            return dataset, train
        kept = self.kept_rows(len(train), streams, kind.strata(dataset.target[train]))
        target, inputs = dataset.target.copy(), dataset.inputs
        corruption = Corruption(self.outliers, self.outlier_size, self.target_noise, self.label_noise)
        target[train] = kind.corrupt(target[train], kept, corruption, streams)
        if self.input_noise:
            inputs = inputs.copy()
            for column in sorted(set(range(inputs.shape[1])) - dataset.levels.keys()):
                noise = streams.rng("scenario", "input noise", column).standard_normal(len(train))
                inputs[train, column] += self.input_noise * _deviation(inputs[train, column]) * noise
        return replace(dataset, inputs=inputs, target=target), train[kept]


CLEAN = Scenario()
