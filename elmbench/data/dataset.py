"""A table that has been read and checked, ready to be split."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a run of rows came from."""

    source: str
    unit: Literal["line", "row"]
    numbers: Sequence[int] | Indices

    def kept(self, keep: np.ndarray) -> Self:
        """The origin of the rows that the mask `keep` selects."""
        numbers = np.asarray(self.numbers)[keep]
        # A range costs nothing to send to a worker.
        unbroken = numbers[-1] - numbers[0] == len(numbers) - 1
        return replace(self, numbers=range(numbers[0], numbers[-1] + 1) if unbroken else numbers)


def place_among(origins: Sequence[Origin], row: int) -> str:
    for origin in origins:
        if row < len(origin.numbers):
            return f"{origin.source}, {origin.unit} {origin.numbers[row]}"
        row -= len(origin.numbers)
    return f"row {row + 1}"


@dataclass(frozen=True, eq=False)
class Dataset:
    inputs: Matrix
    """One column for each input. NaN marks a number to impute; a text column holds codes into its levels."""
    target: Vector
    """Numbers, or codes into `classes`."""
    input_names: tuple[str, ...]
    target_name: str
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The sorted values of each text input, by column position. Its gaps are the value "", if it has any."""
    groups: Indices | None = None
    """A code for each row's group, numbered from 0 in order of first appearance."""
    fixed_test_rows: int = 0
    """How many rows, at the end, came from `test_path`."""
    dropped_rows: tuple[int, ...] = ()
    """The data rows that were left out, numbered from 1; those of `test_path` go on from the main file's."""
    notes: tuple[str, ...] = ()
    """How the file was read."""
    warnings: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    """What `read_new_rows` needs to read another file the same way, in JSON's types."""
    row_numbers: Indices | None = None
    """For rows to predict, each one's number below the header, where empty rows count too."""
    classes: tuple[str, ...] = ()
    """The labels of a target that holds classes."""

    def place(self, row: int) -> str:
        """The file and line of a row of `inputs`, as in "data.csv, line 12"."""
        return place_among(self.origins, row)

    @property
    def rows(self) -> int:
        return len(self.target)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the values alone, so that every source and file format of a table gives the same one."""
        digest = hashlib.sha256(repr((self.inputs.shape, sorted(self.levels), self.fixed_test_rows)).encode())
        digest.update(b"classes" if self.classes else b"")
        for values in (self.inputs, self.target, np.arange(0) if self.groups is None else self.groups):
            for block in np.array_split(values, values.size // 2**16 + 1):
                # NaN has many bit patterns and zero has two.
                digest.update(np.where(np.isnan(block), np.inf, block + 0.0).astype("<f8").tobytes())
        return digest.hexdigest()[:32]
