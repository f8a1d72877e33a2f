"""Reading a column's cells as numbers, with the decimal mark that the table itself shows."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_numeric_dtype

from elmbench.arrays import Indices, Vector
from elmbench.data.columns.notation import (
    GAP,
    TOP_ROWS,
    is_missing,
    is_number,
    mostly_numbers,
    read_number,
    shown_mark,
)
from elmbench.data.raw import Cells, RawCell, RawColumn, RawTable, mapped
from elmbench.data.spec import TableSpec
from elmbench.data.wording import setting
from elmbench.errors import DataError

_READING = np.dtype([("value", float), ("unit", "U1"), ("grouped", bool), ("word", bool)], align=True)
_CLEARLY_GROUPED = re.compile(r"[.,][0-9]{2,3}[.,]")
_HAS_MARK = r"[0-9０-９][.,．，]|[.,．，][0-9０-９]"
_EITHER_WAY = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"
_LABEL = re.compile(r"\([0-9]{1,2}\)")
_AMBIGUOUS = "may have a decimal mark or a mark between thousands"
_ADVICE = f"Say which the decimal mark is: {setting('decimal', 'point')} or {setting('decimal', 'comma')}."


@dataclass(frozen=True)
class Values:
    """One column of a table, once it has been read."""

    numbers: Vector
    """The column's numbers, or its codes into `levels`. A missing number and a word are NaN."""
    word_rows: Indices = field(default_factory=lambda: np.arange(0))
    """The rows that hold neither a number nor a mark for a missing one."""
    unit: str = ""
    levels: tuple[str, ...] | None = None
    offsets: Vector | None = None
    """The days by which each row's local clock is ahead of UTC, if the dates name their zone."""
    style: str | None = None
    """The format of a column of dates, or whether the day or the month came first in them."""

    @property
    def gaps(self) -> np.ndarray:
        """A mask of the rows that have no value."""
        if self.levels and GAP in self.levels:
            return self.numbers == self.levels.index(GAP)
        return np.isnan(self.numbers)


class NumberReader:
    """A reader of the numbers in one table. It adds its remarks to the table's notes and warnings."""

    def __init__(self, table: RawTable, spec: TableSpec, usual_marks: dict[str, str] | None = None) -> None:
        """`usual_marks` says how to read 1.234 and 1,234 if no cell of the table shows the decimal mark.

        Its keys are the marks in such numbers, and its values the decimal marks to read them with.
        A number whose mark is not among the keys is refused as ambiguous.
        """
        self._table = table
        self._decimal = spec.decimal
        # Semicolons come from the places that write a thousand as 1.000.
        self._usual_marks = usual_marks or ({} if table.separator == ";" else {".": "."})
        self._missing_marks = set(spec.missing_marks or ())
        self._first_column_with: dict[str, str] = {}
        self.has_thousands = False
        """Whether a number read so far had a point or a comma between its thousands."""

    def read(self, column: RawColumn) -> Values:
        shown, marked = (self._decimal, []) if self._decimal else self._survey(column.cells)
        mark = shown or self._mark_from_context(column, marked)
        numbers = _plain_numbers(column.cells, mark)
        readings = np.zeros(len(column.cells), _READING)
        if (odd := np.flatnonzero(np.isnan(numbers) & (not is_numeric_dtype(column.cells)))).size:
            readings[odd] = mapped(column.cells[odd], partial(self._reading, mark=mark), _READING)
            numbers[odd] = readings["value"][odd]
        for missing in self._missing_marks:
            numbers[numbers == _value_of_mark(missing, mark)] = np.nan
        unit = ""
        if np.count_nonzero(readings["unit"][odd]):  # 5% beside 5, or $5 beside €5: the rarer is a word
            unit = mode(readings["unit"][~np.isnan(numbers)].tolist() or [""])
            readings["word"] |= (readings["unit"] != unit) & ~np.isnan(numbers)
            numbers[readings["word"]] = np.nan
        values = Values(numbers, np.flatnonzero(readings["word"]), unit)
        if not values.word_rows.size:  # else the column is refused, or holds no numbers after all
            if marked:
                self._first_column_with.setdefault(mark, column.name)
            self._report(column, values, odd[readings["grouped"][odd]])
        return values

    def _reading(self, cell: RawCell, mark: str) -> tuple[float, str, bool, bool]:
        is_gap = is_missing(cell, self._missing_marks)
        value, unit, grouped = read_number("" if is_gap else cell, mark)
        return value, unit, grouped, np.isnan(value) and not is_gap

    def _survey(self, cells: Cells) -> tuple[str | None, list[str]]:
        """Return the decimal mark that a column's cells show, if any, and the cells that were looked at."""
        if is_numeric_dtype(cells):
            return None, []
        if isinstance(cells, np.ndarray):
            cells = [cell for cell in cells if isinstance(cell, str)]
        texts = pa.array(cells, pa.string())
        top = [cell for cell in texts[:TOP_ROWS].to_pylist() if cell not in self._missing_marks]
        if mark := shown_mark(top):
            return mark, top
        texts = texts.filter(pc.match_substring_regex(texts, _HAS_MARK))
        ambiguous = pc.match_substring_regex(texts, _EITHER_WAY)
        clear = pc.invert(ambiguous)
        sample = texts.filter(clear)[:500].to_pylist() + texts.filter(ambiguous)[:500].to_pylist()
        marked = [cell for cell in sample if is_number(cell) and cell not in self._missing_marks]
        return shown_mark(marked), marked

    def _mark_from_context(self, column: RawColumn, ambiguous: list[str]) -> str:
        """Choose the decimal mark for a column of numbers such as 1,234, from the table's other columns."""
        commas = any("," in cell for cell in ambiguous)
        is_plain = not ambiguous or (column.kind == "number" and not commas)
        if is_plain or not mostly_numbers(column.cells, self._missing_marks):
            return "."
        if len(self._shown_marks) == 1:
            return next(iter(self._shown_marks))
        if not self._shown_marks and (mark := self._usual_marks.get("," if commas else ".")):
            return mark
        row = column.cells.tolist().index(ambiguous[0])
        raise DataError(f"{self._table.cell(column, row)} {_AMBIGUOUS}. {_ADVICE}")

    @cached_property
    def _shown_marks(self) -> set[str]:
        written = [c.cells for c in self._table.columns if mostly_numbers(c.cells, self._missing_marks)]
        return {mark for cells in written if (mark := self._survey(cells)[0])}

    def _report(self, column: RawColumn, values: Values, grouped: Indices) -> None:
        table = self._table
        if values.unit:
            how = "as a fraction of 1" if values.unit == "%" else f"without its {values.unit}"
            table.notes.append(f"{column.name!r} is read {how}")
        self.has_thousands |= bool(grouped.size)
        texts = [] if self._decimal else column.cells[grouped[:1000]].tolist()
        if texts and not any(map(_CLEARLY_GROUPED.search, texts)):
            cell = table.cell(column, grouped[0])
            table.warnings.append(f"{cell} {_AMBIGUOUS}; it is read as a whole number. {_ADVICE}")
        negative = np.flatnonzero(values.numbers < 0)[:100]
        if negative.size and all(_LABEL.fullmatch(str(column.cells[row])) for row in negative):
            advice = f"If it is a label, set {setting('text', column.name)}."
            table.warnings.append(f"{table.cell(column, negative[0])} is read as a negative number. {advice}")

    def report_marks(self) -> str | None:
        """Return the table's decimal mark, and warn if its columns have different ones."""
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


def _value_of_mark(missing_mark: str, decimal: str) -> float:
    """Return the number that a mark for missing values spells, or NaN, so that -999 also finds -999.0."""
    if re.fullmatch(r"[-+]?inf(inity)?", missing_mark, re.IGNORECASE):
        return float(missing_mark)
    return read_number(missing_mark, decimal if "," in missing_mark else ".")[0]


def _plain_numbers(cells: Cells, mark: str) -> Vector:
    """Convert a column's plainly written numbers at once. Other cells are NaN, to be read one by one."""
    if isinstance(cells, np.ndarray):
        return cells.astype(float) if is_numeric_dtype(cells) else np.full(len(cells), np.nan)
    texts = pa.array(cells)
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            texts[:TOP_ROWS].cast(pa.float64())  # a cast fails only at its end, which is slow among words
            return texts.cast(pa.float64()).to_numpy().copy()
    is_plain = pc.match_substring_regex(texts, rf"^[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?$")
    plain = pc.if_else(is_plain, pc.replace_substring(texts, ",", "."), "nan")
    return plain.cast(pa.float64()).to_numpy().copy()
