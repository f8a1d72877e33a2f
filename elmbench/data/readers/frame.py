"""A pandas DataFrame as a table, so that it is read by the same rules as a file."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from pandas.api import types

from elmbench.data import limits
from elmbench.data.columns.notation import TOP_ROWS, is_date
from elmbench.data.raw import Origin, RawColumn, RawTable, label, no_rows

SOURCE = "the DataFrame"
_DATES = ("date", "datetime", "datetime64", "period")


def _column(name: str, originals: pd.Series) -> RawColumn:
    values = originals / pd.Timedelta(days=1) if types.is_timedelta64_dtype(originals) else originals
    if types.is_numeric_dtype(values) and not types.is_bool_dtype(values):
        return RawColumn(name, values.to_numpy(np.float64, na_value=np.nan), originals=originals)
    # Python objects may be unhashable, or equal and yet spelt differently, as 1 and True are.
    hashable = values.map(str, na_action="ignore") if values.dtype == object else values
    codes, different = pd.factorize(hashable)
    cells = np.array([*(str(value).strip() for value in different), ""], object)[codes]
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    return RawColumn(name, cells, "text" if is_categorical else None, originals)


def _holds_dates(level: pd.Index) -> bool:
    texts = map(str, level.dropna()[:TOP_ROWS])
    return level.inferred_type in _DATES or (level.inferred_type == "string" and all(map(is_date, texts)))


def index_columns(index: pd.Index, taken: Collection[str]) -> list[RawColumn]:
    """Make a column of each level of an index that has a name or holds dates. Any other only counts rows.

    A level is left out if its name is among `taken`, as after `set_index(name, drop=False)`.
    """
    columns = []
    for level in map(index.get_level_values, range(index.nlevels)):
        name = "" if level.name is None else label(str(level.name))
        is_wanted = name not in taken if name else _holds_dates(level)
        if is_wanted:
            values = level.to_timestamp() if isinstance(level, pd.PeriodIndex) else level
            columns.append(_column(name or "time", pd.Series(values)))
    return columns


def read_frame(frame: pd.DataFrame) -> RawTable:
    """Make a table of a DataFrame. Its rows count from 1, whatever the index."""
    limits.check_shape(SOURCE, *frame.shape)
    columns = [_column(label(str(name)), values) for name, values in frame.items()]
    index = index_columns(frame.index, [column.name for column in columns])
    origins = [Origin(SOURCE, "row", range(1, len(frame) + 1))]
    table = RawTable(index + columns, origins, index_columns=len(index), notes=["a DataFrame"])
    if not len(frame) or not table.columns:
        raise no_rows(SOURCE, table.names)
    return table
