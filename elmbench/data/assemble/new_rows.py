"""Reading rows to predict, with the training file's choices as defaults."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Vector
from elmbench.data.assemble.later_file import other_unit, read_like_training
from elmbench.data.columns.notation import GAP, is_number
from elmbench.data.columns.numbers import Values
from elmbench.data.dataset import Dataset
from elmbench.data.raw import NoRowsError, RawTable, filled, folded, label, positions_of, renamed
from elmbench.data.readers.detect import read_file
from elmbench.data.readers.frame import read_frame
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, listed, quoted
from elmbench.errors import DataError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class NewRows:
    """The filled rows of a table, coded like the inputs that a model was trained on.

    A gap among numbers is NaN. A category that training lacked gets a code past the known ones.
    """

    dataset: Dataset
    table: RawTable
    is_filled: np.ndarray
    options: TableSpec

    @property
    def length(self) -> int:
        """The number of rows with the empty ones. A text file or a sheet ends at its last filled row."""
        numbers = self.table.row_numbers
        return self.table.main_rows if numbers is None else int(numbers[-1])

    def as_spelt(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Return the cells of the named columns as text, for `--keep` to copy."""
        columns = (self.table.columns[self.table.find(name, "--keep")] for name in names)
        cells = {column.name: column.cells[self.is_filled].tolist() for column in columns}
        return {
            name: [one if isinstance(one, str) else label(one) for one in own] for name, own in cells.items()
        }

    def targets(self, reading: dict[str, Any]) -> Vector:
        """Return the rows' targets, coded as in training, or NaN if the table has none that can be read."""
        how = reading.get("target")
        if how and self.table.named and positions_of(how["name"], self.table.names):
            try:
                (values,) = read_like_training(replace(self.table, warnings=[]), reading, [how], self.options)
            except DataError as error:
                logger.warning("the predictions are not scored: %s", error)
            else:
                numbers = np.where(values.gaps, np.nan, values.numbers)[self.is_filled]
                if (is_new := numbers >= len(how["levels"] or ())).any() and how["levels"]:
                    logger.warning(
                        "%s of a class that training lacked cannot be scored", counted(is_new.sum(), "row")
                    )
                    numbers[is_new] = np.nan
                return numbers
        return np.full(self.dataset.rows, np.nan)


def read_new_rows(
    path: Path | pd.DataFrame, reading: dict[str, Any], options: TableSpec | None = None
) -> NewRows:
    """Read the rows to predict.

    Args:
        path: Their file, or a DataFrame.
        reading: The `reading` of the training data.
        options: The keys that the user gives for this file. They win over those of the training file.
    """
    options = options or TableSpec()
    if isinstance(path, pd.DataFrame):
        return _rows(renamed(_even_if_empty(read_frame, path), options.columns), reading, options)
    try:
        return _rows(_table(path, reading, options), reading, options)
    except DataError:
        # The training file's keys are tried only now, since this file may have been saved in another way.
        defaults = {k: v for k, v in reading.get("keys", {}).items() if getattr(options, k) is None}
        if defaults:
            with suppress(DataError):
                table = _table(path, reading, options.model_copy(update=defaults))
                table.warn(f"is read with the training file's {listed(f'`{key}`' for key in defaults)}")
                return _rows(table, reading, options)
        raise


def _even_if_empty(read: Callable[..., RawTable], *arguments: Any) -> RawTable:
    """Call a reader, and accept a header without rows: a batch of rows to predict may well be empty."""
    try:
        return read(*arguments)
    except NoRowsError as error:
        if error.table is None:
            raise
        return error.table


def _table(path: Path, reading: dict[str, Any], options: TableSpec) -> RawTable:
    """Read a file of new rows. The training file's names settle whether it has a header or one column."""

    def read(**defaults: Any) -> RawTable:
        keys = options.model_copy(update={k: v for k, v in defaults.items() if getattr(options, k) is None})
        return _even_if_empty(read_file, path, keys, reading.get("encoding"))

    layout, inputs = reading["layout"], reading["inputs"]
    names = {folded(name) for name in (*layout["names"], *layout.get("header", ()))}
    header = True if layout["named"] and any(map(is_number, names)) else None
    if len(inputs) == 1:
        # In a lone column, the comma of 1,5 and the space of New York separate nothing.
        with suppress(DataError):
            table = read(separator="\t", header=header)
            if table.separator and len(table.names) == 1 and folded(table.names[0]) in names:
                return renamed(table, options.columns)
    table = read(header=header)
    # Without numbers, nothing but the known categories tells a first row from a header.
    levels = {folded(level) for each in inputs for level in each["levels"] or ()}
    if not (found := set(map(folded, table.names))) & names and found & levels:
        table = read(header=False)
    return renamed(table, options.columns)


def _rows(table: RawTable, reading: dict[str, Any], options: TableSpec) -> NewRows:
    inputs = reading["inputs"]
    columns = read_like_training(table, reading, inputs, options)
    keep = np.ones(table.main_rows, dtype=bool)
    if (row_numbers := table.row_numbers) is None:  # only text files and sheets pass over empty rows
        row_numbers = np.arange(1, table.main_rows + 1)
        keep = np.any([filled(column.cells) & ~pd.isna(column.cells) for column in table.columns], axis=0)
    if not keep.any():
        table.warn("there are no rows to predict")
    for each, values in zip(inputs, columns, strict=True):
        if each["levels"] is not None:
            _warn_of_new_levels(table, each, replace(values, numbers=values.numbers[keep]))
        elif message := other_unit(table, each, values):
            table.warnings.append(message)
    dataset = Dataset(
        inputs=np.column_stack([values.numbers[keep] for values in columns]),
        target=np.full(np.count_nonzero(keep), np.nan),
        input_names=tuple(each["name"] for each in inputs),
        target_name="",
        warnings=tuple(table.warnings),
        origins=(table.origins[0].kept(keep),) if keep.any() else (),
        row_numbers=row_numbers[keep],
        levels={at: values.levels for at, values in enumerate(columns) if values.levels is not None},
    )
    return NewRows(dataset, table, keep, options)


def _warn_of_new_levels(table: RawTable, training: dict[str, Any], values: Values) -> None:
    codes = np.unique(values.numbers[values.numbers >= len(training["levels"])])
    levels = [(values.levels or ())[int(code)] for code in codes]
    if new := listed("a gap" if level == GAP else quoted(level) for level in levels):
        table.warn(f"{training['name']!r} has categories that training did not have: {new}")
