"""Why a row got its prediction: each input's Shapley value, measured from one usual row.

The inputs go from their usual values to the row's own one at a time, and each is credited with the change
that it brings. Its value is the mean of that over the orders in which they can go.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.numerics.hidden import spans
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.numerics.repeats import first_rows, row_codes
from elmbench.protocol.preprocessing.preprocessor import Preprocessor

_EXACT_INPUTS, _ORDERS = 7, 4  # with more inputs, so many orders are drawn, and each is also reversed
_CELLS_AT_ONCE = 200_000


def _every_mixture(inputs: int) -> tuple[np.ndarray, Matrix]:
    """Return which inputs have the row's own value in each mixture, and each mixture's weight for each."""
    own = (np.arange(2**inputs)[:, None] >> np.arange(inputs) & 1).astype(bool)
    by_others = np.array([1 / (inputs * comb(inputs - 1, others)) for others in range(inputs)])
    return own, np.where(own, 1, -1) * by_others[own.sum(axis=1, keepdims=True) - own]


def _drawn_mixtures(inputs: int, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Matrix]]:
    """Yield the same in blocks, for some orders. An order and its reverse are exact unless three interact."""
    turns = np.array([rng.permutation(inputs) for _ in range(_ORDERS)])
    turns = np.r_[turns, inputs - 1 - turns]
    count = len(turns) * (inputs + 1)
    for block in np.array_split(np.arange(count), -(-count * inputs // _CELLS_AT_ONCE)):
        orders, steps = np.divmod(block[:, None], inputs + 1)
        own = turns[orders[:, 0]]
        yield own < steps, ((own == steps - 1) * 1.0 - (own == steps)) / len(turns)


def shapley_values(
    answer: Callable[[Matrix], Matrix], rows: Matrix, usual: Vector, outputs: Indices, seed: int
) -> Matrix:
    """Return a value for each row and input. Every row has the same orders, whatever rows come with it.

    Args:
        answer: It returns a row of outputs for each row of inputs.
        rows: The rows to explain.
        usual: The row that they are compared with.
        outputs: Which output to explain for each row.
        seed: The seed of the orders.
    """
    inputs, found, rng = len(usual), np.zeros(rows.shape), np.random.default_rng(seed)
    start = answer(usual[None])[0, outputs, None]  # taking it off keeps a large target's sums precise
    for own, weights in [_every_mixture(inputs)] if inputs <= _EXACT_INPUTS else _drawn_mixtures(inputs, rng):
        for some in spans(len(rows), max(_CELLS_AT_ONCE // own.size, 1)):
            mixed = np.where(own, rows[some, None, :], usual).reshape(-1, inputs)
            codes = row_codes(mixed)  # many coincide, since many values are the usual one
            values = answer(mixed[first_rows(codes)])[codes.reshape(-1, len(own)), outputs[some, None]]
            found[some] += (values - start[some]) @ weights
    return np.where((rows == usual) | (np.isnan(rows) & np.isnan(usual)), 0.0, found)


def _outputs(prediction: AnyPrediction) -> Matrix:
    if not isinstance(prediction, ClassPrediction):
        return prediction.mean[:, None]
    assert prediction.probabilities is not None
    return prediction.probabilities


@dataclass(frozen=True)
class Explanation:
    """For each row, the usual row's prediction and the inputs' parts add up to its own prediction."""

    outputs: Indices
    """For classes, the code of the class whose probability is explained in each row."""
    usual: Vector
    parts: Matrix

    def by_input(self, names: Sequence[str]) -> dict[str, Vector]:
        """Return the parts under the inputs' names. Inputs that have one name count as one."""
        return {name: self.parts[:, np.array(names) == name].sum(axis=1) for name in names}


def explain(
    preprocessor: Preprocessor,
    fitted: Fitted,
    rows: Matrix,
    predicted: AnyPrediction,
    usual: Vector,
    seed: int,
) -> Explanation:
    """Explain what `fitted` has `predicted` for some rows, which are given as a data set has them."""
    target = preprocessor.target

    def answer(inputs: Matrix) -> Matrix:
        return _outputs(target.decode(target.quick_prediction(fitted, preprocessor.features(inputs))))

    outputs = target.explained(predicted)
    start = _outputs(preprocessor.predict(fitted, usual[None]))[0, outputs]
    parts = shapley_values(answer, rows, usual, outputs, seed)
    # A full prediction also averages over what a gap or a new category could be, so those get what is left.
    left = _outputs(predicted)[np.arange(len(rows)), outputs] - start - parts.sum(axis=1)
    is_unknown = np.isnan(rows) & ~np.isnan(usual)
    for levels in preprocessor.known_levels:
        is_unknown[:, levels.position] = levels.is_new(rows)
    shares = np.where(is_unknown.any(axis=1, keepdims=True), is_unknown, np.abs(parts))
    totals = shares.sum(axis=1, keepdims=True)
    return Explanation(outputs, start, parts + left[:, None] * shares / np.where(totals > 0, totals, 1))
