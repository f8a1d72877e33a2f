"""Making a data set of a table: giving each column its role, and choosing the rows that stay."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Indices
from elmbench.data.assemble.ids import id_columns
from elmbench.data.assemble.later_file import described
from elmbench.data.assemble.suspects import class_hint, suspicions
from elmbench.data.assemble.testfile import with_test_rows
from elmbench.data.assemble.timeline import time_position
from elmbench.data.columns.codes import are_few_and_whole
from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.label_types import label_types
from elmbench.data.columns.labels import as_spelt, check_classes, in_order
from elmbench.data.columns.notation import GAP
from elmbench.data.columns.numbers import Values
from elmbench.data.dataset import Dataset, Origin, Timeline
from elmbench.data.raw import RawTable, filled
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, listed, setting
from elmbench.errors import DataError

_EMPTY = "it has no values"
_ID = "its text differs from row to row, like an id, a name or free text"


class SeveralOutputsError(DataError):
    def __init__(self, message: str, targets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.targets = targets


@dataclass(frozen=True)
class Roles:
    """The positions in a table of its target, its group and its inputs."""

    target: int
    group: int | None
    inputs: list[int]
    outputs: list[int]
    """The positions of the target and the other targets."""
    empty: list[int]
    """The positions of the columns that have no filled cell."""


@dataclass(frozen=True)
class Guesses:
    """What `fit` decides about a table by itself. A study decides neither, and only warns."""

    two_classes: bool = False
    """Whether a target of exactly two numbers holds classes."""
    without_ids: bool = False
    """Whether text that differs in nearly every row is left out."""


NO_GUESSES = Guesses()


def assemble(
    table: RawTable, spec: TableSpec, test: RawTable | None = None, guesses: Guesses = NO_GUESSES
) -> Dataset:
    """Make a data set of `table` by the keys of `spec`, with the rows of `test` as its fixed test set."""
    # Reading adds notes and warnings, which must not pile up in the caller's table.
    table = replace(table, notes=list(table.notes), warnings=list(table.warnings))
    roles, names = _roles(table, spec), table.names
    reader = ColumnReader(table, spec)
    columns = {roles.target: reader.target(roles.target, guesses.two_classes)}
    inputs, left_out = _inputs(table, reader, roles.inputs)
    if guesses.without_ids:
        left_out |= _ids(table, reader, inputs, columns[roles.target])
    columns |= {position: values for position, values in inputs.items() if position not in left_out}
    del inputs  # each column is freed as it is copied into the matrix
    left_out |= dict.fromkeys(roles.empty, _EMPTY)
    if roles.group is not None:
        columns[roles.group] = reader.categories(roles.group)
    reading = _reading(table, spec, roles, reader)
    reading["layout"]["left_out"] = sorted(left_out)
    if test is not None:
        needed = [(described(names[p], p, values, reader), values) for p, values in columns.items()]
        columns = dict(zip(columns, with_test_rows(table, test, needed, reading, spec), strict=True))
    target = columns.pop(roles.target)
    keep = _rows_with(table, target, f"a target ({names[roles.target]!r})", np.ones_like(target.gaps))
    if roles.group is not None:
        groups = columns.pop(roles.group)
        keep = _rows_with(table, groups, f"a group ({names[roles.group]!r})", keep)
    time = time_position(table, spec, reader, columns, keep)
    if time is not None:
        keep = _rows_with(table, columns[time], f"a time ({names[time]!r})", keep)
    if spec.calendar is False:
        columns = {at: one for at, one in columns.items() if at == time or not reader.gives_calendar(at, one)}
    if not set(columns) - {time if spec.calendar is False and not spec.lags else None}:
        raise table.error("no column is left to be an input, since `calendar` is false.")
    keep = _rows_with_inputs(table, spec, columns, keep)
    timeline = None
    if time is not None:
        own = columns[time]
        timeline = Timeline(names[time], own.numbers, own.unit == "dates", own.offsets).taken(
            np.flatnonzero(keep)
        )
        table.notes.append(f"the rows are in the order of {names[time]!r}")
    target, classes = _kept(target, keep), tuple[str, ...]()
    if target.levels is not None:
        check_classes(table, names[roles.target], target := in_order(target), np.flatnonzero(keep))
        classes = as_spelt(target.levels or (), table.columns[roles.target])
    reading["target"] = described(names[roles.target], roles.target, target, reader)
    if classes and (originals := table.columns[roles.target].originals) is not None:
        originals = originals[keep[: table.main_rows]]
        reading["label_types"] = label_types(originals, target.numbers[: len(originals)], classes)
    matrix = np.empty((np.count_nonzero(keep), len(columns)))
    each: list[dict[str, Any]] = []
    for index, position in enumerate(list(columns)):
        values = _kept(columns.pop(position), keep)
        matrix[:, index] = values.numbers
        each.append(described(names[position], position, values, reader))
        if values.levels is None and not values.unit and are_few_and_whole(matrix[:, index]):
            each[-1]["few_numbers"] = not each[-1]["codes"]
        if GAP in (values.levels or ()):
            table.notes.append(f"the gaps in {names[position]!r} are a category of their own")
    dataset = Dataset(
        inputs=matrix,
        target=target.numbers,
        classes=classes,
        dates={
            index: spec.calendar is not False for index, facts in enumerate(each) if "date_style" in facts
        },
        time=timeline,
        input_names=tuple(facts["name"] for facts in each),
        target_name=names[roles.target],
        levels={index: facts["levels"] for index, facts in enumerate(each) if facts["levels"] is not None},
        reading={"inputs": each} | reading,
        groups=None if roles.group is None else pd.factorize(groups.numbers[keep])[0],
        fixed_test_rows=int(keep[table.main_rows :].sum()),
        dropped_rows=tuple((np.flatnonzero(~keep) + 1).tolist()),
        left_out={names[position]: reason for position, reason in sorted(left_out.items())},
        origins=tuple(map(Origin.kept, table.origins, np.split(keep, [table.main_rows]))),
    )
    for suspicion in suspicions(dataset, table.footer_rows):
        table.warn(suspicion)
    if spec.classes is None and roles.target not in reader.codes and (hint := class_hint(dataset)):
        table.warn(hint)
    return replace(dataset, notes=tuple(table.notes), warnings=tuple(dict.fromkeys(table.warnings)))


def _reading(table: RawTable, spec: TableSpec, roles: Roles, reader: ColumnReader) -> dict[str, Any]:
    """Describe how the whole file was read. Saved models keep this, so a new key must be optional."""
    names = {"names": table.names, "header": list(table.header), "named": table.named}
    keys = {"format", "separator", "sheet", "variables"}
    if table.header or (table.named and spec.columns is None):
        keys.add("skip_rows")  # without a header to find, it could skip rows of data unnoticed
    return {
        "layout": names | {"sparse": table.sparse, "targets": roles.outputs},
        "decimal": reader.numbers.report_marks(),
        "thousands": reader.numbers.has_thousands,
        "missing_marks": spec.missing_marks or (),
        "separator": table.separator,
        "encoding": spec.encoding,
        "keys": spec.model_dump(include=keys, exclude_none=True),
    }


def _roles(table: RawTable, spec: TableSpec) -> Roles:
    if len(names := table.names) == 1:
        advice = f" If it has more, name what separates them with {setting('separator', 'CHARACTER')}."
        raise table.error(f"has only one column.{advice if table.separator else ''}")
    dropped = {table.find(ref, "drop") for ref in spec.drop or ()}
    group = None if spec.group is None else table.find(spec.group, "group")
    outputs = {table.find(ref, "target") for ref in spec.other_targets or ()}
    outputs |= {p for p, name in enumerate(names) if name in table.targets and len(table.targets) > 1}
    ignored = {position for position, name in enumerate(names) if name in table.ignored} - dropped - outputs
    free = sorted(set(range(len(names))) - dropped - ignored - outputs - {group})
    empty = [p for p in free if not (table.columns[p].kind or filled(table.columns[p].cells).any())]
    free = sorted(set(free) - set(empty))
    target = _target(table, spec, free)
    if target == group or target in dropped:
        role = "the group" if target == group else "dropped"
        advice = f"Name another with {setting('target', 'COLUMN')}."
        raise table.error(f"{names[target]!r} is the target, so it cannot be {role}. {advice}")
    for unused, why in ((dropped, ""), (outputs, ", as another target"), (ignored, ", as the file declares")):
        if left_out := [names[position] for position in sorted(unused - {target, group})]:
            table.notes.append(f"left out{why}: {listed(left_out)}")
    if group is not None:
        table.notes.append(f"rows are grouped by {names[group]!r}")
    if left_out := [repr(names[position]) for position in empty if position != target]:
        table.warn(f"left out for having no values: {listed(left_out)}; the target is {names[target]!r}")
    if repeated := [repr(name) for name, count in Counter(names[p] for p in free).items() if count > 1]:
        table.warn(f"more than one column is named {listed(repeated)}; all are used")
    return Roles(
        target,
        group,
        [p for p in free if p != target],
        sorted(outputs | {target}),
        [p for p in empty if p != target],
    )


def _target(table: RawTable, spec: TableSpec, free: list[int]) -> int:
    if isinstance(spec.target, int | str):
        return table.find(spec.target, "target")
    if len(table.targets) > 1:
        raise SeveralOutputsError(
            f"{table.source}: declares several outputs ({listed(table.targets)}). "
            f"Choose one with {setting('target', table.targets[0])}, or several.",
            table.targets,
        )
    if table.targets:
        table.notes.append("the target is the one that the file declares")
        return table.find(table.targets[0], "the declared target")
    if not free:
        raise table.error("no column is left to be the target.")
    table.notes.append("the target is the last column")
    return free[-1]


def _inputs(
    table: RawTable, reader: ColumnReader, positions: list[int]
) -> tuple[dict[int, Values], dict[int, str]]:
    """Read the inputs. Also return the reason for each column that cannot be one."""
    inputs, left_out = {}, {}
    for position in positions:
        if (values := reader.input(position)) is None:
            left_out[position] = "it holds times of day or durations"
        elif values.gaps.all():
            table.warn(f"left out for having no values: {table.names[position]!r}")
            left_out[position] = _EMPTY
        else:
            inputs[position] = values
    if not inputs:
        raise table.error("\n".join(["no column is left to be an input.", *table.warnings]))
    return inputs, left_out


def _ids(table: RawTable, reader: ColumnReader, inputs: dict[int, Values], target: Values) -> dict[int, str]:
    """Give the reason for each id that is to be left out. None is, if no other input would remain."""
    ids = [position for position in id_columns(inputs, target) if position not in reader.text]
    if len(ids) == len(inputs):
        return {}
    names = {position: table.names[position] for position in ids}
    # How its cells were read no longer matters once a column is left out.
    mentions = [f"in {word}{name!r}" for name in names.values() for word in ("", "column ")]
    table.warnings[:] = [text for text in table.warnings if not any(one in text for one in mentions)]
    return {position: f"{_ID}. To keep it, set {setting('text', name)}" for position, name in names.items()}


def _rows_with(table: RawTable, values: Values, what: str, keep: np.ndarray) -> np.ndarray:
    if (lacking := np.flatnonzero(keep & values.gaps)).size:
        table.warn(f"dropped {counted(lacking.size, 'row')} without {what}, {_first(table, lacking)}")
    return keep & ~values.gaps


def _rows_with_inputs(
    table: RawTable, spec: TableSpec, inputs: dict[int, Values], keep: np.ndarray
) -> np.ndarray:
    gaps = [
        (
            table.columns[position].name,
            keep & (values.gaps if spec.missing == "drop" else np.isnan(values.numbers)),
        )
        for position, values in inputs.items()
    ]
    lacking = np.flatnonzero(np.any([gap for _, gap in gaps], axis=0))
    where = listed(f"{name}: {gap.sum():,}" for name, gap in gaps if gap.any())
    rows, cause = f"{counted(lacking.size, 'row')} with a missing input ({where})", ""
    if lacking.size and spec.missing == "impute":
        table.notes.append(f"{rows} will be filled from the training rows")
    elif lacking.size:
        keep[lacking] = False
        advice = f"To fill the gaps from the training rows instead, set {setting('missing', 'impute')}."
        cause = f" Inputs are missing in {where}. {advice}"
        if spec.missing == "drop":
            table.notes.append(f"dropped {rows}")
        else:
            table.warn(f"dropped {rows}, {_first(table, lacking)}. {advice}")
    if (left := int(keep[: table.main_rows].sum())) < 2:
        raise table.error(f"has {counted(left, 'complete row')} of {table.main_rows:,}, and needs 2.{cause}")
    if len(table.origins) > 1 and not keep[table.main_rows :].any():
        raise DataError(f"{table.origins[1].source}: no test row is complete, with target and inputs.{cause}")
    return keep


def _first(table: RawTable, rows: Indices) -> str:
    return "the first at " + table.place(rows[0]).removeprefix(f"{table.source}, ")


def _kept(values: Values, keep: np.ndarray) -> Values:
    """Return a column's values in the kept rows. A category that only dropped rows had is forgotten."""
    numbers = values.numbers[keep]
    if values.levels is None:
        return replace(values, numbers=numbers)
    used = sorted(np.unique(codes := numbers.astype(np.intp)).tolist(), key=values.levels.__getitem__)
    new_codes = np.zeros(len(values.levels))
    new_codes[used] = range(len(used))
    return Values(new_codes[codes], levels=tuple(values.levels[code] for code in used))
