"""Reading the columns of a test file, or of rows to predict, as those of the training file were read."""

from dataclasses import replace
from typing import Any

import numpy as np

from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.numbers import Values
from elmbench.data.columns.spellings import known_spellings
from elmbench.data.raw import RawColumn, RawTable, label, positions_of
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, listed
from elmbench.errors import DataError


def read_like_training(
    table: RawTable, reading: dict[str, Any], wanted: list[dict[str, Any]], options: TableSpec
) -> list[Values]:
    """Find some of the training file's columns in another table, and read them.

    Args:
        table: The later file. Notes and warnings are added to its own.
        reading: How the training file was read, as in `Dataset.reading`.
        wanted: The columns to read, each described like those in `reading["inputs"]`.
        options: A decimal mark and further marks for missing values, if the user gives any for this file.
    """
    found = _matching_columns(table, reading["layout"], [each["position"] for each in wanted])
    columns = [replace(column, name=each["name"]) for column, each in zip(found, wanted, strict=True)]
    # The other columns stay, since they may show the decimal mark.
    table = replace(table, columns=columns + [column for column in table.columns if column not in found])
    marks = (*reading["missing_marks"], *(options.missing_marks or ()))
    keys = TableSpec(missing_marks=marks, decimal=options.decimal, date_format=options.date_format)
    reader = ColumnReader(table, keys, _usual_marks(reading, table.separator))
    read = []
    for position, each in enumerate(wanted):
        if each["codes"]:
            words = map(label, set(columns[position].cells.tolist()))
            reader.codes[position] = known_spellings(words, each["codes"])
        if "date_style" in each:
            if (values := reader.dates(position, each["date_style"])) is None:
                raise table.error(f"{each['name']!r} held dates in training, and holds none here.")
            if (known := each.get("zones")) and (others := set(_zones(values)) - set(known)):
                table.warn(
                    f"{each['name']!r} is in {listed(sorted(others))}, and was in {listed(known)} "
                    "for training. The hours are read as written, so write them by the same local clock."
                )
        elif each.get("few_numbers"):
            values = reader.few_numbers(position)
        elif each["levels"] is None:
            values = reader.quantity(position, dates=each["unit"] == "dates", units=bool(each["unit"]))
            if values.unit and each["unit"] and values.unit != each["unit"]:
                raise DataError(other_unit(table, each, values))
        else:
            values = reader.categories(position, each.get("declared_text", False), each["levels"])
            if "declared_text" not in each:  # a model saved by 0.2.0, which fills gaps in text
                values = replace(values, numbers=np.where(values.gaps, np.nan, values.numbers))
        read.append(values)
    reader.numbers.report_marks()
    return read


def _zones(dates: Values) -> list[str]:
    offsets = np.empty(0) if dates.offsets is None else np.unique(dates.offsets[~np.isnan(dates.offsets)])
    return [f"UTC{24 * offset + 0:+g}" for offset in offsets]


def other_unit(table: RawTable, training: dict[str, Any], values: Values) -> str:
    """Return a message if a column has another unit than in training, and otherwise an empty string."""
    if values.unit == training["unit"] or values.gaps.all():
        return ""
    now, then = values.unit or "plain numbers", training["unit"] or "plain numbers"
    return f"{table.source}: {training['name']!r} is in {now} here, but was in {then} for training"


def described(name: str, position: int, values: Values, reader: ColumnReader) -> dict[str, Any]:
    """Describe how a column of the training file was read, in JSON's types, for a later file to follow."""
    how: dict[str, Any] = {"levels": values.levels, "unit": values.unit, "codes": reader.codes.get(position)}
    if reader.gives_calendar(position, values):
        how |= {"date_style": values.style, "zones": _zones(values)}
    return {"name": name, "position": position, "declared_text": reader.is_declared_text(position)} | how


def _usual_marks(reading: dict[str, Any], separator: str | None) -> dict[str, str] | None:
    """Return the `usual_marks` of a `NumberReader` that reads 1.234 and 1,234 as in the training file."""
    mark, is_other_dialect = reading["decimal"], separator != reading.get("separator")
    # Semicolons go with a decimal comma and commas with a point, unless training showed otherwise.
    if mark is None or (is_other_dialect and (separator, mark) in ((";", "."), (",", ","))):
        return None
    # Models of the first release do not say whether their file marked its thousands.
    return dict.fromkeys(".," if reading.get("thousands", separator != ",") else mark, mark)


def _matching_columns(table: RawTable, layout: dict[str, Any], needed: list[int]) -> list[RawColumn]:
    """Find training columns in a later table: by name or, if either file has no names, by position."""
    names = layout["names"]
    if table.sparse and layout["sparse"]:
        by_name = dict(zip(table.names, table.columns, strict=True))
        return [by_name.get(names[p]) or RawColumn(names[p], np.zeros(table.main_rows)) for p in needed]
    if not table.named:
        return _by_position(table, layout, needed)
    # `columns` may have replaced the training file's header, and a later file may have either.
    lacking: list[list[str]] = []
    for known in filter(None, (names, layout.get("header"))):
        if known == table.names:
            return [table.columns[position] for position in needed]
        found = [positions_of(known[position], table.names) for position in needed]
        unmatched = [p for p, at in zip(needed, found, strict=True) if len(at) != 1 or found.count(at) > 1]
        if not unmatched:
            return [table.columns[at[0]] for at in found]
        lacking.append([repr(known[position]) for position in unmatched])
    fewest = min(lacking, key=len)
    message = f"needs one column for each of {listed(fewest)}, as in training."
    if layout["named"] and not table.sparse:
        raise table.error(message)
    columns = _by_position(table, layout, needed)
    for position, column in zip(needed, columns, strict=True):
        if positions_of(column.name, names) not in ([], [position]):
            raise table.error(message)
    table.warn("the columns are matched by position, since their names are not those of training")
    return columns


def _by_position(table: RawTable, layout: dict[str, Any], needed: list[int]) -> list[RawColumn]:
    """Find training columns by position. The table may lack the targets, and then those left out too."""
    columns, every = table.columns[table.index_columns :], list(range(len(layout["names"])))
    for position in table.empty_fields if len(columns) != len(every) else ():
        columns.insert(position, RawColumn("", np.full(table.main_rows, "", dtype=object)))
    for absent in ([], layout["targets"], [*layout["targets"], *layout.get("left_out", ())]):
        order = [position for position in every if position not in absent]
        if len(order) == len(columns) and set(needed) <= set(order):
            return [columns[order.index(position)] for position in needed]
    raise table.error(f"has {counted(len(columns), 'column')}, but training had {len(every)}.")
