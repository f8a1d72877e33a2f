"""A model that gives another its rows in a different form, and is otherwise the same."""

from collections.abc import Sequence
from typing import Any, Self

from elmbench.models.base import Model
from elmbench.models.memory import Need


class Wrapper(Model):
    model: Model

    def warm_up(self) -> None:
        self.model.warm_up()

    def memory(self, rows: int, inputs: int) -> Need:
        return self.model.memory(rows, inputs)

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        return models[0].model.shared_bytes([one.model for one in models], rows, test_rows)

    def options(self) -> dict[str, Any]:
        return self.model.options()

    @property
    def informed_encoding(self) -> bool:
        return self.model.informed_encoding

    @property
    def looks_at_test(self) -> bool:
        return self.model.looks_at_test
