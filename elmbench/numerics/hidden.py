"""Hidden layers. Their outputs are kept neuron-major: a row for each neuron, a column for each data row."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.numerics.activations import activate
from elmbench.numerics.scratch import scratch
from elmbench.parts import Part

BLOCK_ROWS = 512  # a block of 100 neurons stays in the processor's second-level cache
FEW_ROWS = 64  # NumPy answers for so many new rows before the compiled loops could be loaded
KEPT_VALUES = 2**23  # 64 MB: a larger layer is worked out again on each pass


def with_ones(x: Matrix) -> Matrix:
    """The inputs, input-major, over a row of ones that carries the biases."""
    columns = np.ones((x.shape[1] + 1, len(x)))
    columns[:-1] = x.T
    return columns


@dataclass(frozen=True)
class ColumnsOnDemand:
    """Stands for `with_ones(x)` where that copy would be large, and makes only the rows asked for."""

    x: Matrix

    @property
    def shape(self) -> tuple[int, int]:
        return self.x.shape[1] + 1, len(self.x)

    def __getitem__(self, index: tuple[slice, slice]) -> Matrix:
        rows = self.x[index[1]]
        # BLAS transposes far faster than a copy.
        return np.hstack([rows, np.ones((len(rows), 1))]).T[index[0]]


Columns = Matrix | ColumnsOnDemand


def columns_of(x: Matrix) -> Columns:
    """For work that goes block by block."""
    return with_ones(x) if x.size <= KEPT_VALUES else ColumnsOnDemand(x)


def spans(rows: int, length: int = BLOCK_ROWS) -> Iterator[slice]:
    return (slice(start, min(start + length, rows)) for start in range(0, rows, length))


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

    def tanh_outputs(self, x: Matrix) -> Matrix:
        """The outputs of a plain tanh layer, for rows of inputs. A few rows do without the compiled tanh."""
        return np.tanh(self.weights @ with_ones(x)) if len(x) <= FEW_ROWS else self.outputs(with_ones(x))

    def blocks(self, columns: Columns, storage: Vector | None = None) -> Iterator[tuple[slice, Matrix]]:
        """The outputs, some rows at a time. `storage`, if given, has room for all of them."""
        width = self.width()
        for rows in spans(columns.shape[1]):
            out = (
                None
                if storage is None
                else storage[rows.start * width : rows.stop * width].reshape(width, -1)
            )
            yield rows, self.outputs(columns[:, rows], out)

    def passing_blocks(self, columns: Columns) -> Iterator[tuple[slice, Matrix]]:
        """As `blocks`, but each overwrites the last, so that all stay in the processor's cache."""
        width = self.width()
        reused = scratch(width * min(columns.shape[1], BLOCK_ROWS))
        for rows in spans(columns.shape[1]):
            out = reused[: width * (rows.stop - rows.start)].reshape(width, -1)
            yield rows, self.outputs(columns[:, rows], out)

    def predict(self, output_weights: Vector | Matrix, columns: Columns) -> Matrix:
        return np.concatenate([output_weights @ block for _, block in self.passing_blocks(columns)], axis=-1)


class CompoundLayer:
    """Layers that feed one another, seen as one."""

    def outputs(self, columns: Matrix) -> Matrix:
        raise NotImplementedError

    @property
    def neurons(self) -> int:
        raise NotImplementedError

    def learnt(self) -> dict[str, Matrix]:
        return {}

    def predict(self, output_weights: Vector | Matrix, columns: Columns) -> Matrix:
        blocks = (self.outputs(columns[:, rows]) for rows in spans(columns.shape[1]))
        return np.concatenate([output_weights @ block for block in blocks], axis=-1)


class Blocks:
    """A layer's outputs on fixed rows, to pass over more than once in bounded memory."""

    def __init__(self, layer: HiddenLayer, columns: Columns) -> None:
        self._layer, self._columns = layer, columns
        self._kept: list[tuple[slice, Matrix]] | None = None

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        if self._kept is not None:
            return iter(self._kept)
        values = self._layer.width() * self._columns.shape[1]
        return self._first_pass(values) if values <= KEPT_VALUES else self._layer.blocks(self._columns)

    def _first_pass(self, values: int) -> Iterator[tuple[slice, Matrix]]:
        """Each block is handed on as it is made, while the processor's cache still holds it."""
        made = []
        for block in self._layer.blocks(self._columns, scratch(values)):
            made.append(block)
            yield block
        self._kept = made


@dataclass(frozen=True)
class PassingBlocks:
    """Worked out again on each pass, for readers that are done with a block before they take the next."""

    layer: HiddenLayer
    columns: Columns

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        return self.layer.passing_blocks(self.columns)
