"""Named arrays, as NumPy and MATLAB save them: which make the table, and which way round."""

import io
import re
from contextlib import suppress

import numpy as np

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable, find_name, label
from elmbench.data.spec import TableSpec
from elmbench.data.wording import listed
from elmbench.errors import DataError

_EXAMPLE = "`variables: [A, b]` (--read variables=A,b)"
_INPUT_NAMES = re.compile(r"(.*\.)?(x|inputs?|features|data)", re.IGNORECASE)
_TARGET_NAMES = re.compile(r"(.*\.)?(y|t|targets?|outputs?|labels?)", re.IGNORECASE)


def read_numpy(content: bytes, source: str, spec: TableSpec) -> RawTable:
    variables: dict[str, np.ndarray] = {}
    with suppress(ValueError):  # an array of objects is a pickle, and loading one could run any code
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(stored, np.ndarray):
            stored = {name: stored[name] for name in stored.dtype.names or ()} or {"column": stored}
        for name in stored:
            with suppress(ValueError):
                variables[name] = stored[name].squeeze()
    advice = "It may be cut short, or hold Python objects, which are never loaded; save an array of floats."
    return table_from_arrays(variables, source, spec, "NumPy", advice)


def table_from_arrays(
    variables: dict[str, np.ndarray], source: str, spec: TableSpec, kind: str, advice: str
) -> RawTable:
    arrays = {name: value for name, value in variables.items() if value.ndim in (1, 2) and value.size > 1}
    matrices = {name: value for name, value in arrays.items() if value.dtype.kind in "biuf"}
    if not matrices:
        raise DataError(f"{source}: holds no matrix of real numbers. {advice}")
    names = list(arrays)
    named = [names[find_name(ref, names, f"{source}: variables", "variable")] for ref in spec.variables or ()]
    chosen, target = (named, None) if named else _choose(matrices, source)
    if odd := [name for name in named if name not in matrices and not _is_text(arrays[name])]:
        raise DataError(f"{source}: {odd[0]} holds neither real numbers nor text.")
    # The samples run along the side that all share: the neural network toolbox keeps one in each column.
    shared = set.intersection(*(set(arrays[name].shape) for name in chosen))
    rows = max(shared) if shared and len(chosen) > 1 else len(arrays[chosen[-1]])
    if odd := [f"{name} has {len(arrays[name]):,} rows" for name in chosen if rows not in arrays[name].shape]:
        raise DataError(f"{source}: {odd[0]}, but another variable has {rows:,}. Choose, as in {_EXAMPLE}.")
    labels = [value.tolist() for value in arrays.values() if value.ndim == 1 and _is_text(value)]
    limits.check_shape(source, rows, sum(arrays[name].size for name in chosen) // rows)
    parts = {name: _columns(name, arrays[name], rows, labels) for name in chosen}
    columns = [column for part in parts.values() for column in part]
    targets = tuple(column.name for column in parts[target]) if target else ()
    origins = [Origin(source, "row", range(1, rows + 1))]
    table = RawTable(columns, origins, named=len(chosen) > 1, targets=targets, ignored=targets)
    table.notes.append(f"{kind}, from {listed(chosen)}, with {rows:,} samples")
    if len(chosen) == 1 and rows < len(columns):
        table.warn(f"has {rows:,} rows of {len(columns):,} columns; if those are the samples, transpose it")
    return table


def _is_text(array: np.ndarray) -> bool:
    return array.dtype.kind in "UO" and all(isinstance(item, str) for item in array.flat)


def _choose(matrices: dict[str, np.ndarray], source: str) -> tuple[list[str], str | None]:
    """The variables that make the table, and the one among them that is the target."""
    if len(matrices) == 1:
        return list(matrices), None
    inputs = [name for name in matrices if _INPUT_NAMES.fullmatch(name)]
    targets = [name for name in matrices if _TARGET_NAMES.fullmatch(name)]
    first = next(iter(matrices.values()))
    if all(matrix.shape == (len(first),) for matrix in matrices.values()):
        return list(matrices), targets[0] if len(targets) == 1 and targets[0].lower() != "t" else None
    if len(inputs) == len(targets) == 1:
        return inputs + targets, targets[0]
    held = listed((f"{name} ({'×'.join(map(str, m.shape))})" for name, m in matrices.items()), most=20)
    raise DataError(f"{source}: holds {held}. Name the inputs and then the target, as in {_EXAMPLE}.")


def _columns(name: str, array: np.ndarray, rows: int, labels: list[list[str]]) -> list[RawColumn]:
    array = array.astype(array.dtype.newbyteorder("="), copy=False)  # pandas takes no other byte order
    if _is_text(array):
        array = np.strings.strip(array.astype(str)).astype(object)
    if array.ndim == 1:
        return [RawColumn(name, array)]
    array = array if len(array) == rows else array.T
    width = array.shape[1]
    # A list of names may end with the target's.
    fitting = [names for names in labels if len(names) in (width, width + 1) and len(names) != rows]
    names = fitting[0] if len(fitting) == 1 else [f"{name}{number}" for number in range(1, width + 1)]
    return [RawColumn(label(names[position]), array[:, position]) for position in range(width)]
