"""Reading a column's cells as numbers, with the decimal mark that the table itself shows."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.notation import EITHER_WAY, NUMBER, PLAIN_CHARACTERS, is_missing, to_float, undress
from elmbench.data.spec import TableSpec
from elmbench.data.table import Cell, Column, Table
from elmbench.data.wording import quoted, setting
from elmbench.errors import DataError

_PROOF_OF = {
    mark: re.compile(rf"^(?=.*[.,])(?!{EITHER_WAY}$){pattern}$", re.MULTILINE)
    for mark, pattern in NUMBER.items()
}
_EITHER_WAY = re.compile(rf"^{EITHER_WAY}$", re.MULTILINE)
_CLEARLY_GROUPED = re.compile(r"[.,][0-9]{3}[.,]")
_WHOLE = re.compile(r"^[-+]?[0-9]+$", re.MULTILINE)
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Numbers:
    values: Vector
    """NaN for a missing value and for a word."""
    word_rows: list[int]
    """The rows that hold neither a number nor a mark for a missing one."""


@dataclass(frozen=True)
class _PlainCells:
    cells: list[Cell | None]
    """Numbers as stored or in plain characters; "" if missing; None for a word."""
    unit: str

    @cached_property
    def text(self) -> str:
        try:
            return "\n".join(self.cells)  # type: ignore[arg-type]
        except TypeError:
            return "\n".join([cell for cell in self.cells if isinstance(cell, str)])

    @cached_property
    def proven_marks(self) -> list[str]:
        """The decimal marks that some cell cannot be read without, the commoner first."""
        if "." not in self.text and "," not in self.text:
            return []
        marks = [
            mark for mark, proof in _PROOF_OF.items() if self._may_prove(mark) and proof.search(self.text)
        ]
        if len(marks) > 1:
            marks.sort(key=lambda mark: -len(_PROOF_OF[mark].findall(self.text)))
        return marks

    def _may_prove(self, mark: str) -> bool:
        # Spares a slow search. Without the mark itself, only a number such as 1,234,567 is proof.
        return mark in self.text or bool(_CLEARLY_GROUPED.search(self.text))


class NumberReader:
    """Reads the columns of one table. What it has to say goes to the table's notes and warnings."""

    def __init__(self, table: Table, spec: TableSpec) -> None:
        self._table = table
        self._decimal = spec.decimal
        self._missing_marks = set(spec.missing_marks or ())
        self._first_column_with: dict[str, str] = {}

    def read(self, column: Column) -> Numbers:
        if column.cells.dtype.kind in "biuf":
            numbers = Numbers(column.cells.astype(np.float64), [])
        else:
            plain = self._plain(column)
            numbers = _converted(plain, self._decimal or self._decimal_mark(column, plain))
            if plain.unit:
                how = "as a fraction of 1" if plain.unit == "%" else f"without its {plain.unit}"
                self._table.notes.append(f"{column.name!r} is read {how}")
        for mark in self._missing_marks:
            if (number := undress(mark)) and (value := to_float(number.plain, ".")) is not None:
                numbers.values[numbers.values == value] = np.nan
        return numbers

    def _plain(self, column: Column) -> _PlainCells:
        cells = column.cells.tolist()
        whole = _PlainCells(cells, "")
        if not self._missing_marks and _is_all_plain(whole.text):
            return whole
        odd = {c for c in cells if isinstance(c, str) and (c.strip(PLAIN_CHARACTERS) or c[-1:] == "-")}
        odd |= (self._missing_marks | {"."}).intersection(cells)
        gaps = {cell for cell in odd if cell in self._missing_marks or is_missing(cell)}
        undressed = {cell: number for cell in odd - gaps if (number := undress(cell))}
        plain: dict[Cell, str | None] = {cell: "" if cell in gaps else None for cell in odd}
        plain |= {cell: number.plain for cell, number in undressed.items()}
        unit = ""
        if any(number.unit for number in undressed.values()):
            # 5% beside 5, or $5 beside €5, are not on one scale: the rarer form counts as a word.
            units = {c: undressed[c].unit if c in undressed else "" for c in cells if plain.get(c, c != "")}
            unit = Counter(units[cell] for cell in cells if cell in units).most_common(1)[0][0]
            plain |= {cell: None for cell, its_unit in units.items() if its_unit != unit}
        return _PlainCells([plain.get(cell, cell) for cell in cells], unit)

    def _decimal_mark(self, column: Column, plain: _PlainCells) -> str:
        mark = plain.proven_marks[0] if plain.proven_marks else self._mark_from_context(column, plain)
        if mark in plain.text:
            self._first_column_with.setdefault(mark, column.name)
        group = "," if mark == "." else "."
        if group in plain.text and not _CLEARLY_GROUPED.search(plain.text):
            grouped = (match[0] for match in _EITHER_WAY.finditer(plain.text) if group in match[0])
            if cell := next(grouped, None):
                self._table.warnings.append(self._doubt(column, plain, cell, "a whole number"))
        return mark

    def _mark_from_context(self, column: Column, plain: _PlainCells) -> str:
        doubtful = _EITHER_WAY.search(plain.text)
        if not doubtful or (column.kind == "number" and "," not in plain.text):
            return "."
        if len(self._proven_marks) == 1:
            return next(iter(self._proven_marks))
        # Semicolons come from the places that write a thousand as 1.000.
        semicolons = self._table.separator == ";"
        if "," in plain.text or self._proven_marks or (semicolons and _WHOLE.search(plain.text)):
            raise DataError(self._doubt(column, plain, doubtful[0]))
        if semicolons and "." not in self._first_column_with:
            self._table.warnings.append(self._doubt(column, plain, doubtful[0], "a decimal"))
        return "."

    def _doubt(self, column: Column, plain: _PlainCells, cell: str, read_as: str = "") -> str:
        row = plain.cells.index(cell)
        choice = f"; it is read as {read_as}" if read_as else ""
        return (
            f"{self._table.place(row)}: {quoted(column.cells[row])} in column {column.name!r} may have a "
            f"decimal mark or a mark between thousands{choice}. Say which the decimal mark is: "
            f"{setting('decimal', 'point')} or {setting('decimal', 'comma')}."
        )

    @cached_property
    def _proven_marks(self) -> set[str]:
        """What the table's columns of numbers show about the decimal mark."""
        marks = set()
        for column in self._table.columns:
            if column.cells.dtype.kind not in "biuf":
                plain = self._plain(column)
                if plain.cells.count(None) * 2 < len(plain.cells):
                    marks.update(plain.proven_marks[:1])
        return marks

    def report_marks(self) -> None:
        if len(self._first_column_with) > 1:
            uses = " and ".join(
                f"{name!r} a decimal {_MARK_NAMES[mark]}" for mark, name in self._first_column_with.items()
            )
            self._table.warn(
                f"the columns differ: {uses}. If one holds no numbers, set {setting('text', 'COLUMN')}."
            )
        elif "," in (self._decimal, *self._first_column_with):
            self._table.notes.append("numbers have a decimal comma")


def _is_all_plain(text: str) -> bool:
    """Looks at a whole column at once, which is much faster than cell by cell."""
    others = text.encode(errors="replace").translate(None, f"{PLAIN_CHARACTERS}\n".encode())
    return not others and "-\n" not in f"{text}\n" and "\n.\n" not in f"\n{text}\n"


def _converted(plain: _PlainCells, decimal: str) -> Numbers:
    group = "," if decimal == "." else "."
    if not plain.unit and group not in plain.text and set(map(type, plain.cells)) == {str}:
        texts = plain.text.replace(",", ".").split("\n")
        if len(texts) == len(plain.cells):
            with suppress(ValueError):
                return Numbers(np.array([float(text or "nan") for text in texts]), [])
    values = [
        (to_float(cell, decimal) if cell else np.nan) if isinstance(cell, str) else cell
        for cell in plain.cells
    ]
    if plain.unit == "%":
        # In decimal, so that 7.3% is the same float as 0.073.
        values = [value and float(Decimal(repr(value)).scaleb(-2)) for value in values]
    return Numbers(np.array(values, dtype=np.float64), [row for row, v in enumerate(values) if v is None])
