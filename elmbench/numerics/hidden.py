"""Hidden layers. Their outputs are kept neuron-major: a row for each neuron, a column for each data row."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.activations import activate
from elmbench.parts import Part

BLOCK_ROWS = 512  # a block of 100 neurons stays in the processor's second-level cache
KEPT_VALUES = 2**23  # 64 MB: a larger layer is worked out again on each pass


def with_ones(x: Matrix) -> Matrix:
    """The inputs, input-major, over a row of ones that carries the biases."""
    columns = np.ones((x.shape[1] + 1, len(x)))
    columns[:-1] = x.T
    return columns


@dataclass(frozen=True)
class HiddenLayer:
    weights: Matrix
    """A row for each neuron: its input weights, then its bias."""
    activation: str | Part = "tanh"
    direct_links: bool = False
    """The inputs lead the outputs, so that a smaller layer is still a prefix of a larger one."""

    @property
    def neurons(self) -> int:
        return len(self.weights)

    def learnt(self) -> dict[str, Matrix]:
        return {"hidden_weights": self.weights[:, :-1].T, "hidden_biases": self.weights[:, -1]}

    def width(self, neurons: int | None = None) -> int:
        """How many outputs the first `neurons` neurons give, the direct links included."""
        links = self.weights.shape[1] - 1 if self.direct_links else 0
        return links + (self.neurons if neurons is None else neurons)

    def outputs(self, columns: Matrix, out: Matrix | None = None) -> Matrix:
        """The outputs for inputs laid out by `with_ones`."""
        out = np.empty((self.width(), columns.shape[1])) if out is None else out
        links = self.width(0)
        out[:links] = columns[:links]
        activate(np.matmul(self.weights, columns, out=out[links:]), self.activation)
        return out

    def blocks(self, columns: Matrix, storage: Vector | None = None) -> Iterator[tuple[slice, Matrix]]:
        """The outputs, some rows at a time. `storage`, if given, has room for all of them."""
        width = self.width()
        for start in range(0, columns.shape[1], BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            out = None if storage is None else storage[start * width : rows.stop * width].reshape(width, -1)
            yield rows, self.outputs(columns[:, rows], out)

    def predict(self, output_weights: Vector | Matrix, columns: Matrix) -> Matrix:
        return np.concatenate([output_weights @ block for _, block in self.blocks(columns)], axis=-1)


class Blocks:
    """A layer's outputs on fixed rows, to pass over more than once in bounded memory."""

    def __init__(self, layer: HiddenLayer, columns: Matrix) -> None:
        self._layer, self._columns = layer, columns
        values = layer.width() * columns.shape[1]
        # One allocation, which the allocator reuses; it would hand many small ones back to the system.
        self._kept = list(layer.blocks(columns, np.empty(values))) if values <= KEPT_VALUES else None

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        return self._layer.blocks(self._columns) if self._kept is None else iter(self._kept)
