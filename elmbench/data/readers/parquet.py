"""Parquet files."""

import numpy as np
import pyarrow as pa
from pandas.arrays import ArrowExtensionArray
from pyarrow import types

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable, label
from elmbench.data.readers.frame import index_columns
from elmbench.data.spec import TableSpec


def read_parquet(content: bytes, source: str, spec: TableSpec) -> RawTable:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content))
    limits.check_shape(source, file.metadata.num_rows, file.metadata.num_columns)
    stored = file.read(use_threads=False)
    # pandas stores a frame's index as the last columns, or only describes it if it is a range.
    metadata = stored.schema.pandas_metadata or {}
    levels = [name for name in metadata.get("index_columns", []) if name in stored.column_names]
    own = [(name, stored[at]) for at, name in enumerate(stored.column_names) if name not in levels]
    columns = [_column(label(name), values) for name, values in own]
    index = index_columns(stored.select(levels).to_pandas().index, [column.name for column in columns])
    origins = [Origin(source, "row", range(1, stored.num_rows + 1))]
    return RawTable(index + columns, origins, index_columns=len(index), notes=["Parquet"])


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
