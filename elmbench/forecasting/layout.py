"""Which columns of a table hold its times, its series' names and its values."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.notation import TOP_ROWS, is_date, mostly_numbers
from elmbench.data.raw import RawTable, filled, label
from elmbench.data.spec import TableSpec
from elmbench.data.wording import listed
from elmbench.forecasting.request import Request, pasted
from elmbench.forecasting.times import named_parts

_YEAR = re.compile(r"(19|20)\d\d")
_CLOCK = re.compile(r"\d\d?:\d\d.*")


@dataclass(frozen=True)
class Layout:
    """The positions of a table's columns, by what they hold."""

    times: list[int]
    """Empty if the names of the `targets` are the times."""
    ids: list[int]
    targets: list[int]
    unused: list[int]


def holds_clock(table: RawTable, position: int) -> bool:
    """Tell whether a column holds times of day without dates."""
    return bool(_CLOCK.fullmatch(label(table.columns[position].cells[0])))


@dataclass(frozen=True)
class _Finder:
    table: RawTable
    spec: TableSpec
    free: list[int]
    """The columns that no option has given a role."""

    def _names(self, positions: Collection[int]) -> list[str]:
        return [self.table.names[at] for at in positions]

    @cached_property
    def numeric(self) -> list[int]:
        reader, columns = ColumnReader(self.table, self.spec), self.table.columns
        found = []
        for at in self.free:
            cells = columns[at].cells
            known = np.flatnonzero(filled(cells))
            spread = cells[known[:: len(known) // TOP_ROWS + 1]]
            is_numbers = len(known) and mostly_numbers(spread, self.spec.missing_marks or ())
            found += [at] if at in reader.codes or (is_numbers and at not in reader.text) else []
        return found

    @property
    def _header(self) -> list[str]:
        """The columns' names. A header of years looks like data, and is then the first row."""
        table = self.table
        return table.names if table.named else [label(column.cells[0]) for column in table.columns]

    def named_as_times(self) -> list[int]:
        names = self._header
        return [at for at in self.free if is_date(names[at]) or re.fullmatch(r"[0-9]+(\.[0-9]+)?", names[at])]

    def time(self) -> int:
        table, reader = self.table, ColumnReader(self.table, self.spec)
        dated = [at for at in self.free if reader.holds_dates(at) and not holds_clock(table, at)]
        if len(dated) == 1:
            return dated[0]
        if dated:
            found = listed(map(repr, names := self._names(dated)))
            raise table.error(
                f"has the columns of dates {found}. Name one, as in {pasted('time', names[:1])}."
            )
        across = self.named_as_times()
        if len(across) > 2 and (table.named or all(_YEAR.fullmatch(self._header[at]) for at in across)):
            ids = pasted("id", [self._header[at] for at in self.free if at < across[0]][:1])
            raise table.error(
                f"has times for the names of its columns. To forecast each row, give --across {ids}"
            )
        if parts := named_parts(table):
            raise table.error(
                f"has no column of dates. For the time, give {pasted('time', self._names(parts))}"
            )
        raise table.error("has no column of dates. Name the column that holds the time with --time COLUMN.")

    def target(self) -> int:
        if len(self.numeric) == 1:
            return self.numeric[0]
        if not (names := self._names(self.numeric)):
            raise self.table.error("has no column of numbers to forecast. Name one with --target COLUMN.")
        raise self.table.error(
            f"has several columns of numbers: {listed(map(repr, names))}. Name the one to forecast, as in "
            f"{pasted('target', names[:1])}, or each of several, as in {pasted('target', names[:2])}."
        )


def find_layout(table: RawTable, spec: TableSpec, request: Request, planned: Collection[str]) -> Layout:
    """Give the columns their roles. `planned` are the names of those that the file of --future has too."""
    times, ids, targets = (
        list(dict.fromkeys(table.find(ref, f"--{option}") for ref in getattr(request, option)))
        for option in ("time", "id", "target")
    )
    if twice := [at for at in {*times, *ids, *targets} if [*times, *ids, *targets].count(at) > 1]:
        raise table.error(f"{table.names[twice[0]]!r} is named by two of --time, --id and --target.")
    taken = {*times, *ids, *targets, *(table.find(ref, "drop") for ref in spec.drop or ())}
    finder = _Finder(table, spec, [at for at in range(len(table.names)) if at not in taken])
    if request.across and not (targets := finder.named_as_times()):
        raise table.error(f"with --across, columns must be named by times. These are {listed(table.names)}.")
    if not request.across:
        times = times or [finder.time()]
        is_free = [at not in times and name not in planned for at, name in enumerate(table.names)]
        parts = named_parts(table)
        finder = replace(finder, free=[at for at in finder.free if is_free[at]])
        targets = targets or [replace(finder, free=[at for at in finder.free if at not in parts]).target()]
    return Layout(times, ids, targets, [at for at in finder.free if at not in targets])
