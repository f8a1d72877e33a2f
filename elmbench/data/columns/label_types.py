"""Giving predicted labels the type that they had in a DataFrame, though every table is read as text."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from elmbench.arrays import Vector


def label_types(originals: pd.Series, codes: Vector, classes: Sequence[str]) -> dict[str, Any]:
    """Describe the value that each class has in a DataFrame's column, in JSON's types.

    Args:
        originals: The target's column, in the rows that were kept.
        codes: The position in `classes` of each of those rows' class.
        classes: The labels, as text.
    """
    dtype = originals.cat.categories.dtype if originals.dtype == "category" else originals.dtype
    by_class = originals.astype(object).groupby(codes.astype(int))
    values = {classes[code]: _in_json(own.value_counts().index.tolist()[0]) for code, own in by_class}
    return {
        "classes": classes,
        "values": [values.get(name, name) for name in classes],
        # pandas cannot read the names of all Arrow's types, so it infers those from the values.
        "dtype": None if isinstance(dtype, pd.ArrowDtype) else str(dtype),
    }


def _in_json(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, pd.Interval):  # as pandas.cut makes them
        return [_in_json(value.left), _in_json(value.right)]
    return value if isinstance(value, bool | int | float) else str(value)


def with_label_types(predicted: pd.Series, types: dict[str, Any]) -> pd.Series:
    """Turn predicted labels from text into the values that `label_types` described. A gap stays one."""
    values, dtype = types["values"], types["dtype"]
    if str(dtype).startswith("interval"):
        values = pd.arrays.IntervalArray.from_tuples(list(map(tuple, values)), dtype=dtype)
    labels = pd.Series(values, index=types["classes"], dtype=dtype)
    if predicted.isna().any():  # NumPy's integers and booleans have no room for a gap
        labels = labels.convert_dtypes()
    return labels.reindex(predicted).set_axis(predicted.index)
