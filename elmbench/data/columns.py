"""Deciding whether a column holds numbers, categories or dates, and reading it as that."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.notation import MISSING_AMONG_WORDS, MISSING_IF_DECLARED_TEXT, is_date, is_number
from elmbench.data.numbers import NumberReader, Numbers
from elmbench.data.spec import TableSpec
from elmbench.data.table import Column, Table, label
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


class ColumnReader:
    def __init__(self, table: Table, spec: TableSpec) -> None:
        self._table = table
        self.numbers = NumberReader(table, spec)
        self._missing_marks = {label(mark) for mark in spec.missing_marks or ()}
        self._text = {table.find(ref, "text") for ref in spec.text or ()}
        self._numeric = {table.find(ref, "numeric") for ref in spec.numeric or ()}
        self._codes = {
            table.find(ref, "codes"): {label(word): code for word, code in codes.items()}
            for ref, codes in (spec.codes or {}).items()
        }

    def asked_for_text(self, position: int) -> bool:
        return position in self._text

    def target(self, position: int) -> Vector:
        column = self._column(position)
        numbers = self._numbers(column)
        if numbers.word_rows and np.isnan(numbers.values).all():
            row = numbers.word_rows[0]
            raise DataError(
                f"{self._table.place(row)}: the target {column.name!r} holds text, such as "
                f"{quoted(column.cells[row])}, but regression needs numbers. "
                f"Name the column to predict with {setting('target', 'COLUMN')}."
            )
        return self._only_numbers(column, numbers, may_be_text=False)

    def group(self, position: int) -> Vector:
        return self._categories(self._column(position), MISSING_AMONG_WORDS).numbers

    def input(self, position: int) -> Values | None:
        """None, with a warning, for a column of dates."""
        column = self._column(position)
        must_be_numbers = position in self._numeric or position in self._codes
        if position in self._text or (column.kind == "text" and not must_be_numbers):
            return self._categories(column, MISSING_IF_DECLARED_TEXT)
        numbers = self._numbers(column)
        if position in self._numeric:
            numbers = _with_dates_as_days(column, numbers)
        if must_be_numbers or column.kind == "number" or not _mostly_words(column, numbers):
            return Values(self._only_numbers(column, numbers, may_be_text=True))
        values = self._categories(column, MISSING_AMONG_WORDS)
        levels = values.levels or ()
        if sum(map(is_date, levels)) * 2 > len(levels):
            self._table.warn(
                f"{column.name!r} holds dates or times and is left out. "
                f"{setting('numeric', column.name)} reads dates like 2024-01-31 as days, "
                f"and {setting('text', column.name)} makes them categories."
            )
            return None
        self._check_is_text(column, numbers, levels)
        return values

    def _column(self, position: int) -> Column:
        column = self._table.columns[position]
        if column.kind == "unreadable":
            raise DataError(
                f"{self._table.source}: column {column.name!r} holds neither single numbers nor text. "
                f"Leave it out with {setting('drop', column.name)}."
            )
        if codes := self._codes.get(position):
            cells = column.cells.tolist()
            coded = {cell: codes[label(cell)] for cell in set(cells) if label(cell) in codes}
            return replace(column, cells=np.array([coded.get(cell, cell) for cell in cells], dtype=object))
        return column

    def _numbers(self, column: Column) -> Numbers:
        numbers = self.numbers.read(column)
        if numbers.word_rows and np.isnan(numbers.values).all():
            words = [word.lower() for word in map(str, column.cells[numbers.word_rows].tolist())]
            if _BOOLEANS.keys() >= set(words):
                numbers.values[numbers.word_rows] = [_BOOLEANS[word] for word in words]
                self._table.notes.append(f"in {column.name!r}, true is 1 and false is 0")
                return Numbers(numbers.values, [])
        return numbers

    def _only_numbers(self, column: Column, numbers: Numbers, may_be_text: bool) -> Vector:
        infinite = np.flatnonzero(np.isinf(numbers.values)).tolist()
        rows = numbers.word_rows or infinite
        if not rows:
            return numbers.values
        cell = label(column.cells[rows[0] : rows[0] + 1].tolist()[0])
        if is_date(cell):
            what = "is a date, not a number, or a date not written like 2024-01-31"
        elif is_number(cell) and numbers.word_rows:
            what = f"has another unit or decimal mark than the rest (see {setting('decimal', 'MARK')})"
        else:
            what = (
                "is not a finite number"
                if "inf" in cell.lower() or not numbers.word_rows
                else "is not a number"
            )
        others = f" ({counted(len(rows) - 1, 'more cell')} like it)" if len(rows) > 1 else ""
        as_text = (
            f" If the column holds categories, set {setting('text', column.name)}." if may_be_text else ""
        )
        raise DataError(
            f"{self._table.place(rows[0])}: {quoted(cell)} in column {column.name!r} {what}{others}. "
            f"Correct it, or if it means a missing value set {setting('missing_marks', cell[:60])}.{as_text}"
        )

    def _categories(self, column: Column, missing: frozenset[str]) -> Values:
        cells = column.cells.tolist()
        labels = {cell: re.sub(r"^(-?[0-9]+)\.0$", r"\1", label(cell)) for cell in set(cells)}
        levels = sorted(set(labels.values()) - missing - self._missing_marks)
        codes = {level: code for code, level in enumerate(levels)}
        return Values(
            np.array([codes.get(labels[cell], np.nan) for cell in cells], dtype=float), tuple(levels)
        )

    def _check_is_text(self, column: Column, numbers: Numbers, levels: tuple[str, ...]) -> None:
        """Stops numbers in disguise from passing as categories in silence."""
        cure = f"If it holds categories, set {setting('text', column.name)}."
        if sum(bool(_MEASUREMENT.fullmatch(level)) for level in levels) > 0.8 * len(levels):
            row = numbers.word_rows[0]
            doubt = (
                f"{self._table.place(row)}: column {column.name!r} looks like numbers with units or "
                f"other marks, such as {quoted(column.cells[row])}"
            )
            if len(levels) > _FEW_LEVELS:
                raise DataError(f"{doubt}. Leave only the numbers in it. {cure}")
            self._table.warnings.append(f"{doubt}, but is read as text. {cure}")
        elif (rows := np.flatnonzero(~np.isnan(numbers.values))).size:
            self._table.warnings.append(
                f"{self._table.place(rows[0])}: {column.name!r} is read as text, though "
                f"{quoted(column.cells[rows[0]])} is a number. {cure}"
            )


def _mostly_words(column: Column, numbers: Numbers) -> bool:
    """Both by cells and by distinct values, so that a much-used "unknown" does not outvote measurements."""
    known = numbers.values[~np.isnan(numbers.values)]
    if len(numbers.word_rows) <= len(known):
        return False
    return len(set(column.cells[numbers.word_rows].tolist())) >= len(np.unique(known))


def _with_dates_as_days(column: Column, numbers: Numbers) -> Numbers:
    if not np.isnan(numbers.values).all():
        return numbers
    other_rows = []
    for row in numbers.word_rows:
        try:
            moment = datetime.fromisoformat(str(column.cells[row]))
        except ValueError:
            other_rows.append(row)
        else:
            numbers.values[row] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
    return Numbers(numbers.values, other_rows)
