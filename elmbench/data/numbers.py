"""Reading a column's cells as numbers, with the decimal mark that the table itself shows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from elmbench.arrays import Indices, Vector
from elmbench.data.cells import Cells, cell_at, distinct, holds_numbers, text_cells
from elmbench.data.notation import EITHER_WAY, MISSING_AMONG_WORDS, is_missing, read_number
from elmbench.data.raw import RawColumn, RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

_READING = np.dtype([(".", float), (",", float), ("unit", "U1"), ("gap", bool)], align=True)
_OTHER = {".": ",", ",": "."}
_BLOCK_ROWS = 2**15
_EITHER_WAY = re.compile(EITHER_WAY)
_CLEARLY_GROUPED = re.compile(r"[.,][0-9]{3}[.,]")


@dataclass(frozen=True)
class Numbers:
    values: Vector
    """NaN for a missing value and for a word."""
    word_rows: Indices = field(default_factory=lambda: np.arange(0))
    """The rows that hold neither a number nor a mark for a missing one."""
    unit: str = ""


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

    def read(self, column: RawColumn) -> Numbers:
        if holds_numbers(column.cells):
            numbers = Numbers(column.cells.astype(np.float64))
        elif plain := self._at_once(column.cells):
            numbers = Numbers(plain[0].copy())
            if plain[1]:
                self._first_column_with.setdefault(plain[1], column.name)
        else:
            numbers = self._parsed(column)
        for mark in self._missing_marks:
            numbers.values[numbers.values == read_number(mark)[0]] = np.nan
        return numbers

    def _parsed(self, column: RawColumn) -> Numbers:
        readings = self._readings(column.cells)
        unit = _keep_to_one_unit(readings)
        mark = self._decimal or _proven_mark(readings) or self._mark_from_context(column, readings)
        values = readings[mark].copy()
        numbers = Numbers(values, np.flatnonzero(np.isnan(values) & ~readings["gap"]), unit)
        if not numbers.word_rows.size:  # else the column is refused, or holds no numbers after all
            self._report(column, readings, mark, unit)
        return numbers

    def _at_once(self, cells: Cells) -> tuple[np.ndarray, str | None] | None:
        """The values and decimal mark, if all are gaps or plain numbers and the first few show any mark."""
        if not isinstance(cells, pa.Array):
            return None
        top = " ".join(
            c for c in cells[:20].tolist() if not (_EITHER_WAY.fullmatch(c) or c in self._missing_marks)
        )
        shown = re.search(r"\d([.,])\d", top)
        mark = self._decimal or (shown[1] if shown else None)
        if mark != "." and pc.match_substring(cells, ".").true_count:
            return None
        # Looking for gaps costs half as much as the cast, so it waits for a cast that fails.
        values = None if self._missing_marks else _floats(cells, mark)
        if values is None:
            values = _floats(pc.if_else(pc.is_in(cells, self._gaps), text_cells(["nan"])[0], cells), mark)
        return None if values is None else (values, mark)

    def _one_by_one(self, cells: Cells) -> np.ndarray:
        different, positions = distinct(cells)
        gaps = [cell in self._missing_marks or is_missing(cell) for cell in different]
        each = [(*read_number("" if gap else cell), gap) for cell, gap in zip(different, gaps, strict=True)]
        return np.array(each, _READING)[positions]

    def _readings(self, cells: Cells) -> np.ndarray:
        """In blocks, so that one odd cell does not slow down a whole column."""
        readings = np.zeros(len(cells), _READING)
        for start in range(0, len(cells), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            if plain := self._at_once(cells[rows]):
                for mark in _OTHER:
                    readings[mark][rows] = plain[0] if plain[1] in (mark, None) else np.nan
                readings["gap"][rows] = np.isnan(plain[0])
            else:
                readings[rows] = self._one_by_one(cells[rows])
        return readings

    def _mark_from_context(self, column: RawColumn, readings: np.ndarray) -> str:
        doubtful = _either_way(readings)
        # Of 1,234 a decimal comma makes the smaller number, and of 1.234 the larger.
        commas = (abs(readings[","][doubtful]) < abs(readings["."][doubtful])).any()
        if not doubtful.size or _is_mostly_words(readings) or (column.kind == "number" and not commas):
            return "."
        marks = self._proven_marks or set(self._usual_mark or ())
        if len(marks) == 1:
            return next(iter(marks))
        # Semicolons come from the places that write a thousand as 1.000.
        semicolons = self._table.separator == ";"
        if commas or marks or (semicolons and (readings["."] == readings[","]).any()):
            raise DataError(self._doubt(column, doubtful[0]))
        if semicolons and "." not in self._first_column_with:
            self._table.warnings.append(self._doubt(column, doubtful[0], "; it is read as a decimal"))
        return "."

    @cached_property
    def _proven_marks(self) -> set[str]:
        """What the table's columns of numbers show about the decimal mark."""
        each = (self._readings(c.cells) for c in self._table.columns if not holds_numbers(c.cells))
        return {
            mark for readings in each if not _is_mostly_words(readings) and (mark := _proven_mark(readings))
        }

    def _report(self, column: RawColumn, readings: np.ndarray, mark: str, unit: str) -> None:
        values, others = readings[mark], readings[_OTHER[mark]]
        if unit:
            how = "as a fraction of 1" if unit == "%" else f"without its {unit}"
            self._table.notes.append(f"{column.name!r} is read {how}")
        if not self._decimal:
            if _proofs(readings, mark) or (abs(values) < abs(others)).any():
                self._first_column_with.setdefault(mark, column.name)
            grouped = np.flatnonzero(abs(values) > abs(others))
            if grouped.size and not _CLEARLY_GROUPED.search(" ".join(map(str, column.cells.tolist()))):
                self._table.warnings.append(self._doubt(column, grouped[0], "; it is read as a whole number"))
        negative = np.flatnonzero(values < 0)[:100]
        cells = column.cells.take(negative).tolist()
        if cells and all(re.fullmatch(r"\([0-9]{1,2}\)", str(cell)) for cell in cells):
            self._table.warnings.append(
                f"{self._table.place(negative[0])}: {quoted(cells[0])} in column {column.name!r} is read as "
                f"a negative number. If it is a label, set {setting('text', column.name)}."
            )

    def _doubt(self, column: RawColumn, row: int, choice: str = "") -> str:
        return (
            f"{self._table.place(row)}: {quoted(cell_at(column.cells, row))} in column {column.name!r} "
            f"may have a decimal mark or a mark between thousands{choice}. Say which the decimal mark is: "
            f"{setting('decimal', 'point')} or {setting('decimal', 'comma')}."
        )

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


def _floats(cells: Cells, mark: str | None) -> np.ndarray | None:
    cells = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    try:
        cells[:20].cast(pa.float64())  # a cast fails only at its end, which is slow among words
        return np.from_dlpack(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _readable(readings: np.ndarray) -> np.ndarray:
    return ~(np.isnan(readings["."]) & np.isnan(readings[","]))


def _is_mostly_words(readings: np.ndarray) -> bool:
    return bool(np.mean(_readable(readings) | readings["gap"]) <= 0.5)


def _either_way(readings: np.ndarray) -> Indices:
    """The rows of numbers such as 1,234, which the two decimal marks read differently."""
    return np.flatnonzero((readings["."] < readings[","]) | (readings["."] > readings[","]))


def _proofs(readings: np.ndarray, mark: str) -> int:
    """How many cells cannot be read without this decimal mark."""
    return int(np.count_nonzero(np.isnan(readings[_OTHER[mark]]) & ~np.isnan(readings[mark])))


def _proven_mark(readings: np.ndarray) -> str | None:
    proofs = {mark: _proofs(readings, mark) for mark in _OTHER}
    return max(proofs, key=proofs.__getitem__) if any(proofs.values()) else None


def _keep_to_one_unit(readings: np.ndarray) -> str:
    """5% beside 5, or $5 beside €5, are not on one scale: the rarer form becomes a word."""
    units = readings["unit"]
    if not np.count_nonzero(units) or not (readable := _readable(readings)).any():
        return ""
    unit = Counter(units[readable].tolist()).most_common(1)[0][0]
    for mark in _OTHER:
        readings[mark][units != unit] = np.nan
    return unit
