"""Fitting a committee's members once, for every network size and committee size in a grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.sharing import RowCache
from elmbench.models.training import Training
from elmbench.numerics.evidence import NULL_SPACE_CUT
from elmbench.numerics.hidden import Blocks, Columns, HiddenLayer, PassingBlocks, columns_of
from elmbench.numerics.least_squares import FeatureBlocks, Spectrum, Triangle, solve_weighted
from elmbench.numerics.left_out import least_squares_left_out
from elmbench.numerics.prediction import Prediction

_CACHED_VALUES, _FEW_INPUTS = 2**17, 24  # 1 MB, about a second-level cache


def _is_cheaper_to_recompute(layer: HiddenLayer, columns: Columns) -> bool:
    """With AVX-512, a tanh of few inputs costs less than a trip to Intel's last cache, but not to AMD's."""
    from elmbench.numerics.jit import has_avx512, is_amd  # planning and tables should not wait for Numba

    inputs, rows = columns.shape
    is_long = rows > layer.neurons and rows * layer.neurons > _CACHED_VALUES
    return is_long and inputs <= _FEW_INPUTS and layer.activation == "tanh" and has_avx512() and not is_amd()


def fit_member(
    layer: HiddenLayer, columns: Columns, y: Vector, sizes: Sequence[int], row_weights: Vector | None = None
) -> tuple[Matrix, Matrix, FeatureBlocks]:
    """Return the output weights and the training predictions for each size, and the layer's outputs."""
    blocks = (
        PassingBlocks(layer, columns) if _is_cheaper_to_recompute(layer, columns) else Blocks(layer, columns)
    )
    weights = solve_weighted(blocks, y, sizes, row_weights)
    return weights, np.concatenate([weights @ block for _, block in blocks], axis=-1), blocks


@dataclass
class Votes:
    """What the members of one size predict on the training rows: a row for each member.

    With classes, the columns for the first class are followed by those for the second, and so on.
    """

    predictions: Matrix
    target: Vector
    columns: int = 1
    """How many classes there are, or 1 for numbers."""
    _triangle: Triangle | None = None
    _spectra: dict[int, Spectrum] = field(default_factory=dict)

    @classmethod
    def of(cls, predictions: Matrix, training: Training) -> "Votes":
        y = training.y.T
        if training.weights is not None:
            predictions, y = (values * np.sqrt(training.weights) for values in (predictions, y))
        return cls(predictions.reshape(len(predictions), -1), y.ravel(), training.classes or 1)

    def subset(self, rows: Indices) -> "Votes":
        places = (np.arange(0, len(self.target), len(self.target) // self.columns)[:, None] + rows).ravel()
        return Votes(self.predictions[:, places], self.target[places], self.columns)

    def squared_errors(self, weights: Matrix) -> Matrix:
        """Return the summed squared error of committees, each of which has a row of `weights`."""
        return np.sum((weights @ self.predictions[: weights.shape[-1]] - self.target) ** 2, axis=-1)

    def spectrum(self, members: int) -> Spectrum:
        """Return the spectrum of the first `members` members. One factorisation serves every committee."""
        if members not in self._spectra:
            self._triangle = self._triangle or Triangle.of_tall(self.predictions, self.target)
            self._spectra[members] = self._triangle.spectrum(members, NULL_SPACE_CUT)
        return self._spectra[members]


@dataclass(frozen=True)
class Members:
    """The networks of one size."""

    layers: list[HiddenLayer]
    output_weights: list[Vector]
    fitted: Votes
    left_out: Votes | None
    predict: Callable[[Matrix], Matrix]
    """A row of predictions for each network, worked out once for the whole grid."""

    @cached_property
    def singles(self) -> list["SingleMember"]:
        """The same objects serve every size of committee, and so each is scored once."""
        return [SingleMember(self, position) for position in range(len(self.layers))]


@dataclass(frozen=True)
class SingleMember(Fitted):
    members: Members
    position: int

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.members.predict(x)[self.position])


def _left_out(blocks: FeatureBlocks, training: Training, sizes: Sequence[int]) -> Matrix:
    if training.weights is None:
        return least_squares_left_out(blocks, training.y, sizes)
    roots = np.sqrt(training.weights)
    weighted = [(rows, block * roots[rows]) for rows, block in blocks]
    return least_squares_left_out(weighted, (training.y.T * roots).T, sizes) / roots


def fit_members(
    layers: Iterable[HiddenLayer], count: int, sizes: Sequence[int], training: Training, leave_out: bool
) -> dict[int, Members]:
    """Fit the first so many neurons of each layer by least squares, for each of `sizes`.

    Args:
        layers: A layer for each member, with as many neurons as the largest size.
        count: The number of layers.
        sizes: The numbers of neurons, in ascending order.
        training: The rows to fit.
        leave_out: Whether to work out the leave-one-out predictions too.
    """
    columns, fits = columns_of(training.x), []
    fitted = np.empty((len(sizes), count, *training.y.T.shape))
    left_out = np.empty_like(fitted) if leave_out else None
    for member, layer in enumerate(layers):
        weights, fitted[:, member], blocks = fit_member(layer, columns, training.y, sizes, training.weights)
        if left_out is not None:
            left_out[:, member] = _left_out(blocks, training, sizes)
        fits.append((layer, weights))
        training.context.progress((member + 1) / count)

    def predict(x: Matrix) -> Matrix:
        columns, predictions = columns_of(x), np.empty((*fitted.shape[:-1], len(x)))
        for member, (layer, weights) in enumerate(fits):
            predictions[:, member] = layer.predict(weights, columns)
        return predictions

    cache = RowCache(predict, training.x, fitted)

    def of_size(position: int, size: int) -> Members:
        return Members(
            layers=[HiddenLayer(layer.weights[:size], layer.activation) for layer, _ in fits],
            output_weights=[weights[position, ..., :size] for _, weights in fits],
            fitted=Votes.of(fitted[position], training),
            left_out=None if left_out is None else Votes.of(left_out[position], training),
            predict=lambda x: cache(x)[position],
        )

    return {size: of_size(position, size) for position, size in enumerate(sizes)}
