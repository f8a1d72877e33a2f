"""Reading the data of `fit --from` as the study read it, so that what it left out is no input."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from elmbench.data.file_names import located
from elmbench.data.raw import find_name, positions_of
from elmbench.data.readers.detect import read_file
from elmbench.data.sources.data_cards import load_card
from elmbench.data.sources.fetch import card_table
from elmbench.data.spec import FILE_KEYS, ColumnRef, DataSpec
from elmbench.data.wording import listed
from elmbench.errors import ConfigError, DataError
from elmbench.experiment.config import as_list
from elmbench.results.manifest import DatasetInfo
from elmbench.results.run import Run

Entry = dict[str, Any]
_READING_KEYS = (*FILE_KEYS, "decimal", "columns")
_LEFT_OUT_KEYS = ("drop", "other_targets", "group")
_ROLE_KEYS = (*_LEFT_OUT_KEYS, "text", "numeric", "codes")


def _references(entry: Mapping[str, Any], *keys: str) -> list[ColumnRef]:
    """Return the columns that these keys of an entry name."""
    values = [entry[key] for key in keys if entry.get(key) is not None]
    return [ref for value in values for ref in (value if isinstance(value, dict) else as_list(value))]


def _position(ref: ColumnRef, names: list[str]) -> int | None:
    with suppress(DataError):
        return find_name(ref, names, "", "column")
    return None


def _column_names(entry: Entry) -> list[str]:
    spec = DataSpec.model_validate(entry)
    if spec.columns:
        return list(spec.columns)
    table = read_file(located(spec.path, Path()), spec) if spec.path else card_table(load_card(spec.name))
    return table.names


def _has_same_source(info: DatasetInfo, data: Mapping[str, Any]) -> bool:
    """Files are compared by name, since the study's folder may have moved."""
    if "path" in data:
        return "path" in info.entry and Path(info.entry["path"]).name == Path(data["path"]).name
    return info.card == data["name"]


def _keys_of(info: DatasetInfo, keys: tuple[str, ...]) -> Entry:
    return {key: info.entry[key] for key in keys if key in info.entry}


def _matches(run: Run, data: Mapping[str, Any]) -> list[tuple[DatasetInfo, list[str]]]:
    """Return the study's data sets of the same file, or else the same columns, with the names in `data`."""
    infos = [info for info in run.manifest.datasets if info.target]
    if same := [info for info in infos if _has_same_source(info, data)]:
        return [(info, _column_names(_keys_of(info, _READING_KEYS) | dict(data))) for info in same]
    names = _column_names(dict(data))
    return [
        (info, names)
        for info in infos
        if all(positions_of(name, names) for name in (*info.input_names, str(info.target)))
    ]


def _roles(info: DatasetInfo, names: list[str], data: Mapping[str, Any]) -> Entry:
    """Return the study's roles for those columns among `names` to which `data` gives none."""
    left_out = {_position(ref, names) for ref in _references(info.entry, *_LEFT_OUT_KEYS)}
    others = [name for position, name in enumerate(names) if position not in left_out]
    # A column's number means the same only while the inputs stand where they stood.
    in_place = [name for name in others if name in info.input_names] == info.input_names
    taken = {None, *(_position(ref, names) for ref in _references(data, "target", *_ROLE_KEYS))}

    def holds(ref: ColumnRef) -> bool:
        is_number = isinstance(ref, int) or not positions_of(ref, names)
        return _position(ref, names) not in taken and (in_place or not is_number)

    kept = {key: list(filter(holds, _references(info.entry, key))) for key in _ROLE_KEYS}
    if "group" in data:  # the study's group is still no input
        kept["drop"] += kept["group"]
    roles: Entry = {key: [*refs, *_references(data, key)] for key, refs in kept.items()}
    roles["group"] = roles["group"][-1] if roles["group"] else None
    roles["codes"] = {ref: info.entry["codes"][ref] for ref in kept["codes"]} | data.get("codes", {})
    return {key: value for key, value in roles.items() if value}


def as_studied(run: Run, data: Mapping[str, Any]) -> tuple[Entry, str]:
    """Add to a config entry what a study says about the same file, or about one with the same columns.

    Args:
        run: The study.
        data: The entry that the command line gives. Its own keys win.

    Returns:
        The entry, and the name of the study's data set that it is, or else its own name.
    """
    matches = _matches(run, data)
    if not matches or isinstance(data.get("target"), list):
        return dict(data), data["name"]
    targets = list(dict.fromkeys(str(info.target) for info, _ in matches))
    if "target" not in data and len(targets) > 1:
        raise ConfigError(f"--from {run.path}: choose one of its targets with --target: {listed(targets)}")
    target = data.get("target", targets[0])

    def likeness(match: tuple[DatasetInfo, list[str]]) -> tuple[bool, bool]:
        info, names = match
        return _position(str(info.target), names) == _position(target, names), info.name == data["name"]

    info, names = max(matches, key=likeness)
    if "target" not in data and _position(target, names) is None:
        return dict(data), data["name"]
    entry = dict(data) | {"target": target}
    entry |= _roles(info, names, entry)
    in_use = {None, *(_position(ref, names) for ref in (target, *info.input_names))}
    if others := [name for name in targets if _position(name, names) not in in_use]:
        entry["other_targets"] = list(dict.fromkeys([*_references(entry, "other_targets"), *others]))
    if _position(str(info.target), names) == _position(target, names):
        entry = _keys_of(info, ("classes", "positive")) | entry
        if not info.classes:  # even a target of two values stays a number
            entry.setdefault("classes", False)
        studied_text = {_position(ref, names) for ref in _references(info.entry, "text")}
        if _position(target, names) in studied_text:  # its labels were taken as they are spelt
            entry["text"] = [*_references(entry, "text"), target]
    reading = _READING_KEYS if _has_same_source(info, data) else ()
    return _keys_of(
        info, (*reading, "missing", "missing_marks", "time", "calendar", "date_format")
    ) | entry, info.name
