"""A pandas DataFrame as a table, so that it is read by the same rules as a file."""

import numpy as np
import pandas as pd
from pandas.api import types

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable, label
from elmbench.errors import DataError

SOURCE = "the DataFrame"


def _column(name: str, values: pd.Series) -> RawColumn:
    if types.is_timedelta64_dtype(values):
        values = values / pd.Timedelta(days=1)
    if types.is_numeric_dtype(values) and not types.is_bool_dtype(values):
        return RawColumn(name, values.to_numpy(np.float64, na_value=np.nan))
    # Python objects may be unhashable, or equal and yet spelt differently, as 1 and True are.
    hashable = values.map(str, na_action="ignore") if values.dtype == object else values
    codes, different = pd.factorize(hashable)
    cells = np.array([*(str(value).strip() for value in different), ""], object)[codes]
    return RawColumn(name, cells, "text" if isinstance(values.dtype, pd.CategoricalDtype) else None)


def read_frame(frame: pd.DataFrame) -> RawTable:
    """Rows count from 1, whatever the index. An index of dates is a column too."""
    if isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.rename_axis(frame.index.name or "time").reset_index(allow_duplicates=True)
    if frame.empty:
        raise DataError(f"{SOURCE}: there are no rows of data.")
    limits.check_shape(SOURCE, *frame.shape)
    columns = [_column(label(str(name)), values) for name, values in frame.items()]
    return RawTable(columns, [Origin(SOURCE, "row", range(1, len(frame) + 1))], notes=["a DataFrame"])
