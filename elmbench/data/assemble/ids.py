"""Finding the columns of text that differ in nearly every row: ids, names and free text."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.columns.notation import GAP
from elmbench.data.columns.numbers import Values

_FEW = 10  # so many lone values say nothing of a column, as in a table of a dozen rows


def is_id(codes: Vector, levels: Sequence[str], copies: int = 1) -> bool:
    """Tell whether most rows, or nine in ten of the filled ones, have a text that no other row has.

    The share of such rows estimates how many new rows will bring a text that the model has never seen.
    `copies` says how many times over the table holds each of its rows.
    """
    counts = np.bincount(codes.astype(np.intp), minlength=len(levels))
    if GAP in levels:
        counts[levels.index(GAP)] = 0
    lone = np.count_nonzero(counts == copies)
    return bool(lone > max(_FEW, min(len(codes) / 2, 0.9 * counts.sum()) / copies))


def id_columns(inputs: dict[int, Values], target: Values) -> list[int]:
    """Return the positions of the ids among the inputs. A table that was pasted twice counts once."""
    texts = {at: one for at, one in inputs.items() if len(one.levels or ()) > _FEW}
    copies = 1
    if texts and all(_common_count([one]) > 1 for one in texts.values()):  # this spares most tables the next
        copies = _common_count([target, *inputs.values()])
    return [at for at, one in texts.items() if is_id(one.numbers, one.levels or (), copies)]


def _common_count(columns: list[Values]) -> int:
    """Return the greatest number that divides the count of every different row."""
    rows = pd.util.hash_pandas_object(
        pd.DataFrame(dict(enumerate(one.numbers for one in columns))), index=False
    )
    return int(np.gcd.reduce(rows.value_counts().to_numpy()))
