"""A table that has been read and checked, ready to be split."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector

_USUAL_POSITIVE = re.compile(r"\+?1(\.0*)?|true|yes|positive", re.IGNORECASE)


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
class Timeline:
    """The column that orders the rows."""

    name: str
    local: Vector
    """Numbers, or dates as days since 1970 by the local clock."""
    are_dates: bool
    offsets: Vector | None = None
    """The days by which that clock is ahead of UTC, if the dates name their zone."""

    @property
    def instants(self) -> Vector:
        return self.local if self.offsets is None else np.round((self.local - self.offsets) * 864e5) / 864e5

    def text(self, row: int) -> str:
        if not self.are_dates:
            return f"{self.local[row]:.12g}"
        return str(np.datetime64(round(self.local[row] * 86_400), "s")).removesuffix("T00:00:00")

    def taken(self, rows: Indices) -> Self:
        return replace(
            self, local=self.local[rows], offsets=None if self.offsets is None else self.offsets[rows]
        )


@dataclass(frozen=True)
class Series:
    """The past values of the target that a data set has among its inputs."""

    lags: tuple[int, ...]
    horizon: int
    season: int
    lead: int
    """How many values came before the first row that has its lags."""
    lag_inputs: tuple[int, ...] = field(default=(), repr=False)
    """The position of each lag among the inputs."""
    seasonal_input: int = field(default=-1, repr=False)
    """The position of the last known value from the same point of the season."""
    naive_errors: Matrix | None = field(default=None, repr=False, compare=False)
    """The instant of each of the series' values, above the `naive_error` of the values before that one."""

    def naive_error(self, instant: float) -> float:
        """Return MASE's divisor for test rows that start at this instant. It is 0 where there is none."""
        assert self.naive_errors is not None
        instants, errors = self.naive_errors
        return float(errors[np.searchsorted(instants, instant)])

    @property
    def last_input(self) -> int:
        """The position of the last known value."""
        return self.lag_inputs[0]

    @property
    def past_inputs(self) -> tuple[int, ...]:
        return (*self.lag_inputs, self.seasonal_input)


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
    """Each row's number among the file's data rows, if they are not simply those that were not dropped."""
    classes: tuple[str, ...] = ()
    """The labels of a target that holds classes."""
    dates: dict[int, bool] = field(default_factory=dict)
    """The inputs that are dates, as days since 1970, and whether each is to give calendar inputs."""
    time: Timeline | None = None
    """If there is one, the rows are in its order."""
    series: Series | None = None
    named_positive: int | None = None
    """The code of the class that the key `positive` names."""
    folds: tuple[tuple[Indices, Indices], ...] = ()
    """The training rows and the test rows of each pair of fold files, if it was read from such."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The columns that are no inputs although no key says so, each with its reason."""

    @cached_property
    def positive(self) -> int | None:
        """The code of the class that counts as found. Of more than two classes, only a named one does."""
        if self.named_positive is not None or len(self.classes) != 2:
            return self.named_positive
        is_usual = [bool(_USUAL_POSITIVE.fullmatch(label)) for label in self.classes]
        return min((1, 0), key=lambda code: (not is_usual[code], np.count_nonzero(self.target == code)))

    @property
    def file_rows(self) -> Indices:
        """Each row's number among the file's data rows, from 1."""
        if self.row_numbers is not None:
            return self.row_numbers
        return np.setdiff1d(np.arange(1, self.rows + len(self.dropped_rows) + 1), self.dropped_rows)

    def taken(self, rows: Indices) -> Self:
        """The data set with these rows alone, in this order. Those of a test file must still come last."""
        starts = np.cumsum([0, *(len(origin.numbers) for origin in self.origins)])
        within = (rows[(start <= rows) & (rows < stop)] - start for start, stop in pairwise(starts))
        origins = (
            replace(one, numbers=np.asarray(one.numbers)[own])
            for one, own in zip(self.origins, within, strict=True)
        )
        return replace(
            self,
            inputs=self.inputs[rows],
            target=self.target[rows],
            groups=None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1],
            fixed_test_rows=int(np.sum(rows >= self.rows - self.fixed_test_rows)),
            dropped_rows=tuple(sorted([*self.dropped_rows, *np.delete(self.file_rows, rows).tolist()])),
            origins=tuple(origins),
            row_numbers=self.file_rows[rows],
            time=self.time and self.time.taken(rows),
        )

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
        if self.dates or self.time:
            digest.update(repr((sorted(self.dates.items()), bool(self.time), self.series)).encode())
        for training, test in self.folds:
            digest.update(repr((training.tolist(), test.tolist())).encode())
        for values in (self.inputs, self.target, np.arange(0) if self.groups is None else self.groups):
            for block in np.array_split(values, values.size // 2**16 + 1):
                # NaN has many bit patterns and zero has two.
                digest.update(np.where(np.isnan(block), np.inf, block + 0.0).astype("<f8").tobytes())
        return digest.hexdigest()[:32]
