"""Parquet files."""

import numpy as np
import pyarrow as pa
from pandas.arrays import ArrowExtensionArray
from pyarrow import types

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable, label
from elmbench.data.spec import TableSpec


def read_parquet(content: bytes, source: str, spec: TableSpec) -> RawTable:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content))
    limits.check_shape(source, file.metadata.num_rows, file.metadata.num_columns)
    stored = file.read(use_threads=False)
    # pandas stores a frame's index as the last columns, where it would pass for the target.
    index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    columns = [_column(label(name), stored[position]) for position, name in enumerate(stored.column_names)]
    ignored = tuple(label(name) for name in index if isinstance(name, str))
    origins = [Origin(source, "row", range(1, stored.num_rows + 1))]
    return RawTable(columns, origins, ignored=ignored, notes=["Parquet"])


def _column(name: str, values: pa.ChunkedArray) -> RawColumn:
    if types.is_nested(values.type):
        return RawColumn(name, np.zeros(len(values)), "unreadable")
    if types.is_floating(values.type) or types.is_integer(values.type):
        return RawColumn(name, values.to_numpy())
    if types.is_duration(values.type):
        return RawColumn(name, values.to_numpy() / np.timedelta64(1, "D"))
    cells = ArrowExtensionArray(pa.array(map(_text, values.to_pylist()), pa.string()))
    if types.is_decimal(values.type):
        return RawColumn(name, cells, "number")
    return RawColumn(name, cells, "text" if types.is_dictionary(values.type) else None)


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    return "" if value is None else str(value).strip()
