"""What every reader returns: named columns of cells that have not been interpreted yet."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from elmbench.arrays import Indices
from elmbench.data.dataset import Origin, place_among
from elmbench.data.spec import ColumnRef
from elmbench.data.wording import listed, quoted
from elmbench.errors import DataError, suggest

RawCell: TypeAlias = str | float
Cells: TypeAlias = Any
"""A pandas array of stripped Arrow strings, or a NumPy array of numbers or of objects that mix the two.
An empty cell is "" or NaN."""
Kind: TypeAlias = Literal["number", "text", "levels", "date", "unreadable"]
"""With "levels", only an empty cell is missing, since the file declares ? as a category."""

_TYPOGRAPHY = str.maketrans("‘’“”–—−", "''\"\"---", "\u200b\ufeff")


@dataclass(frozen=True, eq=False)
class RawColumn:
    name: str
    cells: Cells
    kind: Kind | None = None
    """What the file declares, if it does."""
    originals: pd.Series | None = None
    """The column as a DataFrame held it, if it came from one."""


@dataclass(eq=False)
class RawTable:
    columns: list[RawColumn]
    origins: list[Origin]
    """The main file, then the test file if there is one."""
    named: bool = True
    """False when the reader or a card made the names up."""
    header: tuple[str, ...] = ()
    """The names that the file itself gives its columns, if `renamed` has replaced them."""
    row_numbers: Indices | None = None
    """Each row's number below the header, counting the rows passed over. None if the format has none."""
    footer_rows: int | None = None
    """How many filled rows were skipped below the table. None if the format has no footers."""
    sparse: bool = False
    """True when a column that the file never mentions is all zeros."""
    empty_fields: list[int] = field(default_factory=list)
    """The positions in the file of columns that were passed over."""
    index_columns: int = 0
    """How many of the first columns were a pandas index."""
    separator: str | None = None
    targets: tuple[str, ...] = ()
    """The columns that the file declares as outputs."""
    ignored: tuple[str, ...] = ()
    """The columns that the file declares not to be inputs."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.origins[0].source

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def main_rows(self) -> int:
        return len(self.origins[0].numbers)

    def place(self, row: int) -> str:
        return place_among(self.origins, row)

    def cell(self, column: RawColumn, row: int) -> str:
        """The start of a message about one cell."""
        return f"{self.place(row)}: {quoted(column.cells[row])} in column {column.name!r}"

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.source}: {message}")

    def error(self, message: str) -> DataError:
        return DataError(f"{self.source}: {message}")

    def find(self, ref: ColumnRef, key: str) -> int:
        """The position of the column that the config's `key` refers to."""
        position = find_name(ref, self.names, f"{self.source}: {key}", "column")
        if str(ref) in self.names and str(ref).isdecimal() and 0 < int(ref) <= len(self.columns):
            by_name, by_number = self.names.index(str(ref)), int(ref) - 1
            if by_name != by_number:
                self.warn(f"{key} {ref} is both a name and a number; column {position + 1} was taken")
        return position


class NoRowsError(DataError):
    """A table names its columns and has no rows. Only for rows to predict is that no fault."""

    def __init__(self, message: str, table: RawTable | None = None) -> None:
        super().__init__(message)
        self.table = table


def no_rows(source: str, names: Sequence[str], separator: str | None = None) -> NoRowsError:
    """Make the error for a header without rows. It carries the empty table."""
    columns = [RawColumn(name, np.empty(0, object)) for name in names]
    table = RawTable(columns, [Origin(source, "row", range(0))], separator=separator)
    return NoRowsError(f"{source}: there are no rows of data below the header.", table)


def renamed(table: RawTable, names: tuple[str, ...] | None) -> RawTable:
    """The table with these names for its columns, if any are given."""
    if names is None:
        return table
    if len(names) != len(table.columns):
        raise table.error(f"`columns` gives {len(names):,} names, but the table has {len(table.names):,}.")
    new = dict(zip(table.names, names, strict=True))
    targets, ignored = (tuple(new.get(name, name) for name in old) for old in (table.targets, table.ignored))
    columns = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
    header = table.header or (tuple(table.names) if table.named else ())
    return replace(table, columns=columns, named=True, header=header, targets=targets, ignored=ignored)


def filled(cells: Cells) -> np.ndarray:
    """Which of the cells hold anything but empty text."""
    return np.asarray(cells != "", dtype=bool)


def mapped(cells: Cells, function: Callable[[Any], object], dtype: Any = float) -> np.ndarray:
    """Apply the function to every cell, calling it once for each different one."""
    positions, different = pd.factorize(cells, use_na_sentinel=False)
    return np.array([function(cell) for cell in different.tolist()], dtype)[positions]


def label(cell: RawCell) -> str:
    """A cell as text, without the differences that a reader of the file cannot see."""
    if not isinstance(cell, str):
        return "" if math.isnan(cell) else str(cell).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY).split())


def folded(name: RawCell) -> str:
    """The name's label in lower case."""
    return label(name).casefold()


def alphanumeric(name: str) -> str:
    """The name's letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", folded(name))


def positions_of(name: str, names: Sequence[str]) -> list[int]:
    """Where `names` has the name: exactly, else in another letter case, else with other punctuation."""
    for form in (str, folded, alphanumeric):
        wanted = form(name)
        if wanted and (found := [position for position, other in enumerate(names) if form(other) == wanted]):
            return found
    return []


def find_name(ref: ColumnRef, names: Sequence[str], where: str, noun: str) -> int:
    """The position of a name, or of a number from 1. An integer is first a number, a string first a name."""
    if isinstance(ref, int) and 1 <= ref <= len(names):
        return ref - 1
    if re.fullmatch(r"-?[0-9]{1,9}", str(ref)) and str(ref) not in names:
        if not 1 <= int(ref) <= len(names):
            raise DataError(f"{where}: there is no {noun} {ref}; they are numbered from 1 to {len(names)}.")
        return int(ref) - 1
    if not (found := positions_of(str(ref), names)):
        raise DataError(f"{where}: there is no {noun} {ref!r}. {suggest(ref, names)}")
    if len(found) > 1:
        numbers = listed(position + 1 for position in found)
        raise DataError(f"{where}: {ref!r} could be any of the {noun}s {numbers}. Give its number.")
    return found[0]


def made_up_name(position: int) -> str:
    return f"column{position + 1}"
