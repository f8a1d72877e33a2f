"""Models that leave one step to a part, built in or the user's, which has `params` of its own."""

from typing import Any, ClassVar, Self

from pydantic import ValidationError, model_validator

from elmbench.models.base import Model
from elmbench.parts import Part
from elmbench.schema import Schema


class ModelWithPart(Model):
    part_option: ClassVar[str]
    """The option that names the part."""

    params: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies it
    """Arguments for the optimiser or rule. A list is a grid."""

    @classmethod
    def built_in_params(cls, name: str) -> list[str]:
        """What the built-in part of this name takes."""
        raise NotImplementedError

    def built_in(self, name: str) -> Schema:
        """The built-in part of this name, with `params`."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _check_params(self) -> Self:
        if not isinstance(part := getattr(self, self.part_option), Part):
            try:
                self.built_in(part)
            except ValidationError as failure:
                error = failure.errors()[0]
                reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
                raise ValueError(" ".join([*map(str, error["loc"][:1]), reason])) from None
        return self

    def options(self) -> dict[str, Any]:
        options = super().options()
        params = options.pop("params")
        return options | {f"params.{name}" if name in options else name: params[name] for name in params}
