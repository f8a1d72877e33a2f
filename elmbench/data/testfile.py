"""Matching a second file's columns with those of the training file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.raw import Cells, RawTable, positions_of
from elmbench.data.wording import counted, listed


def with_test_rows(table: RawTable, test: RawTable, needed: list[int], layout: dict[str, Any]) -> RawTable:
    """Only the `needed` columns must be in the test file."""
    columns = list(table.columns)
    for position, cells in zip(needed, matching_cells(layout, needed, test), strict=True):
        parts = [pd.Series(part, dtype=part.dtype) for part in (columns[position].cells, cells)]
        columns[position] = replace(columns[position], cells=pd.concat(parts).values)
    notes = [*table.notes, *(f"test file: {note}" for note in test.notes)]
    origins, warnings = table.origins + test.origins, table.warnings + test.warnings
    return replace(table, columns=columns, origins=origins, notes=notes, warnings=warnings)


def matching_cells(layout: dict[str, Any], needed: list[int], other: RawTable) -> list[Cells]:
    """By name or, if either file has no names of its own, by position; then the targets may be absent."""
    names, cells = layout["names"], [column.cells for column in other.columns]
    if other.sparse:
        by_name = dict(zip(other.names, cells, strict=True))
        if layout["sparse"]:
            return [by_name.get(names[position], np.zeros(other.main_rows)) for position in needed]
    if other.named and names != other.names:
        found = [positions_of(names[position], other.names) for position in needed]
        lacking = [repr(names[p]) for p, matches in zip(needed, found, strict=True) if len(matches) != 1]
        if not lacking:
            return [cells[matches[0]] for matches in found]
        if layout["named"]:
            raise other.error(f"needs one column for each of {listed(lacking)}, as in training.")
    for position in other.empty_fields if len(cells) != len(names) else ():
        cells.insert(position, np.full(other.main_rows, "", dtype=object))
    every = list(range(len(names)))
    for order in (every, [position for position in every if position not in layout["targets"]]):
        if len(order) == len(cells) and set(needed) <= set(order):
            return [cells[order.index(position)] for position in needed]
    raise other.error(f"has {counted(len(cells), 'column')}, but training had {len(names)}.")
