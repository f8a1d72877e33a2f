"""The shapes that one input's effect may take. Each kind of shape is a block with a variance of its own."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.warps import mid_ranks, soft_clip
from elmbench.models.joint.network import Ramps

_ROOM = 900  # steps for all the inputs together
_FEWEST_STEPS, _MOST_STEPS, _COARSE_STEPS = 8, 48, 12
_MARGIN = 0.5  # deviations of an input
_WAVES = np.arange(1, 7)
_MOST_HEAPS, _HEAP_ROWS, _HEAP_SHARE = 12, 20, 0.01


@dataclass(frozen=True)
class Single:
    """One input: a number, or the indicators of a category. Its matrices have a row for each ramp."""

    ramps: Ramps
    blocks: dict[str, Matrix]
    """For each kind of shape, the weights that turn the ramps into its features."""
    coarse: Matrix
    """The same for the few features from which pairs are made."""
    is_category: bool = False


def _column_runs(x: Matrix) -> list[list[int]]:
    """Divide the columns into inputs. Neighbouring indicators that never meet in a row are one category."""
    runs, taken = list[list[int]](), None
    for at, column in enumerate(x.T):
        is_on = column > column.min()
        is_indicator = is_on.any() and not np.ptp(column[is_on])
        if is_indicator and taken is not None and not (taken & is_on).any():
            runs[-1].append(at)
            taken = taken | is_on
        elif is_on.any():
            runs.append([at])
            taken = is_on if is_indicator else None
    return runs


def _category(x: Matrix, columns: list[int]) -> Single:
    ramps = Ramps(np.array(columns), x[:, columns].min(axis=0), np.ptp(x[:, columns], axis=0))
    same = np.eye(len(columns))
    return Single(ramps, {"level" if len(columns) > 2 else "line": same}, same, is_category=True)


def _knots(counts: Indices, steps: int) -> Indices:
    """Choose distinct values at even quantiles. If heaps take most of those, add others between them."""
    if len(counts) <= steps + 1:
        return np.arange(len(counts))
    shares = np.linspace(0, 1, steps + 1)
    found = np.unique(np.searchsorted(counts.cumsum(), shares * counts.sum()))
    between = np.round(shares[::2] * (len(counts) - 1)).astype(np.intp)
    return np.union1d(found, between) if len(found) <= steps // 2 else found


def _standardised(values: Vector, counts: Indices) -> Vector:
    centred = values - np.average(values, weights=counts)
    return centred / np.sqrt(np.average(centred**2, weights=counts))


def _rises(at_knots: Matrix) -> Matrix:
    return np.pad(np.diff(at_knots, axis=0), ((1, 1), (0, 0)))


def _number(x: Matrix, column: int, steps: int) -> Single:
    values, ranks, which = mid_ranks(x[:, column])
    counts = np.bincount(which)
    heaps = np.argsort(-counts, kind="stable")[:_MOST_HEAPS]
    heaps = heaps[counts[heaps] >= max(_HEAP_ROWS, _HEAP_SHARE * len(x))]
    fine, coarse = _knots(counts, steps), _knots(counts, _COARSE_STEPS)
    # A heap's indicator is piecewise linear too, once the values on either side of it are knots.
    knots = np.unique(np.r_[fine, coarse, heaps - 1, heaps, heaps + 1].clip(0, len(values) - 1))

    def staircase(at: Indices) -> Matrix:
        return np.clip((ranks[knots, None] - ranks[at[:-1]]) / np.diff(ranks[at]), 0, 1)

    mixed = (_standardised(soft_clip(values), counts) + _standardised(ranks, counts))[knots, None]
    shapes = {"line": mixed}
    if steps > 1:
        shapes["steps"] = staircase(fine)
    if steps >= _FEWEST_STEPS and len(values) > 4:
        shapes["curve"] = np.cos(np.pi * _WAVES * (mixed - mixed[0]) / np.ptp(mixed)) / _WAVES.clip(2) ** 2
        shapes |= {"heaps": 1.0 * (knots[:, None] == heaps)} if len(heaps) else {}

    # Two more knots lie beyond the range. The lines go on to them, and the other shapes stay level.
    ends = np.r_[values[0] - _MARGIN, values[knots], values[-1] + _MARGIN]
    blocks = {kind: _rises(at_knots) for kind, at_knots in shapes.items()} | {"raw": np.diff(ends)[:, None]}
    blocks["line"][[0, -1]] = _MARGIN * np.ptp(mixed) / np.ptp(values)
    return Single(
        Ramps(np.full(len(ends) - 1, column), ends[:-1], np.diff(ends)), blocks, _rises(staircase(coarse))
    )


def single_inputs(x: Matrix) -> list[Single]:
    """Return the inputs that vary. Their staircases are finer the more rows there are for each."""
    runs = _column_runs(x)
    wanted = np.clip(np.sqrt(len(x)) / 2.5, _FEWEST_STEPS, _MOST_STEPS)
    steps = max(int(min(wanted, min(_ROOM, 2 * len(x)) / max(len(runs), 1))), 1)
    return [
        _category(x, run) if len(np.unique(x[:, run[0]])) == 2 else _number(x, run[0], steps) for run in runs
    ]
