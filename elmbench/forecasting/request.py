"""What a user asks of `forecast`, apart from the data and the model."""

import shlex
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, ValidationError, field_validator

from elmbench.data.spec import ColumnRef
from elmbench.errors import ConfigError
from elmbench.schema import Schema

MOST_STEPS = 1000
Period: TypeAlias = Literal["hour", "day", "week", "month", "quarter", "year"]


class Request(Schema):
    """The fields are the command's options of the same names."""

    steps: Annotated[int, Field(ge=1, le=MOST_STEPS)]
    time: tuple[ColumnRef, ...] = ()
    target: tuple[ColumnRef, ...] = ()
    id: tuple[ColumnRef, ...] = ()
    across: bool = False
    every: Period | None = None
    combine: Literal["sum", "mean"] | None = None
    gaps: Literal["unknown", "zero"] | None = None
    holidays: str | None = None
    level: Annotated[float, Field(gt=0, lt=1)] = 0.95

    @field_validator("time", "target", "id", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str | int) else tuple(value)

    @classmethod
    def of(cls, **options: Any) -> "Request":
        """Check the options, of which None stands for the default, or raise ConfigError."""
        try:
            request = cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            rule = problem["msg"].removeprefix("Input ")
            raise ConfigError(f"--{problem['loc'][0]} {rule}; found {problem['input']}") from None
        if request.combine and not request.every:
            raise ConfigError("--combine says how --every combines a period's rows, so give --every too.")
        if request.across and (request.time or request.target):
            raise ConfigError(
                "with --across the columns' names are the times, so leave out --time and --target."
            )
        return request

    @property
    def sums(self) -> bool:
        return self.every is not None and self.combine != "mean"

    @property
    def absent_is_zero(self) -> bool:
        return self.gaps == "zero" or (self.sums and self.gaps is None)


def pasted(option: str, names: list[str]) -> str:
    """Return an option once for each of these columns, as it is typed."""
    return " ".join(f"--{option} {shlex.quote(name)}" for name in names)
