"""The part of a grid over which a closed-form network shares its work: its sizes and its penalties."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from elmbench.arrays import Matrix
from elmbench.models.base import Model
from elmbench.numerics.partitions import Division

SWEPT = ("neurons", "C")
AnyModel = TypeVar("AnyModel", bound=Model)
Judge = Callable[[Matrix], Matrix]
"""Gives the loss of class-major outputs for some held-out rows. Any axes in front of those are kept."""
Folds = Sequence[tuple[Division, Judge]]


@dataclass(frozen=True)
class Sweep:
    """Every size with every C. Where a list is empty, the model keeps its own value."""

    neurons: tuple[int, ...] = ()
    """In ascending order."""
    C: tuple[Any, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.neurons) or 1, len(self.C) or 1

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        return {name: values for name in SWEPT if (values := getattr(self, name))}

    def at(self, model: AnyModel, size: int, cost: int) -> AnyModel:
        """Return the model at these positions in the two lists."""
        positions = dict(zip(SWEPT, (size, cost), strict=True))
        return model.model_copy(update={name: own[positions[name]] for name, own in self.axes.items()})

    def by_size(self, model: AnyModel) -> Iterator[list[AnyModel]]:
        """Yield for each size the models that differ in C alone."""
        sizes, costs = self.shape
        return ([self.at(model, size, cost) for cost in range(costs)] for size in range(sizes))
