"""Deciding whether a column holds numbers, categories or dates, and reading it as that."""

import re
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.notation import ALWAYS_MISSING, MISSING_AMONG_WORDS, is_date, is_missing, is_number
from elmbench.data.numbers import NumberReader, Values
from elmbench.data.raw import RawColumn, RawTable, label, mapped
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, setting
from elmbench.errors import DataError

_BOOLEANS = {"false": 0.0, "true": 1.0}
_MEASUREMENT = re.compile(r"[^\w\s]{0,2} ?[0-9][0-9.,]* ?[^0-9]{0,12}[23]?")
_FEW_LEVELS = 10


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
        values = self._numbers(column)
        if _has_only_words(values):
            raise DataError(
                f"{self._table.cell(column, values.word_rows[0])} is text, but the target of a "
                f"regression needs numbers. Name the column to predict with {setting('target', 'COLUMN')}."
            )
        return self._only_numbers(column, values).numbers

    def input(self, position: int) -> Values | None:
        """None, with a warning, for a column of dates."""
        if (position in self._numeric or position in self.codes) and position not in self.text:
            return self.quantity(position, dates=position in self._numeric)
        column = self._column(position)
        if position in self.text or column.kind in ("text", "levels"):
            return self.categories(position, ALWAYS_MISSING)
        values = self._numbers(column)
        cure = f" If the column holds categories, set {setting('text', column.name)}."
        if column.kind == "number" or not _mostly_words(column, values):
            return self._only_numbers(column, values, cure)
        categories = self.categories(position, MISSING_AMONG_WORDS)
        levels = categories.levels or ()
        if column.kind == "date" or sum(map(is_date, levels)) * 2 > len(levels):
            self._table.warn(
                f"{column.name!r} holds dates or times and is left out. "
                f"{setting('numeric', column.name)} reads dates like 2024-01-31 as days, "
                f"and {setting('text', column.name)} makes them categories."
            )
            return None
        self._check_is_text(column, values, levels, cure)
        return categories

    def quantity(self, position: int, dates: bool) -> Values:
        """An input that has to be numbers."""
        column = self._column(position)
        return self._only_numbers(column, self._numbers(column, dates))

    def categories(self, position: int, missing: Set[str], known: Sequence[str] = ()) -> Values:
        """The levels are the `known` ones, and then the others in order."""
        rows, cells = pd.factorize(self._column(position).cells, use_na_sentinel=False)
        labels = [re.sub(r"^(-?[0-9]+)\.0$", r"\1", label(cell)) for cell in cells.tolist()]
        missing = {""} if self._table.columns[position].kind == "levels" else missing
        levels = (*known, *sorted(set(labels) - {*known, *missing, *self._missing_marks}))
        codes = {level: float(code) for code, level in enumerate(levels)}
        return Values(np.array([codes.get(text, np.nan) for text in labels])[rows], levels=levels)

    def _column(self, position: int) -> RawColumn:
        column = self._table.columns[position]
        if column.kind == "unreadable":
            cure = f"Leave it out with {setting('drop', column.name)}."
            raise self._table.error(f"column {column.name!r} holds neither single numbers nor text. {cure}")
        if codes := self.codes.get(position):
            return replace(column, cells=mapped(column.cells, lambda c: codes.get(label(c), c), object))
        return column

    def _numbers(self, column: RawColumn, dates: bool = False) -> Values:
        if column.kind == "date":  # even if it looks like a number, as 20240131 does
            dated = ~mapped(column.cells, is_missing, bool)
            values = Values(np.full(len(dated), np.nan), np.flatnonzero(dated))
        else:
            values = self.numbers.read(column)
        if not _has_only_words(values):
            return values
        truths = mapped(column.cells, lambda cell: _BOOLEANS.get(str(cell).lower(), np.nan))
        if np.isnan(truths[values.word_rows]).any():
            return _dates_as_days(column, values) if dates else values
        self._table.notes.append(f"in {column.name!r}, true is 1 and false is 0")
        return Values(truths)

    def _only_numbers(self, column: RawColumn, values: Values, cure: str = "") -> Values:
        rows = values.word_rows if values.word_rows.size else np.flatnonzero(np.isinf(values.numbers))
        if not rows.size:
            return values
        cell = label(column.cells[rows[0]])
        if "inf" in cell.lower() or not values.word_rows.size:
            what = "is not a finite number"
        elif is_date(cell) or column.kind == "date":
            what = "is a date, not a number, or a date not written like 2024-01-31"
        elif is_number(cell):
            what = f"has another unit or decimal mark than the rest (see {setting('decimal', 'MARK')})"
        elif is_number(cell.rstrip("-")):
            what = "is not a number, unless its minus is put first"
        else:
            what = "is not a number"
        others = f" ({counted(len(rows) - 1, 'more cell')} like it)" if len(rows) > 1 else ""
        raise DataError(
            f"{self._table.cell(column, rows[0])} {what}{others}. "
            f"Correct it, or if it means a missing value set {setting('missing_marks', cell[:60])}.{cure}"
        )

    def _check_is_text(self, column: RawColumn, values: Values, levels: tuple[str, ...], cure: str) -> None:
        """Stops numbers in disguise from passing as categories in silence."""
        table = self._table
        if sum(bool(_MEASUREMENT.fullmatch(level)) for level in levels) > 0.8 * len(levels):
            doubt = f"{table.cell(column, values.word_rows[0])} is among numbers with units or other marks"
            if len(levels) > _FEW_LEVELS:
                raise DataError(f"{doubt}. Leave only the numbers in the column.{cure}")
            table.warnings.append(f"{doubt}, which are read as text.{cure}")
        elif (rows := np.flatnonzero(~np.isnan(values.numbers))).size:
            table.warnings.append(f"{table.cell(column, rows[0])} is a number, but is read as text.{cure}")


def _has_only_words(values: Values) -> bool:
    return bool(values.word_rows.size and np.isnan(values.numbers).all())


def _mostly_words(column: RawColumn, values: Values) -> bool:
    """Both by cells and by distinct values, so that a much-used "unknown" does not outvote measurements."""
    words, numbers = column.cells[values.word_rows], values.numbers[~np.isnan(values.numbers)]
    return len(words) > len(numbers) and len(pd.unique(words)) >= len(pd.unique(numbers))


def _dates_as_days(column: RawColumn, values: Values) -> Values:
    rows = values.word_rows
    for row in rows:
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(column.cells[row]))
            values.numbers[row] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
    return Values(values.numbers, rows[np.isnan(values.numbers[rows])], "dates")
