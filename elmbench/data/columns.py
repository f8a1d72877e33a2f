"""Deciding whether a column holds numbers, categories or dates, and reading it as that."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.cells import cell_at, distinct
from elmbench.data.notation import (
    MISSING_AMONG_WORDS,
    MISSING_IF_DECLARED_TEXT,
    is_date,
    is_missing,
    is_number,
)
from elmbench.data.numbers import NumberReader, Numbers
from elmbench.data.raw import RawColumn, RawTable, label
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, quoted, setting
from elmbench.errors import DataError

_BOOLEANS = {"false": 0.0, "true": 1.0}
_MEASUREMENT = re.compile(r"[^\w\s]{0,2} ?[0-9][0-9.,]* ?[^0-9]{0,12}[23]?")
_FEW_LEVELS = 10


@dataclass(frozen=True)
class Values:
    """A column's numbers, or its codes into `levels`. NaN is a missing value."""

    numbers: Vector
    levels: tuple[str, ...] | None = None
    unit: str = ""


class ColumnReader:
    def __init__(self, table: RawTable, spec: TableSpec, usual_mark: str | None = None) -> None:
        self._table = table
        self.numbers = NumberReader(table, spec, usual_mark)
        self._missing_marks = {label(mark) for mark in spec.missing_marks or ()}
        self.text = {table.find(ref, "text") for ref in spec.text or ()}
        self._numeric = {table.find(ref, "numeric") for ref in spec.numeric or ()}
        self.codes = {
            table.find(ref, "codes"): {label(word): code for word, code in codes.items()}
            for ref, codes in (spec.codes or {}).items()
        }

    def target(self, position: int) -> Vector:
        column = self._column(position)
        numbers = self._numbers(column)
        if _has_only_words(numbers):
            row = numbers.word_rows[0]
            raise DataError(
                f"{self._table.place(row)}: the target {column.name!r} holds text, such as "
                f"{quoted(cell_at(column.cells, row))}, but regression needs numbers. "
                f"Name the column to predict with {setting('target', 'COLUMN')}."
            )
        return self._only_numbers(column, numbers, cure="")

    def group(self, position: int) -> Vector:
        return self._categories(self._column(position), MISSING_AMONG_WORDS).numbers

    def input(self, position: int) -> Values | None:
        """None, with a warning, for a column of dates."""
        column = self._column(position)
        must_be_numbers = position in self._numeric or position in self.codes
        if position in self.text or (column.kind in ("text", "levels") and not must_be_numbers):
            return self._categories(column, MISSING_IF_DECLARED_TEXT)
        cure = f" If the column holds categories, set {setting('text', column.name)}."
        numbers = self._numbers(column)
        if must_be_numbers or column.kind == "number" or not _mostly_words(column, numbers):
            return self.quantity(position, position in self._numeric, cure, numbers)
        values = self._categories(column, MISSING_AMONG_WORDS)
        levels = values.levels or ()
        if column.kind == "date" or sum(map(is_date, levels)) * 2 > len(levels):
            self._table.warn(
                f"{column.name!r} holds dates or times and is left out. "
                f"{setting('numeric', column.name)} reads dates like 2024-01-31 as days, "
                f"and {setting('text', column.name)} makes them categories."
            )
            return None
        self._check_is_text(column, numbers, levels, cure)
        return values

    def quantity(self, position: int, dates: bool, cure: str = "", numbers: Numbers | None = None) -> Values:
        """An input that has to be numbers."""
        column = self._column(position)
        numbers = numbers or self._numbers(column)
        if dates and _has_only_words(numbers):
            numbers = _dates_as_days(column, numbers)
        return Values(self._only_numbers(column, numbers, cure), unit=numbers.unit)

    def _column(self, position: int) -> RawColumn:
        column = self._table.columns[position]
        if column.kind == "unreadable":
            raise DataError(
                f"{self._table.source}: column {column.name!r} holds neither single numbers nor text. "
                f"Leave it out with {setting('drop', column.name)}."
            )
        if codes := self.codes.get(position):
            cells, rows = distinct(column.cells)
            return replace(
                column, cells=np.array([codes.get(label(c), c) for c in cells], dtype=object)[rows]
            )
        return column

    def _numbers(self, column: RawColumn) -> Numbers:
        if column.kind == "date":  # even if it looks like a number, as 20240131 does
            dated = [not is_missing(cell) for cell in column.cells.tolist()]
            return Numbers(np.full(len(dated), np.nan), np.flatnonzero(dated))
        numbers = self.numbers.read(column)
        if _has_only_words(numbers):
            cells, rows = distinct(column.cells)
            truths = np.array([_BOOLEANS.get(str(cell).lower(), np.nan) for cell in cells])[rows]
            if not np.isnan(truths[numbers.word_rows]).any():
                self._table.notes.append(f"in {column.name!r}, true is 1 and false is 0")
                return Numbers(truths)
        return numbers

    def _only_numbers(self, column: RawColumn, numbers: Numbers, cure: str) -> Vector:
        rows = numbers.word_rows if numbers.word_rows.size else np.flatnonzero(np.isinf(numbers.values))
        if not rows.size:
            return numbers.values
        cell = label(cell_at(column.cells, rows[0]))
        if "inf" in cell.lower() or not numbers.word_rows.size:
            what = "is not a finite number"
        elif is_date(cell) or column.kind == "date":
            what = "is a date, not a number, or a date not written like 2024-01-31"
        elif is_number(cell):
            what = f"has another unit or decimal mark than the rest (see {setting('decimal', 'MARK')})"
        else:
            what = (
                "is not a number, unless its minus is put first"
                if is_number(cell.rstrip("-"))
                else "is not a number"
            )
        others = f" ({counted(len(rows) - 1, 'more cell')} like it)" if len(rows) > 1 else ""
        raise DataError(
            f"{self._table.place(rows[0])}: {quoted(cell)} in column {column.name!r} {what}{others}. "
            f"Correct it, or if it means a missing value set {setting('missing_marks', cell[:60])}.{cure}"
        )

    def _categories(self, column: RawColumn, missing: frozenset[str]) -> Values:
        labels, rows = level_labels(column)
        levels = sorted(set(labels) - ({""} if column.kind == "levels" else missing) - self._missing_marks)
        codes = {level: code for code, level in enumerate(levels)}
        return Values(
            np.array([codes.get(text, np.nan) for text in labels], dtype=float)[rows], tuple(levels)
        )

    def _check_is_text(self, column: RawColumn, numbers: Numbers, levels: tuple[str, ...], cure: str) -> None:
        """Stops numbers in disguise from passing as categories in silence."""
        if sum(bool(_MEASUREMENT.fullmatch(level)) for level in levels) > 0.8 * len(levels):
            row = numbers.word_rows[0]
            doubt = (
                f"{self._table.place(row)}: column {column.name!r} looks like numbers with units or "
                f"other marks, such as {quoted(cell_at(column.cells, row))}"
            )
            if len(levels) > _FEW_LEVELS:
                raise DataError(f"{doubt}. Leave only the numbers in it.{cure}")
            self._table.warnings.append(f"{doubt}, but is read as text.{cure}")
        elif (rows := np.flatnonzero(~np.isnan(numbers.values))).size:
            self._table.warnings.append(
                f"{self._table.place(rows[0])}: {column.name!r} is read as text, though "
                f"{quoted(cell_at(column.cells, rows[0]))} is a number.{cure}"
            )


def level_labels(column: RawColumn) -> tuple[list[str], np.ndarray]:
    """The category of each different cell, and each row's position among those."""
    cells, rows = distinct(column.cells)
    return [re.sub(r"^(-?[0-9]+)\.0$", r"\1", label(cell)) for cell in cells], rows


def _has_only_words(numbers: Numbers) -> bool:
    return bool(numbers.word_rows.size and np.isnan(numbers.values).all())


def _mostly_words(column: RawColumn, numbers: Numbers) -> bool:
    """Both by cells and by distinct values, so that a much-used "unknown" does not outvote measurements."""
    known = ~np.isnan(numbers.values)
    if len(numbers.word_rows) <= np.count_nonzero(known):
        return False
    return len(np.unique(distinct(column.cells)[1][numbers.word_rows])) >= len(
        np.unique(numbers.values[known])
    )


def _dates_as_days(column: RawColumn, numbers: Numbers) -> Numbers:
    rows = numbers.word_rows
    for row, cell in zip(rows, column.cells.take(rows).tolist(), strict=True):
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(cell))
            numbers.values[row] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
    return Numbers(numbers.values, rows[np.isnan(numbers.values[rows])], "dates")
