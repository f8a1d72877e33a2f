"""Deciding whether a column holds numbers, categories or dates, and reading it as that."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from statistics import mode

import numpy as np
import pandas as pd

from elmbench.arrays import Indices
from elmbench.data.columns.codes import (
    FEW_VALUES,
    are_codes,
    are_few_and_whole,
    are_measurements,
    are_new_codes,
    share_a_unit,
)
from elmbench.data.columns.dates import read_dates
from elmbench.data.columns.labels import numbers_as_labels, with_spellings_merged
from elmbench.data.columns.notation import (
    ALWAYS_MISSING,
    GAP,
    MISSING_AMONG_WORDS,
    TOP_ROWS,
    is_date,
    is_missing,
    is_number,
    mostly_numbers,
    split_unit,
)
from elmbench.data.columns.numbers import NumberReader, Values
from elmbench.data.columns.spellings import known_spellings, without_trailing_zeros
from elmbench.data.raw import RawColumn, RawTable, filled, folded, label, mapped
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, quoted, setting
from elmbench.errors import DataError

_BOOLEANS = {"false": 0.0, "true": 1.0}
_BOUND = re.compile(r"([<>≤≥])=? ?([0-9]+(?:\.[0-9]+)?)")
_FEW_MARKS = 4
_DATES_TRIED = 200


class ColumnReader:
    """A reader of one table's columns, by a data set's keys. `NumberReader` explains `usual_marks`."""

    def __init__(self, table: RawTable, spec: TableSpec, usual_marks: dict[str, str] | None = None) -> None:
        self._table = table
        self._decimal, self._classes, self._date_format = spec.decimal, spec.classes, spec.date_format
        self.numbers = NumberReader(table, spec, usual_marks)
        self._missing_marks = {label(mark) for mark in spec.missing_marks or ()}
        self.text = {table.find(ref, "text") for ref in spec.text or ()}
        self._numeric = {table.find(ref, "numeric") for ref in spec.numeric or ()}
        self.codes = {
            table.find(ref, "codes"): {label(word): code for word, code in codes.items()}
            for ref, codes in (spec.codes or {}).items()
        }

    def target(self, position: int, two_are_classes: bool = False) -> Values:
        """Read the column to predict. The result has `levels` if the column holds classes.

        With `two_are_classes`, so does a column of exactly two numbers, unless the keys ask for numbers.
        """
        column = self._column(position)
        is_numeric = self._classes is False or position in self._numeric or position in self.codes
        if self._classes or (self.is_declared_text(position) and not is_numeric):
            return self._labels(position, declared=True)
        values = self._numbers(column, units=position in self._numeric, booleans=is_numeric)
        words = pd.unique(column.cells[values.word_rows]).tolist() if values.word_rows.size else []
        if len(words) > FEW_VALUES and are_measurements(words) and not values.unit:
            values = self._numbers(column, units=True)
        advice = f"Name the column to predict with {setting('target', 'COLUMN')}."
        if _has_only_words(values):
            cell = self._table.cell(column, values.word_rows[0])
            if column.kind == "date" or all(is_date(label(word)) for word in words):
                raise DataError(f"{cell} is a date, and the target needs numbers or classes. {advice}")
            if is_numeric:
                raise DataError(f"{cell} is text, but the target is set to be numbers. {advice}")
            return self._labels(position, declared=False)
        # Numbers among mostly words are labels too, as 007 is beside cat and dog.
        if words and not is_numeric and (_mostly_words(column, values) or len(pd.unique(column.cells)) == 2):
            return self._labels(position, declared=False)
        if (
            len(values.word_rows) > 1
            and not is_numeric
            and are_few_and_whole(values.numbers)
            and are_codes(column, values)
        ):
            self._warn_of_codes(column, values, "classes", setting("classes", "true"))
            return self._labels(position, declared=False)
        as_classes = f" If the column holds classes, set {setting('classes', 'true')}."
        is_few = len(pd.unique(column.cells)) <= 2 * FEW_VALUES
        hint = f"{as_classes if is_few else ''} {advice if _mostly_words(column, values) else ''}".rstrip()
        values = self._only_numbers(column, values, hint)
        if two_are_classes and not is_numeric and len(pd.unique(values.numbers[~values.gaps])) == 2:
            return numbers_as_labels(column, values)
        return values

    def _labels(self, position: int, declared: bool) -> Values:
        column = self._table.columns[position]
        values = self.categories(position, declared=column.kind is not None or position in self.text)
        gaps = set(map(label, pd.unique(column.cells[values.gaps]).tolist()))
        if words := sorted((gaps & MISSING_AMONG_WORDS) - ALWAYS_MISSING - self._missing_marks):
            message = (
                f"in {column.name!r}, {quoted(words[0])} is taken as a gap. "
                f"If it is a class, set {setting('text', column.name)}."
            )
            if len(set(values.levels or ()) - {GAP}) < 2:
                raise self._table.error(f"the target has only one class, since {message}")
            self._table.warn(message)
        return with_spellings_merged(self._table, column.name, values, declared)

    def input(self, position: int) -> Values | None:
        """Read an input as numbers, categories or dates. Times of day and durations give None, and warn."""
        column = self._column(position)
        if (position in self._numeric or position in self.codes) and position not in self.text:
            advice = f" To leave the column out, set {setting('drop', column.name)}."
            is_asked = position in self._numeric
            return self.quantity(position, dates=is_asked, units=is_asked, advice=advice)
        if self.is_declared_text(position) and not self.holds_dates(position):
            return self.categories(position, declared=True)
        if self.holds_dates(position):
            if (dates := self.dates(position)) is None:
                self._table.warn(
                    f"{column.name!r} holds times of day or durations, and is left out. "
                    f"{setting('text', column.name)} makes them categories."
                )
            return dates
        values = self._numbers(column)
        advice = f" If the column holds categories, set {setting('text', column.name)}."
        if column.kind == "number" or not _mostly_words(column, values):
            if not are_codes(column, values):
                return self._only_numbers(column, values, advice)
            self._warn_of_codes(column, values, "categories", setting("text", column.name))
            return self.categories(position)
        categories = self.categories(position)
        levels = [level for level in categories.levels or () if level != GAP]
        if are_measurements(levels):
            if all(map(is_number, levels)) or (len(levels) > FEW_VALUES and share_a_unit(levels)):
                return self.quantity(position, dates=False, units=True, advice=advice)
            self._warn_of_units(column, values)
        elif (rows := np.flatnonzero(~np.isnan(values.numbers))).size:
            cell = self._table.cell(column, rows[0])
            self._table.warnings.append(f"{cell} is a number, but is read as text.{advice}")
        return categories

    def _warn_of_codes(self, column: RawColumn, values: Values, noun: str, confirmation: str) -> None:
        marks = _possible_marks(column, values, values.word_rows)
        as_gaps = f" If it means a missing value, set {setting('missing_marks', *marks)}." if marks else ""
        self._table.warnings.append(
            f"{self._table.cell(column, values.word_rows[0])} is not a number, so the column is read as "
            f"{noun}.{as_gaps} To keep the {noun}, set {confirmation}."
        )

    def _filled(self, position: int) -> pd.Series:
        texts = pd.Series(mapped(self._table.columns[position].cells, label, object), dtype=object)
        return texts[~texts.isin({text for text in texts.unique() if is_missing(text, self._missing_marks)})]

    def holds_dates(self, position: int) -> bool:
        """Tell whether most of a column's different cells are dates, times of day or durations."""
        column = self._table.columns[position]
        if column.kind == "date":
            return True
        if (
            column.kind == "unreadable"
            or position in self.text
            or (
                not self._date_format
                and mostly_numbers(column.cells)
                and filled(column.cells[:TOP_ROWS]).any()
            )
        ):
            return False
        texts = self._filled(position).unique()[:_DATES_TRIED]
        return sum(is_date(text) or self._has_format(text) for text in texts) * 2 > len(texts)

    def _has_format(self, text: str) -> bool:
        with suppress(ValueError, re.error):
            return bool(self._date_format and len(text) >= 6 and datetime.strptime(text, self._date_format))
        return False

    def dates(self, position: int, usual_style: str | None = None) -> Values | None:
        """Read a column of dates. Where its cells allow two formats, it takes `usual_style`."""
        column, texts = self._column(position), self._filled(position)
        if texts.empty:
            return Values(np.full(len(column.cells), np.nan), unit="dates")
        return read_dates(self._table, column, texts, self._date_format or usual_style)

    def gives_calendar(self, position: int, values: Values) -> bool:
        """Tell whether a column holds dates, and the user has not asked to have them as plain numbers."""
        return values.unit == "dates" and position not in self._numeric

    def is_declared_text(self, position: int) -> bool:
        """Tell whether the keys or the file declare a column as text, in which NA is an ordinary word."""
        return position in self.text or self._table.columns[position].kind in ("text", "levels")

    def quantity(self, position: int, dates: bool, units: bool, advice: str = "") -> Values:
        """Read a column that must hold numbers. `dates` also admits ISO dates, and `units` one unit."""
        column = self._column(position)
        return self._only_numbers(column, self._numbers(column, dates, units), advice)

    def few_numbers(self, position: int) -> Values:
        """Read a column that had a few whole numbers in training. A code that is new counts as a gap."""
        column = self._column(position)
        if are_new_codes(column, values := self._numbers(column)):
            self._table.warnings.append(
                f"{self._table.cell(column, values.word_rows[0])} is not a number, as all were in training. "
                f"It is taken as a gap, in {counted(len(values.word_rows), 'row')}."
            )
            values = Values(values.numbers, unit=values.unit)
        return self._only_numbers(column, values)

    def categories(self, position: int, declared: bool = False, known: Sequence[str] = ()) -> Values:
        """Read a column as codes into its levels: the `known` ones, and then the others in order.

        All gaps share the level GAP. Another spelling of a known level is that level.
        """
        rows, cells = pd.factorize(self._column(position).cells, use_na_sentinel=False)
        labels = self._with_numbers_joined(position, list(map(label, cells.tolist())), known)
        usual = ALWAYS_MISSING if declared else MISSING_AMONG_WORDS
        usual = frozenset({""}) if self._table.columns[position].kind == "levels" else usual
        gaps = dict.fromkeys(usual | self._missing_marks, GAP)
        meanings = (gaps if GAP in known else {}) | {level: level for level in known}
        meanings = gaps | known_spellings(set(labels) - self._missing_marks, meanings)
        labels = [meanings.get(text, text) for text in labels]
        levels = (*known, *sorted(set(labels) - set(known)))
        codes = {level: float(code) for code, level in enumerate(levels)}
        return Values(np.array([codes[text] for text in labels])[rows], levels=levels)

    def _with_numbers_joined(self, position: int, labels: list[str], known: Sequence[str]) -> list[str]:
        """Give 2.5 and 2.50 one spelling, as a workbook would, unless the column is named in `text`."""
        marks = ".," if self._decimal == "," or self._table.separator == ";" else "."
        exact, first_spellings, joined = {*known, *self._missing_marks}, dict[str, str](), []
        for text in labels:
            short = without_trailing_zeros(text, marks)
            is_kept = text in exact or (position in self.text and short not in self._missing_marks)
            joined.append(text if is_kept else short)
            first_spellings.setdefault(joined[-1], text)
        pairs = [(first_spellings[short], text) for short, text in zip(joined, labels, strict=True)]
        if not known and (pair := next((pair for pair in pairs if pair[0] != pair[1]), None)):
            name = self._table.names[position]
            self._table.warn(
                f"in {name!r}, {quoted(pair[0])} and {quoted(pair[1])} are one number, and so one category. "
                f"If they are different codes, set {setting('text', name)}."
            )
        return joined

    def _column(self, position: int) -> RawColumn:
        column = self._table.columns[position]
        if column.kind == "unreadable":
            advice = f"Leave it out with {setting('drop', column.name)}."
            raise self._table.error(f"column {column.name!r} holds neither single numbers nor text. {advice}")
        if codes := self.codes.get(position):
            return replace(column, cells=mapped(column.cells, lambda c: codes.get(label(c), c), object))
        return column

    def _numbers(
        self, column: RawColumn, dates: bool = False, units: bool = False, booleans: bool = True
    ) -> Values:
        if column.kind == "date":  # even if it looks like a number, as 20240131 does
            dated = ~mapped(column.cells, is_missing, bool)
            values = Values(np.full(len(dated), np.nan), np.flatnonzero(dated))
        else:
            values = self.numbers.read(column)
        if units and _mostly_words(column, values) and (measured := self._measurements(column, values)):
            return measured
        if not (booleans and _has_only_words(values)):
            return values
        truths = mapped(column.cells, lambda cell: _BOOLEANS.get(str(cell).lower(), np.nan))
        if np.isnan(truths[values.word_rows]).any():
            return _dates_as_days(column, values) if dates else values
        self._table.notes.append(f"in {column.name!r}, true is 1 and false is 0")
        return Values(truths)

    def _measurements(self, column: RawColumn, plain: Values) -> Values | None:
        """Read cells such as "900 CC", if most have one unit. A cell without that unit counts as a word."""
        units = mapped(column.cells, lambda cell: split_unit(cell)[1], object)
        unit = mode(units[plain.word_rows].tolist())
        if not unit:
            return None
        cells = mapped(column.cells, lambda cell: split_unit(cell)[0], object)
        rows = np.union1d(plain.word_rows, np.flatnonzero(~np.isnan(plain.numbers)))
        values = self.numbers.read(replace(column, cells=np.where(units == unit, cells, "")))
        self._table.notes.append(f"{column.name!r} is read without its unit, {unit}")
        words = np.union1d(values.word_rows, rows[units[rows] != unit])
        return Values(values.numbers, words, values.unit + unit)

    def _warn_of_units(self, column: RawColumn, values: Values) -> None:
        """Warn that a few different values such as "36 months" are read as categories, not as numbers."""
        units = {split_unit(cell)[1] for cell in pd.unique(column.cells[values.word_rows])}
        has_one_unit = len(units) == 1 and "" not in units and _has_only_words(values)
        advice = f" For the numbers, set {setting('numeric', column.name)}." if has_one_unit else ""
        self._table.warnings.append(
            f"{self._table.cell(column, values.word_rows[0])} is among numbers with units or other marks, "
            f"which are read as text.{advice} To keep them so, set {setting('text', column.name)}."
        )

    def _only_numbers(self, column: RawColumn, values: Values, advice: str = "") -> Values:
        """Return the values if all are finite numbers or gaps. `advice` ends the message if they are not."""
        rows = np.union1d(values.word_rows, np.flatnonzero(np.isinf(values.numbers)))
        if not rows.size:
            return values
        fault = self._fault(column, values, rows[0])
        others = f" ({counted(len(rows) - 1, 'more cell')} like it)" if len(rows) > 1 else ""
        remedy = "Correct them" if others else "Correct it"
        marks = _possible_marks(column, values, rows)
        if bounds := [found for mark in marks if (found := _BOUND.fullmatch(mark))]:
            codes = {found[0]: float(found[2]) / (2 if found[1] in "<≤" else 1) for found in bounds}
            typed = shlex.quote(f"codes={json.dumps({column.name: codes}, ensure_ascii=False)}")
            remedy += f". It is a bound and no gap, so give it a number, as with `codes` (--read {typed})"
        elif marks:
            meaning = "they mean" if others else "it means"
            remedy += f", or if {meaning} a missing value set {setting('missing_marks', *marks)}"
        raise DataError(f"{self._table.cell(column, rows[0])} {fault}{others}. {remedy}.{advice}")

    def _fault(self, column: RawColumn, values: Values, row: int) -> str:
        """Say why a cell cannot be read as one of the column's numbers."""
        cell = label(column.cells[row])
        if np.isinf(values.numbers[row]) or re.fullmatch(r"[-+]?inf(inity)?", cell, re.IGNORECASE):
            return "is not a finite number"
        if is_date(cell) or column.kind == "date":
            return "is a date, not a number, or a date not written like 2024-01-31"
        if is_number(cell) and self._decimal:
            return f"has another unit than the rest, or `decimal` is wrongly set to {self._decimal!r}"
        if is_number(cell) or (values.unit and split_unit(cell)[1]):
            return "has another unit or decimal mark than the rest"
        if is_number(cell.rstrip("-")):
            return "is not a number, unless its minus is put first"
        if folded(cell) in map(folded, self._table.names):
            return "is the name of a column, so its row may repeat the header"
        return "is not a number"


def _possible_marks(column: RawColumn, values: Values, rows: Indices) -> list[str]:
    """Return the unreadable cells in `rows`, if they could all be a column's marks for missing values."""
    marks = [str(cell) for cell in pd.unique(column.cells[rows]).tolist()]
    numbers = np.count_nonzero(np.isfinite(values.numbers))
    # Cells with digits that outnumber the readable ones are values in some other notation.
    are_values = len(rows) > numbers and any(character.isdigit() for mark in marks for character in mark)
    are_short = all(len(mark) <= 60 and "\n" not in mark for mark in marks)
    return marks if len(marks) <= _FEW_MARKS and are_short and numbers >= 2 and not are_values else []


def _has_only_words(values: Values) -> bool:
    return bool(values.word_rows.size and np.isnan(values.numbers).all())


def _mostly_words(column: RawColumn, values: Values) -> bool:
    """Tell whether a column has more words than numbers, and as many different words as different numbers.

    The second count keeps one much-used word, such as "unknown", from making a column text.
    """
    words, numbers = column.cells[values.word_rows], values.numbers[~np.isnan(values.numbers)]
    return len(words) > len(numbers) and len(pd.unique(words)) >= len(pd.unique(numbers))


def _dates_as_days(column: RawColumn, values: Values) -> Values:
    rows = values.word_rows
    for row in rows:
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(column.cells[row]))
            values.numbers[row] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
    return Values(values.numbers, rows[np.isnan(values.numbers[rows])], "dates")
