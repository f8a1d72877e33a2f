"""Putting the rows of a fixed test file below those of the main file."""

from dataclasses import replace

import numpy as np

from elmbench.data.table import Cells, Table, positions_of
from elmbench.data.wording import counted, listed
from elmbench.errors import DataError


def with_test_rows(table: Table, test: Table, needed: list[int], by_position: bool) -> Table:
    """Only the `needed` columns must be in the test file. `by_position` allows its names to differ."""
    if not test.main_rows:
        raise DataError(f"{test.source}: there are no rows of data.")
    columns = list(table.columns)
    for position, cells in _test_cells(table, test, needed, by_position).items():
        parts = [columns[position].cells, cells]
        if parts[0].dtype != parts[1].dtype:
            parts = [part.astype(object) for part in parts]
        columns[position] = replace(columns[position], cells=np.concatenate(parts))
    return replace(
        table,
        columns=columns,
        origins=table.origins + test.origins,
        notes=[*table.notes, *(f"test file: {note}" for note in test.notes)],
        warnings=table.warnings + test.warnings,
    )


def _test_cells(table: Table, test: Table, needed: list[int], by_position: bool) -> dict[int, Cells]:
    names, test_names = table.names, test.names
    if table.sparse and test.sparse:
        by_name = {column.name: column.cells for column in test.columns}
        return {position: by_name.get(names[position], np.zeros(test.main_rows)) for position in needed}
    if names != test_names:
        found = {position: positions_of(names[position], test_names) for position in needed}
        lacking = [repr(names[position]) for position, matches in found.items() if len(matches) != 1]
        if test.named and not lacking:
            return {position: test.columns[matches[0]].cells for position, matches in found.items()}
        if table.named and test.named and not by_position:
            raise DataError(
                f"{test.source}: needs one column for each of {listed(lacking)}, as in {table.source}."
            )
        if len(names) != len(test_names):
            raise DataError(
                f"{test.source}: has {counted(len(test_names), 'column')}, "
                f"but {table.source} has {len(names)}."
            )
    return {position: test.columns[position].cells for position in needed}
