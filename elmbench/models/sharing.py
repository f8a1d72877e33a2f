"""Work that the models of a grid do once between them."""

from collections.abc import Callable, Hashable, Sequence

from elmbench.arrays import Matrix
from elmbench.models.base import Model


def sharing_groups(models: Sequence[Model]) -> list[list[int]]:
    """The positions of the models that can run together."""
    groups: dict[Hashable, list[int]] = {}
    for position, model in enumerate(models):
        work = model.shared_work
        groups.setdefault(("alone", position) if work is None else work, []).append(position)
    return list(groups.values())


class RowCache:
    """A function of rows that is worked out once for each array that it is given.

    Args:
        function: What to work out.
        x: The training rows.
        value: The function's value at `x`, which fitting has already found.
    """

    def __init__(self, function: Callable[[Matrix], Matrix], x: Matrix, value: Matrix) -> None:
        self._function = function
        self._known = {id(x): (x, value)}  # an array that is held keeps its id

    def __call__(self, x: Matrix) -> Matrix:
        if id(x) not in self._known:
            self._known[id(x)] = x, self._function(x)
        return self._known[id(x)][1]
