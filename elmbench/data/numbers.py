"""Reading a column's cells as numbers, with the decimal mark that the table itself shows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.arrays import Indices, Vector
from elmbench.data.cells import Cells, distinct, holds_numbers, mapped, text_cells
from elmbench.data.notation import MISSING_AMONG_WORDS, is_missing, is_number, read_number, shown_mark
from elmbench.data.raw import RawColumn, RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import setting
from elmbench.errors import DataError

_READING = np.dtype([("value", float), ("unit", "U1"), ("grouped", bool), ("gap", bool)], align=True)
_BLOCK_ROWS = 2**15
_TOP_ROWS = 20
_CLEARLY_GROUPED = re.compile(r"[.,][0-9]{3}[.,]")
_DOUBT = "may have a decimal mark or a mark between thousands"
_CURE = f"Say which the decimal mark is: {setting('decimal', 'point')} or {setting('decimal', 'comma')}."


@dataclass(frozen=True)
class Values:
    numbers: Vector
    """A column's numbers, or its codes into `levels`. NaN for a missing value and for a word."""
    word_rows: Indices = field(default_factory=lambda: np.arange(0))
    """The rows that hold neither a number nor a mark for a missing one."""
    unit: str = ""
    levels: tuple[str, ...] | None = None


class NumberReader:
    """Reads the columns of one table. What it has to say goes to the table's notes and warnings."""

    def __init__(self, table: RawTable, spec: TableSpec, usual_mark: str | None = None) -> None:
        """`usual_mark` is the decimal mark to take if no cell of the table shows one."""
        self._table = table
        self._decimal = spec.decimal
        self._usual_mark = usual_mark
        self._missing_marks = set(spec.missing_marks or ())
        self._gaps = text_cells([*MISSING_AMONG_WORDS, *self._missing_marks])
        self._first_column_with: dict[str, str] = {}

    def read(self, column: RawColumn) -> Values:
        values = Values(column.cells.astype(float)) if holds_numbers(column.cells) else self._parsed(column)
        for mark in self._missing_marks:
            values.numbers[values.numbers == read_number(mark, ".")[0]] = np.nan
        return values

    def _parsed(self, column: RawColumn) -> Values:
        marked = [] if self._decimal else self._marked_numbers(column.cells)
        mark = self._decimal or shown_mark(marked) or self._mark_from_context(column, marked)
        # In blocks, so that one odd cell does not slow down a whole column.
        blocks = (column.cells[row : row + _BLOCK_ROWS] for row in range(0, len(column.cells), _BLOCK_ROWS))
        readings = np.concatenate([self._readings(block, mark) for block in blocks])
        numbers, units, unit = readings["value"].copy(), readings["unit"], ""
        if np.count_nonzero(units):  # 5% beside 5, or $5 beside €5: the rarer form becomes a word
            unit = Counter(units[~np.isnan(numbers)].tolist()).most_common(1)[0][0]
            numbers[units != unit] = np.nan
        values = Values(numbers, np.flatnonzero(np.isnan(numbers) & ~readings["gap"]), unit)
        if not values.word_rows.size:  # else the column is refused, or holds no numbers after all
            if any(mark in cell for cell in marked):
                self._first_column_with.setdefault(mark, column.name)
            self._report(column, values, np.flatnonzero(readings["grouped"]))
        return values

    def _readings(self, cells: Cells, mark: str) -> np.ndarray:
        if isinstance(cells, pa.Array):
            # Looking for gaps costs half as much as the cast, so it waits for a cast that fails.
            values = None if self._missing_marks else _cast(cells, mark)
            if values is None:
                values = _cast(pc.if_else(pc.is_in(cells, self._gaps), text_cells(["nan"])[0], cells), mark)
            if values is not None:
                readings = np.zeros(len(cells), _READING)
                readings["value"], readings["gap"] = values, np.isnan(values)
                return readings
        is_gap = partial(is_missing, marks=self._missing_marks)
        return mapped(cells, lambda c: (*read_number("" if is_gap(c) else c, mark), is_gap(c)), _READING)

    def _marked_numbers(self, cells: Cells) -> list[str]:
        """The numbers with a point or a comma: the first few if they show the decimal mark, else all."""
        for part in (cells[:_TOP_ROWS], cells):
            if isinstance(part, pa.Array):
                part = part.filter(pc.match_substring_regex(part, "[.,．，]"))
            texts = (c for c in distinct(part)[0] if isinstance(c, str) and c not in self._missing_marks)
            if shown_mark(marked := [c for c in texts if re.search("[.,．，]", c) and is_number(c)]):
                break
        return marked

    def _mark_from_context(self, column: RawColumn, doubtful: list[str]) -> str:
        """For numbers such as 1,234, which the two decimal marks read differently."""
        commas = any("," in cell for cell in doubtful)
        if not doubtful or self._is_words(column) or (column.kind == "number" and not commas):
            return "."
        marks = self._shown_marks or set(self._usual_mark or ())
        if len(marks) == 1:
            return next(iter(marks))
        cells = column.cells.tolist()
        doubt = f"{self._table.cell(column, cells.index(doubtful[0]))} {_DOUBT}"
        # Semicolons come from the places that write a thousand as 1.000.
        semicolons = self._table.separator == ";"
        if commas or marks or (semicolons and any(str(cell).lstrip("-").isdecimal() for cell in cells)):
            raise DataError(f"{doubt}. {_CURE}")
        if semicolons and "." not in self._first_column_with:
            self._table.warnings.append(f"{doubt}; it is read as a decimal. {_CURE}")
        return "."

    def _is_words(self, column: RawColumn) -> bool:
        top = column.cells[:_TOP_ROWS].tolist()
        return sum(is_number(cell) or is_missing(cell, self._missing_marks) for cell in top) * 2 <= len(top)

    @cached_property
    def _shown_marks(self) -> set[str]:
        written = [c.cells for c in self._table.columns if not (holds_numbers(c.cells) or self._is_words(c))]
        return {mark for cells in written if (mark := shown_mark(self._marked_numbers(cells)))}

    def _report(self, column: RawColumn, values: Values, grouped: Indices) -> None:
        table = self._table
        if values.unit:
            how = "as a fraction of 1" if values.unit == "%" else f"without its {values.unit}"
            table.notes.append(f"{column.name!r} is read {how}")
        texts = column.cells.take(grouped).tolist()
        if texts and not self._decimal and not any(map(_CLEARLY_GROUPED.search, texts)):
            doubt = f"{table.cell(column, grouped[0])} {_DOUBT}"
            table.warnings.append(f"{doubt}; it is read as a whole number. {_CURE}")
        negative = np.flatnonzero(values.numbers < 0)[:100]
        cells = column.cells.take(negative).tolist()
        if cells and all(re.fullmatch(r"\([0-9]{1,2}\)", str(cell)) for cell in cells):
            cure = f"If it is a label, set {setting('text', column.name)}."
            table.warnings.append(f"{table.cell(column, negative[0])} is read as a negative number. {cure}")

    def report_marks(self) -> str | None:
        """Gives the table's decimal mark, if it has just one."""
        marks = self._first_column_with
        if len(marks) > 1:
            self._table.warn(
                f"the columns differ: {marks['.']!r} a decimal point and {marks[',']!r} a decimal comma. "
                f"If one holds no numbers, set {setting('text', 'COLUMN')}."
            )
            return None
        if (mark := "".join(marks) or self._decimal) == ",":
            self._table.notes.append("numbers have a decimal comma")
        return mark


def _cast(cells: Cells, mark: str) -> np.ndarray | None:
    """None unless all are plain numbers."""
    if mark == "," and pc.match_substring(cells, ".").true_count:
        return None
    cells = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    try:
        cells[:_TOP_ROWS].cast(pa.float64())  # a cast fails only at its end, which is slow among words
        return np.from_dlpack(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
