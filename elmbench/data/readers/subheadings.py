"""Recognising further rows of headings above columns of categories, as surveys export them."""

import numpy as np
import pandas as pd

from elmbench.data.columns.notation import is_date, is_missing, is_number
from elmbench.data.raw import Cells, label
from elmbench.data.readers.grid import SAMPLE_ROWS, Grid
from elmbench.data.wording import quoted

_MOST_ROWS, _FEWEST_BELOW = 3, 10
_MOST_LONE = 0.1  # of a column's cells: where more occur only once, one more is no surprise


def further_headings(body: Grid, warnings: list[str]) -> int:
    """Count the rows at the top of a table's body that are headings too, and warn of each."""
    count = 0
    while count < _MOST_ROWS and (words := _strange_words(body[count:])):
        warnings.append(
            f"{body.place(count)}: is skipped as a row of headings, since it has no numbers, and "
            f"{quoted(words[0])} is in no other row of its column. If it is data, move it further down."
        )
        count += 1
    return count


def _strange_words(body: Grid) -> list[str]:
    """Return the first row's words that no later row repeats, if they show that the row is no data.

    They do if the row has no number or date, and is alone in most of its columns of categories, and in two
    at least. One rare category is no sign.
    """
    if len(body) <= _FEWEST_BELOW:
        return []
    row = body[:1].rows()[0]
    if any(is_number(cell) or is_date(label(cell)) for cell in row):
        return []
    pairs = zip(row, (cells[1:] for cells in body.columns), strict=True)
    judged = [(str(cell), below) for cell, below in pairs if not is_missing(cell) and _repeats(below)]
    strange = [word for word, below in judged if not np.asarray(below == word, dtype=bool).any()]
    return strange if len(strange) > max(1, len(judged) / 2) else []


def _repeats(cells: Cells) -> bool:
    """Tell whether nearly all of a column's filled cells hold a value that another holds too."""
    counts = pd.Series(cells[:SAMPLE_ROWS].tolist()).value_counts().drop("", errors="ignore")
    return bool(counts.sum() >= _FEWEST_BELOW and (counts == 1).sum() <= _MOST_LONE * counts.sum())
