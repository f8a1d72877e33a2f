"""From a table to a data set: the role of each column, and which rows stay."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.data import limits
from elmbench.data.cells import distinct, filled
from elmbench.data.columns import ColumnReader, Values
from elmbench.data.dataset import Dataset, Origin
from elmbench.data.raw import RawTable
from elmbench.data.spec import TableSpec
from elmbench.data.suspects import suspicions
from elmbench.data.testfile import with_test_rows
from elmbench.data.wording import counted, listed, setting
from elmbench.errors import DataError


class SeveralOutputsError(DataError):
    def __init__(self, message: str, targets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.targets = targets


@dataclass(frozen=True)
class Roles:
    target: int
    group: int | None
    inputs: list[int]
    outputs: list[int]
    """The target and the other targets."""


def renamed(table: RawTable, names: tuple[str, ...] | None) -> RawTable:
    if names is None:
        return table
    if len(names) != len(table.columns):
        raise DataError(
            f"{table.source}: `columns` gives {counted(len(names), 'name')}, "
            f"but the table has {counted(len(table.columns), 'column')}."
        )
    new = dict(zip(table.names, names, strict=True))
    return replace(
        table,
        columns=[replace(column, name=name) for column, name in zip(table.columns, names, strict=True)],
        named=True,
        targets=tuple(new.get(name, name) for name in table.targets),
        ignored=tuple(new.get(name, name) for name in table.ignored),
    )


def assemble(table: RawTable, spec: TableSpec, test: RawTable | None = None) -> Dataset:
    # Copies, because reading adds to both.
    table = replace(table, notes=list(table.notes), warnings=list(table.warnings))
    if len(table.columns) == 1:
        cure = f" If it has more, name what separates them with {setting('separator', 'CHARACTER')}."
        raise DataError(f"{table.source}: has only one column.{cure if table.separator else ''}")
    roles = _roles(table, spec)
    named = table.named and spec.columns is None
    layout = {"names": table.names, "named": named, "sparse": table.sparse, "targets": roles.outputs}
    if test is not None:
        needed = [roles.target, *roles.inputs, *([] if roles.group is None else [roles.group])]
        table = with_test_rows(table, test, needed, layout)
    reader = ColumnReader(table, spec)
    target = reader.target(roles.target)
    inputs = _inputs(table, reader, roles)
    groups = None if roles.group is None else reader.group(roles.group)
    decimal = reader.numbers.report_marks()
    keep = _rows_to_keep(table, spec, roles, target, inputs, groups)
    matrix = np.empty((np.count_nonzero(keep), len(inputs)))
    each: list[dict[str, Any]] = []
    for index, position in enumerate(list(inputs)):
        values = _kept(inputs.pop(position), keep)
        matrix[:, index] = values.numbers
        how = {"levels": values.levels, "unit": values.unit, "codes": reader.codes.get(position)}
        each.append({"name": table.columns[position].name, "position": position} | how)
    dataset = Dataset(
        inputs=matrix,
        target=target[keep],
        input_names=tuple(facts["name"] for facts in each),
        target_name=table.columns[roles.target].name,
        levels={index: facts["levels"] for index, facts in enumerate(each) if facts["levels"] is not None},
        reading={
            "inputs": each,
            "layout": layout,
            "decimal": decimal,
            "missing_marks": spec.missing_marks or (),
        },
        groups=None if groups is None else distinct(groups[keep])[1],
        fixed_test_rows=int(keep[table.main_rows :].sum()),
        dropped_rows=tuple((np.flatnonzero(~keep) + 1).tolist()),
        origins=tuple(map(Origin.kept, table.origins, np.split(keep, [table.main_rows]))),
    )
    for suspicion in suspicions(dataset):
        table.warn(suspicion)
    return replace(dataset, notes=tuple(table.notes), warnings=tuple(dict.fromkeys(table.warnings)))


def _roles(table: RawTable, spec: TableSpec) -> Roles:
    names = table.names
    dropped = {table.find(ref, "drop") for ref in spec.drop or ()}
    group = None if spec.group is None else table.find(spec.group, "group")
    ignored = {position for position, name in enumerate(names) if name in table.ignored} - dropped
    outputs = {table.find(ref, "target") for ref in spec.other_targets or ()}
    outputs |= {p for p, name in enumerate(names) if name in table.targets and len(table.targets) > 1}
    free = sorted(set(range(len(names))) - dropped - ignored - outputs)
    empty = {p for p in free if not (table.columns[p].kind or filled(table.columns[p].cells).any())}
    free = [position for position in free if position != group and position not in empty]
    target = _target(table, spec, free)
    if target == group or target in dropped:
        raise DataError(
            f"{table.source}: {names[target]!r} is the target, so it cannot be "
            f"{'the group' if target == group else 'dropped'}. "
            f"Name another with {setting('target', 'COLUMN')}."
        )
    inputs = [position for position in free if position != target]
    for unused, why in (
        (dropped, "left out"),
        (outputs, "left out, as another target"),
        (ignored - outputs, "left out, as the file declares"),
    ):
        if left_out := [names[position] for position in sorted(unused - {target, group})]:
            table.notes.append(f"{why}: {listed(left_out)}")
    if group is not None:
        table.notes.append(f"rows are grouped by {names[group]!r}")
    if left_out := [repr(names[position]) for position in sorted(empty - {target, group})]:
        moved = spec.target is None and not table.targets and max(empty) > target
        so = f", so the target is {names[target]!r}" if moved else ""
        table.warn(f"left out for having no values: {listed(left_out)}{so}")
    if repeated := [repr(name) for name, count in Counter(names[p] for p in free).items() if count > 1]:
        table.warn(f"more than one column is named {listed(repeated)}; all are used")
    return Roles(target, group, inputs, sorted(outputs | {target}))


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
        raise DataError(f"{table.source}: no column is left to be the target.")
    table.notes.append("the target is the last column")
    return free[-1]


def _inputs(table: RawTable, reader: ColumnReader, roles: Roles) -> dict[int, Values]:
    inputs = {}
    for position in roles.inputs:
        name = table.columns[position].name
        if (values := reader.input(position)) is None:
            continue
        if np.isnan(values.numbers[: table.main_rows]).all():
            table.warn(f"left out for having no values: {name!r}")
            continue
        if len(values.levels or ()) > limits.MAX_LEVELS:
            if position not in reader.text:
                raise DataError(
                    f"{table.source}: the text column {name!r} has more than {limits.MAX_LEVELS:,} different "
                    f"values, and each would be an input. Leave it out with {setting('drop', name)}, "
                    f"or insist with {setting('text', name)}."
                )
            limits.check_shape(
                f"{table.source}, {name!r} encoded", len(values.numbers), len(values.levels or ())
            )
        inputs[position] = values
    if not inputs:
        raise DataError("\n".join([f"{table.source}: no column is left to be an input.", *table.warnings]))
    return inputs


def _rows_to_keep(
    table: RawTable,
    spec: TableSpec,
    roles: Roles,
    target: Vector,
    inputs: dict[int, Values],
    groups: Vector | None,
) -> np.ndarray:
    keep = np.ones(len(target), dtype=bool)
    for role, position, values in (("target", roles.target, target), ("group", roles.group, groups)):
        if position is None or values is None:
            continue
        if (lacking := np.flatnonzero(keep & np.isnan(values))).size:
            keep[lacking] = False
            table.warn(
                f"dropped {counted(lacking.size, 'row')} without a {role} ({table.names[position]!r}), "
                f"the first at {_within(table, lacking[0])}"
            )
    gaps = [(table.columns[position].name, keep & np.isnan(v.numbers)) for position, v in inputs.items()]
    lacking = np.flatnonzero(np.any([gap for _, gap in gaps], axis=0))
    cause = cure = ""
    if lacking.size:
        where = listed(f"{name}: {gap.sum():,}" for name, gap in gaps if gap.any())
        rows = f"{counted(lacking.size, 'row')} with a missing input ({where})"
        if spec.missing == "impute":
            table.notes.append(f"{rows} will be filled from the training rows")
        else:
            keep[lacking] = False
            cause = f" Inputs are missing in {where}."
            cure = f" To fill the gaps from the training rows instead, set {setting('missing', 'impute')}."
            if spec.missing == "drop":
                table.notes.append(f"dropped {rows}")
            else:
                table.warn(f"dropped {rows}, the first at {_within(table, lacking[0])}.{cure}")
    if (left := int(keep[: table.main_rows].sum())) < 2:
        raise DataError(
            f"{table.source}: has {counted(left, 'complete row')} of {table.main_rows:,}, "
            f"and at least 2 are needed.{cause}{cure}"
        )
    if len(table.origins) > 1 and not keep[table.main_rows :].any():
        raise DataError(
            f"{table.origins[1].source}: no test row is complete, with a target and all inputs.{cure}"
        )
    return keep


def _within(table: RawTable, row: int) -> str:
    return table.place(row).removeprefix(f"{table.source}, ")


def _kept(values: Values, keep: np.ndarray) -> Values:
    """Levels that only dropped rows had are forgotten, so those rows leave no trace in the fingerprint."""
    numbers = values.numbers[keep]
    if values.levels is None:
        return replace(values, numbers=numbers)
    known = ~np.isnan(numbers)
    used, numbers[known] = np.unique(numbers[known], return_inverse=True)
    return Values(numbers, tuple(values.levels[int(code)] for code in used))
