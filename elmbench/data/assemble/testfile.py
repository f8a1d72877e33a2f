"""Putting the rows of a test file below those of the training file."""

from dataclasses import replace
from typing import Any

import numpy as np

from elmbench.data.assemble.later_file import other_unit, read_like_training
from elmbench.data.columns.numbers import Values
from elmbench.data.raw import RawTable
from elmbench.data.spec import TableSpec
from elmbench.errors import DataError


def with_test_rows(
    table: RawTable,
    test: RawTable,
    columns: list[tuple[dict[str, Any], Values]],
    reading: dict[str, Any],
    spec: TableSpec,
) -> list[Values]:
    """Return each of the training file's columns with the test rows below its own.

    Args:
        table: The training file, which gains the test file's origins, notes and warnings.
        test: The test file.
        columns: The description and the values of each column that the test file needs to have.
        reading: How the training file was read.
        spec: The keys, which hold for both files.
    """
    try:
        later = read_like_training(test, reading, [how for how, _ in columns], spec)
    except DataError as error:
        raise DataError(
            f"{error} The keys hold for both files, so write this one like {table.source}."
        ) from None
    joined = []
    for (how, above), below in zip(columns, later, strict=True):
        if message := other_unit(test, how, below):
            raise DataError(f"{message}. Write both files alike.")
        numbers = np.concatenate([above.numbers, below.numbers])
        zones = [np.zeros(len(one.numbers)) if one.offsets is None else one.offsets for one in (above, below)]
        offsets = None if above.offsets is None else np.concatenate(zones)
        joined.append(replace(above, numbers=numbers, levels=below.levels, offsets=offsets))
    table.origins = table.origins + test.origins
    table.notes += [f"test file: {note}" for note in test.notes]
    table.warnings += test.warnings
    return joined
