"""Weka's ARFF and its KEEL dialect.

SciPy's reader and liac-arff both refuse KEEL headers, and between them fail on dates, tabs, sparse rows
and decimals in an `integer` column, so the few rules of the format are spelt out here.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from elmbench.data.raw import Kind, Origin, RawColumn, RawTable, folded, label, mapped
from elmbench.data.readers.grid import Grid, in_blocks
from elmbench.data.spec import TableSpec
from elmbench.data.wording import counted, quoted
from elmbench.errors import DataError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_QUOTED_VALUE = re.compile(rf"(?<![^\s,])(?:{_QUOTED})")
_DECLARATION = re.compile(r"@(\w+)\s*(.*)")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(\{{(?:{_QUOTED}|[^}}])*\}}|[a-zA-Z]+).*")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<![\s'\"}}])%)*")
_BEFORE_PERCENT = re.compile(rf"((?:{_QUOTED}|[^%'\"])*)%\s*[^\s,].*")
_WEIGHT = re.compile(r"[\s,]\{\s*[-+.0-9eE]+\s*\}$")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:[0-9]+\s+)?(?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)\s*")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_MISSING = ("?", "<null>")
"""Unless it is in quotes."""
_KINDS: dict[str, Kind | None] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": None,
    "date": "date",
}


class _Attribute(NamedTuple):
    name: str
    kind: Kind | None
    levels: tuple[str, ...] = ()


def read_arff(all_lines: list[str], source: str, spec: TableSpec) -> RawTable:
    lines = _content_lines(all_lines)
    attributes, lists = _read_header(lines, source)
    inputs = {folded(name) for name in lists.get("input", ())}
    table = RawTable([], [], targets=tuple(lists.get("output", ())), notes=["KEEL" if lists else "ARFF"])
    table.ignored = tuple(a.name for a in attributes if inputs and folded(a.name) not in inputs)
    grid = Grid.stacked(source, in_blocks(_records(lines, attributes, source, table.warnings)))
    table.origins = [Origin(source, "line", grid.numbers)]
    for cells, (name, kind, levels) in zip(grid.columns, attributes, strict=False):
        column = RawColumn(name, cells, kind)
        table.columns.append(column)
        if levels:
            _check_levels(table, column, levels)
    return table


def _check_levels(table: RawTable, column: RawColumn, levels: tuple[str, ...]) -> None:
    allowed = {"", "?", *map(label, levels)}
    undeclared = mapped(column.cells, lambda cell: label(cell) not in allowed, bool)
    if undeclared.any():
        raise DataError(f"{table.cell(column, int(undeclared.argmax()))} is not among the values declared.")


def _content_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if "%" in line and (content := _BEFORE_COMMENT.match(f" {line}")):
            line = content[0]
        if line := line.strip():
            yield number, line


def _read_header(
    lines: Iterator[tuple[int, str]], source: str
) -> tuple[list[_Attribute], dict[str, list[str]]]:
    """The attributes, and KEEL's lists of inputs and outputs."""
    attributes: list[_Attribute] = []
    lists: dict[str, list[str]] = {}
    for number, line in lines:
        match = _DECLARATION.fullmatch(line)
        keyword, rest = (match[1].lower(), match[2]) if match else ("", "")
        if keyword == "data" and attributes:
            return attributes, lists
        if keyword == "attribute":
            attributes.append(_attribute(rest, f"{source}, line {number}"))
        elif keyword in ("input", "inputs", "output", "outputs"):
            lists[keyword.removesuffix("s")] = [label(name) for name in _fields(rest) if name]
        elif keyword != "relation":
            raise DataError(
                f"{source}, line {number}: expected @attribute, or @data after them, not {quoted(line)}."
            )
    raise DataError(f"{source}: has no @data line.")


def _attribute(declaration: str, place: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(declaration)
    if match and match[2].startswith("{"):
        levels = tuple(_fields(match[2][1:-1]))
        return _Attribute(label(_unquoted(match[1])), "levels" if "?" in levels else "text", levels)
    if match and match[2].lower() in _KINDS:
        return _Attribute(label(_unquoted(match[1])), _KINDS[match[2].lower()])
    raise DataError(
        f"{place}: cannot read the attribute {quoted(declaration)}. Its type must be {', '.join(_KINDS)} "
        "or a list in braces, and a name with spaces needs quotes."
    )


def _unquoted(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], field[1:-1]).strip()
    return "" if field in _MISSING else field


def _fields(text: str) -> list[str]:
    if "'" not in text and '"' not in text and "?" not in text and "<" not in text:
        return [field.strip() for field in text.split(",")] if "," in text else text.split()
    between = _BETWEEN_COMMAS if "," in _QUOTED_VALUE.sub("", text) else _BETWEEN_SPACES
    return [_unquoted(field) for field in between.findall(f" {text}")]


def _records(
    lines: Iterator[tuple[int, str]], attributes: list[_Attribute], source: str, warnings: list[str]
) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        place = f"{source}, line {number}"
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()].rstrip(", \t")
            if not warnings:
                warnings.append(f"{place}: the weights of rows are ignored")
        yield number, _values(line, attributes, place)


def _values(line: str, attributes: list[_Attribute], place: str) -> list[str]:
    if line.startswith("{") and line.endswith("}"):
        return _sparse_values(line[1:-1], attributes, place)
    # A comment may touch the last value, unless the sign belongs to that.
    before = "%" in line and "%" not in "".join(attributes[-1].levels) and _BEFORE_PERCENT.fullmatch(line)
    values = _fields(before[1] if before and len(_fields(before[1])) >= len(attributes) else line)
    if len(values) == len(attributes) + 1 and not values[-1]:
        values.pop()
    if len(values) != len(attributes):
        raise DataError(
            f"{place}: has {counted(len(values), 'value')} for {counted(len(attributes), 'attribute')}."
        )
    return values


def _sparse_values(pairs: str, attributes: list[_Attribute], place: str) -> list[str]:
    # What a sparse row leaves out is zero, which for a nominal attribute means its first level.
    values = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
    for pair in filter(None, _BETWEEN_COMMAS.findall(f" {pairs}")):
        match = re.fullmatch(r"([0-9]{1,9})\s+(.+)", pair)
        if not match or int(match[1]) >= len(values):
            raise DataError(f"{place}: {quoted(pair)} is not an attribute's index, from 0, and a value.")
        values[int(match[1])] = _unquoted(match[2])
    return values
