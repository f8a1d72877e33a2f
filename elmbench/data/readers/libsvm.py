"""LIBSVM's sparse text format: a label, then index:value pairs."""

import io
import re

import numpy as np

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted
from elmbench.errors import DataError

_VALUE = r"(?:[-+]?[0-9.]+(?:e[-+]?[0-9]+)?|nan)"
_ROW = re.compile(rf"\s*{_VALUE}(?:\s+qid:[0-9]+)?(?:\s+[0-9]{{1,9}}:{_VALUE})*\s*", re.IGNORECASE)
_PAIRS = re.compile(rf"\s*{_VALUE}\S*(?:\s+(?:qid|[0-9]+):[^\s:,;]+)+\s*", re.IGNORECASE)


def _rows(lines: list[str]) -> dict[int, str]:
    return {number: row for number, line in enumerate(lines, 1) if (row := line.partition("#")[0]).strip()}


def looks_like_libsvm(lines: list[str]) -> bool:
    """Every word after the label is a pair, which a time of day among plain numbers is not."""
    rows = list(_rows(lines).values())[:20]
    return sum(bool(_PAIRS.fullmatch(row)) for row in rows) * 2 > len(rows)


def read_libsvm(lines: list[str], source: str, spec: TableSpec) -> RawTable:
    from sklearn.datasets import load_svmlight_file

    rows = _rows(lines)
    try:
        inputs, labels = load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise DataError(_fault(rows, source) or f"{source}: cannot be read as LIBSVM: {error}.") from None
    limits.check_shape(source, *inputs.shape)
    dense = inputs.toarray()
    first = 0 if np.any(inputs.indices == 0) else 1
    columns = [RawColumn(f"x{index}", dense[:, index]) for index in range(first, dense.shape[1])]
    origins = [Origin(source, "line", list(rows))]
    columns.insert(0, RawColumn("label", labels))
    return RawTable(columns, origins, sparse=True, targets=("label",), notes=["LIBSVM"])


def _fault(rows: dict[int, str], source: str) -> str | None:
    """scikit-learn does not say which line it stopped at."""
    for number, line in rows.items():
        if not _ROW.fullmatch(line):
            return f"{source}, line {number}: {quoted(line)} is not a label followed by index:value pairs."
        indices = [int(index) for index in re.findall(r"([0-9]+):", line)]
        if indices != sorted(set(indices)):
            return f"{source}, line {number}: the indices must rise from left to right."
    return None
