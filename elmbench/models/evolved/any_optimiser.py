"""The option `optimiser`."""

from typing import Annotated, ClassVar

from elmbench.models.options import BY_NAME, built_in_or_own
from elmbench.models.with_part import ModelWithPart
from elmbench.parts import Part
from elmbench.search.base import Strategy
from elmbench.search.registry import OPTIMISERS


class ModelWithOptimiser(ModelWithPart):
    part_option: ClassVar[str] = "optimiser"

    optimiser: Annotated[str | Part, built_in_or_own(OPTIMISERS), BY_NAME] = "de"
    """de, gpso, lpso, sade or gso, or your own as file.py:Class or module:Class."""

    @classmethod
    def built_in_params(cls, name: str) -> list[str]:
        return list(OPTIMISERS.get(name, Strategy).model_fields)

    def built_in(self, name: str) -> Strategy:
        return OPTIMISERS[name](**self.params)
