"""The types of options that many models have, with their limits."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from elmbench.errors import suggest
from elmbench.numerics.activations import ACTIVATIONS
from elmbench.parts import Part

Neurons = Annotated[int, Field(ge=1, le=20_000)]
Count = Annotated[int, Field(ge=1, le=100_000)]
Positive = Annotated[float, Field(gt=0)]
Population = Annotated[int, Field(ge=4, le=5000)]
Generations = Annotated[int, Field(ge=0, le=100_000)]
Share = Annotated[float, Field(gt=0, lt=1)]
Rate = Annotated[float, Field(ge=0, le=1)]
RowLimit = Annotated[int, Field(ge=10)]


def built_in_or_own(names: Collection[str]) -> PlainValidator:
    """For an option that takes a part. A config's `file.py:Name` is a `Part` by the time it gets here."""

    def check(value: Any) -> str | Part:
        if isinstance(value, Part) or (isinstance(value, str) and value in names):
            return value
        if callable(value):
            return Part.of(value)
        hint = suggest(value, names).removesuffix(".")
        raise ValueError(f"should be a built-in name, or your own as file.py:Name ({hint})")

    return PlainValidator(check)


BY_NAME = PlainSerializer(lambda part: str(part), return_type=str)
Activation = Annotated[str | Part, built_in_or_own(ACTIVATIONS), BY_NAME]
