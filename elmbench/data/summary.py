"""What `datasets show` says about a data set."""

import numpy as np
from tabulate import tabulate

from elmbench.arrays import Vector
from elmbench.data.columns.dates import iso_texts
from elmbench.data.columns.notation import GAP
from elmbench.data.dataset import Dataset
from elmbench.data.wording import counted, listed


def facts(dataset: Dataset) -> dict[str, object]:
    return {
        "rows": dataset.rows,
        "inputs": list(dataset.input_names),
        "target": dataset.target_name,
        "target_mean": None if dataset.classes else float(dataset.target.mean()),
        "classes": _class_counts(dataset) or None,
        "rows_dropped": len(dataset.dropped_rows),
        "text_inputs": {
            dataset.input_names[position]: list(levels) for position, levels in dataset.levels.items()
        },
        "date_inputs": [dataset.input_names[position] for position in dataset.dates],
        "time": dataset.time and dataset.time.name,
        "cells_to_impute": int(np.isnan(dataset.inputs).sum()),
        "groups": _group_count(dataset),
        "test_rows": dataset.fixed_test_rows,
        "fingerprint": dataset.fingerprint,
        "notes": list(dataset.notes),
        "warnings": list(dataset.warnings),
    }


def describe(dataset: Dataset) -> str:
    size = [counted(dataset.rows, "row"), counted(len(dataset.input_names), "input")]
    if dataset.dropped_rows:
        size.append(f"{counted(len(dataset.dropped_rows), 'row')} dropped")
    if dataset.fixed_test_rows:
        size.append(f"{counted(dataset.fixed_test_rows, 'row')} from the test file")
    if groups := _group_count(dataset):
        size.append(counted(groups, "group"))
    rows = [
        _row(name, "input", dataset.inputs[:, position].copy(), dataset.levels.get(position))
        for position, name in enumerate(dataset.input_names)
    ]
    for position in dataset.dates:
        ends = np.array([np.nanmin(dataset.inputs[:, position]), np.nanmax(dataset.inputs[:, position])])
        rows[position][2::2] = "date", " to ".join(iso_texts(ends))
    rows.append(_row(dataset.target_name, "target", dataset.target, None))
    if counts := _class_counts(dataset):
        some = listed((f"{name[:20]} ({count:,})" for name, count in counts.items()), 8)
        rows[-1] = [dataset.target_name, "target", "class", "", f"{len(counts)} classes: {some}"]
    return "\n".join(
        [
            ", ".join(size),
            *(f"- {note}" for note in dataset.notes),
            "",
            tabulate(rows, headers=["column", "role", "type", "missing", "values"], disable_numparse=True),
            "",
            f"fingerprint {dataset.fingerprint}",
        ]
    )


def _class_counts(dataset: Dataset) -> dict[str, int]:
    return {name: int(np.sum(dataset.target == code)) for code, name in enumerate(dataset.classes)}


def _group_count(dataset: Dataset) -> int | None:
    return None if dataset.groups is None else int(dataset.groups.max()) + 1


def _row(name: str, role: str, values: Vector, levels: tuple[str, ...] | None) -> list[str]:
    known = values[~np.isnan(values)]
    gaps = str(len(values) - len(known) or "")
    if levels is not None:
        if GAP in levels:
            gaps = str(np.count_nonzero(values == levels.index(GAP)))
        some = listed((level[:20] or "(gap)" for level in levels), 5)
        return [name, role, "text", gaps, f"{counted(len(levels), 'level')}: {some}"]
    spread = f"{known.min():.6g} to {known.max():.6g}, mean {known.mean():.6g}" if known.size else ""
    return [name, role, "number", gaps, spread]
