"""LIBSVM's sparse text format: a label, then index:value pairs."""

import io
import re

import numpy as np

from elmbench.data import limits
from elmbench.data.raw import Origin, RawColumn, RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.wording import quoted
from elmbench.errors import DataError

_PAIRS = re.compile(r"\s*(?:[-+]?[0-9.]|nan)\S*(?:\s+(?:qid|[0-9]+):[^\s:,;]+)+\s*", re.IGNORECASE)


def _rows(lines: list[str]) -> dict[int, str]:
    return {number: row for number, line in enumerate(lines, 1) if (row := line.partition("#")[0]).strip()}


def looks_like_libsvm(lines: list[str]) -> bool:
    """Every word after the label is a pair, which a time of day among plain numbers is not."""
    rows = list(_rows(lines).values())[:20]
    return sum(bool(_PAIRS.fullmatch(row)) for row in rows) * 2 > len(rows)


def read_libsvm(lines: list[str], source: str, spec: TableSpec) -> RawTable:
    from sklearn.datasets import load_svmlight_file

    stream = io.BytesIO("\n".join(lines).encode())
    try:
        inputs, labels = load_svmlight_file(stream, zero_based=True)
    except (ValueError, OverflowError) as error:
        # scikit-learn does not name the line, but has read no further.
        index = stream.getvalue().count(b"\n", 0, stream.tell() - 1)
        cause = f"{quoted(lines[index])} is not a label followed by index:value pairs"
        if "sorted" in str(error):
            cause = "the indices must rise from left to right"
        raise DataError(f"{source}, line {index + 1}: {cause}.") from None
    limits.check_shape(source, *inputs.shape)
    dense = inputs.toarray()
    first = 0 if np.any(inputs.indices == 0) else 1
    columns = [RawColumn(f"x{index}", dense[:, index]) for index in range(first, dense.shape[1])]
    origins = [Origin(source, "line", list(_rows(lines)))]
    columns.insert(0, RawColumn("label", labels))
    return RawTable(columns, origins, sparse=True, targets=("label",), notes=["LIBSVM"])
