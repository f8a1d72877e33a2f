"""The types of options that many models have, with their limits."""

from typing import Annotated, Literal

from pydantic import Field

Neurons = Annotated[int, Field(ge=1, le=20_000)]
Count = Annotated[int, Field(ge=1, le=100_000)]
Positive = Annotated[float, Field(gt=0)]
Population = Annotated[int, Field(ge=4, le=5000)]
Generations = Annotated[int, Field(ge=0, le=100_000)]
Share = Annotated[float, Field(gt=0, lt=1)]
Rate = Annotated[float, Field(ge=0, le=1)]
RowLimit = Annotated[int, Field(ge=10)]
Activation = Literal["tanh", "sigmoid"]
