"""Fitting a committee's members once, for every network size and committee size in a grid."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Outcome
from elmbench.numerics.evidence import NULL_SPACE_CUT
from elmbench.numerics.hidden import Blocks, Columns, HiddenLayer, PassingBlocks
from elmbench.numerics.least_squares import FeatureBlocks, Spectrum, Triangle, solve_nested
from elmbench.numerics.prediction import Prediction

_CACHED_VALUES, _FEW_INPUTS = 2**17, 24  # 1 MB, about a second-level cache


def _is_cheaper_to_recompute(layer: HiddenLayer, columns: Columns) -> bool:
    """With AVX-512, a tanh of few inputs costs less than a trip to memory and back."""
    from elmbench.numerics.jit import has_avx512  # planning and tables should not wait for Numba

    inputs, rows = columns.shape
    is_long = rows > layer.neurons and rows * layer.neurons > _CACHED_VALUES
    return is_long and inputs <= _FEW_INPUTS and layer.activation == "tanh" and has_avx512()


def fit_member(
    layer: HiddenLayer, columns: Columns, y: Vector, sizes: Sequence[int]
) -> tuple[Matrix, Matrix, FeatureBlocks]:
    """Output weights and training predictions, a row for each size, and the layer's outputs."""
    blocks = (
        PassingBlocks(layer, columns) if _is_cheaper_to_recompute(layer, columns) else Blocks(layer, columns)
    )
    weights = solve_nested(blocks, y, sizes)
    return weights, np.hstack([weights @ block for _, block in blocks]), blocks


@dataclass
class Votes:
    """What the members of one size predict on the training rows: a row for each member."""

    predictions: Matrix
    target: Vector
    _triangle: Triangle | None = None
    _spectra: dict[int, Spectrum] = field(default_factory=dict)

    def spectrum(self, members: int) -> Spectrum:
        """Of the first `members` members. One factorisation serves every committee and every rule."""
        if members not in self._spectra:
            self._triangle = self._triangle or Triangle.of_tall(self.predictions, self.target)
            self._spectra[members] = self._triangle.spectrum(members, NULL_SPACE_CUT)
        return self._spectra[members]


@dataclass(frozen=True)
class Members:
    """Networks of one size."""

    layers: list[HiddenLayer]
    output_weights: list[Vector]
    fitted: Votes
    left_out: Votes | None
    test: Matrix

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """Of each member alone. The same objects serve every committee size, and so are scored once."""
        return [
            Outcome(train, Prediction(test))
            for train, test in zip(self.fitted.predictions, self.test, strict=True)
        ]
