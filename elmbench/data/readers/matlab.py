"""MATLAB files up to version 7."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from elmbench.data import limits
from elmbench.data.raw import RawTable
from elmbench.data.readers.arrays import table_from_arrays
from elmbench.data.spec import TableSpec
from elmbench.errors import DataError


def read_matlab(content: bytes, source: str, spec: TableSpec) -> RawTable:
    from scipy.io import loadmat, whosmat

    if content.startswith(b"MATLAB 7.3"):
        raise DataError(f"{source}: MATLAB 7.3 files cannot be read. Save it again with save(..., '-v7').")
    with suppress(TypeError):  # whosmat fails on an object, such as a table, which loadmat passes over
        for name, shape, _ in whosmat(io.BytesIO(content)):
            limits.check_shape(f"{source}, {name}", math.prod(shape), 1)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", 'Duplicate variable name "None"')  # its name for every object
        variables = dict(_flattened(loadmat(io.BytesIO(content), simplify_cells=True)))
    return table_from_arrays(variables, source, spec, "MATLAB", "Save a MATLAB table with writetable.")


def _flattened(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):
            limits.check_shape(prefix + name, math.prod(value.shape), 1)
            yield prefix + name, value.toarray().squeeze()
        elif isinstance(value, np.ndarray) and name != "__function_workspace__":
            yield prefix + name, value
