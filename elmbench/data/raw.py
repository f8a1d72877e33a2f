"""What every reader returns: named columns of cells that have not been interpreted yet."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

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


@dataclass(eq=False)
class RawTable:
    columns: list[RawColumn]
    origins: list[Origin]
    """The main file, then the test file if there is one."""
    named: bool = True
    """False when the reader made the names up."""
    sparse: bool = False
    """True when a column that the file never mentions is all zeros."""
    empty_fields: list[int] = field(default_factory=list)
    """The positions in the file of columns that were passed over."""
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


def filled(cells: Cells) -> np.ndarray:
    return np.asarray(cells != "", dtype=bool)


def mapped(cells: Cells, function: Callable[[Any], object], dtype: Any = float) -> np.ndarray:
    """The function is called once for each different cell."""
    positions, different = pd.factorize(cells, use_na_sentinel=False)
    return np.array([function(cell) for cell in different.tolist()], dtype)[positions]


def label(cell: RawCell) -> str:
    """A cell as text, without the differences that a reader of the file cannot see."""
    if not isinstance(cell, str):
        return "" if math.isnan(cell) else str(cell).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY).split())


def folded(name: str) -> str:
    return label(name).casefold()


def bare(name: str) -> str:
    """Letters and digits only."""
    return re.sub(r"[\W_]+", "", folded(name))


def positions_of(name: str, names: Sequence[str]) -> list[int]:
    """The exact matches, else those in another letter case, else those with other punctuation."""
    for form in (str, folded, bare):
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
