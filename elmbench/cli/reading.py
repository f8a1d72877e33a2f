"""The options that say how a data file is read, shared by `run --data` and `datasets show`."""

from pathlib import Path
from typing import Annotated

import typer

from elmbench.data.file_names import printable, stem
from elmbench.errors import ConfigError, suggest

Target = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        metavar="COL",
        help="The column to predict: a name, or a number from 1. Default: the declared one, else the last. "
        "Repeat it to get a data set for each.",
    ),
]
Classes = Annotated[
    bool, typer.Option("--classes", help="The target's numbers stand for classes. Text needs no such option.")
]
Time = Annotated[
    str | None,
    typer.Option("--time", metavar="COL", help="The column of dates or numbers that orders the rows."),
]
Drop = Annotated[
    list[str] | None, typer.Option("--drop", metavar="COL", help="A column to leave out. Repeatable.")
]
Missing = Annotated[
    str | None,
    typer.Option(
        "--missing",
        metavar="drop|impute",
        help="Drop the rows with a missing input, or fill missing numbers from the training rows. "
        "By default `fit` fills them, and `run` drops the rows that lack a number.",
    ),
]
Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="KEY=VALUE",
        help="Any other key of a data set, such as group=patient, sheet=2 or decimal=comma. Repeatable.",
    ),
]


def with_flags(read: list[str] | None, classes: bool = False, time: str | None = None) -> list[str]:
    """The values of --read, with those that a flag of its own stands for."""
    return [*(read or []), *(["classes=true"] if classes else []), *([f"time={time}"] if time else [])]


def card_or_file_entry(
    name: str,
    target: str | list[str] | None,
    drop: list[str] | None,
    missing: str | None,
    read: list[str] | None,
) -> dict[str, object]:
    from elmbench.data.sources.data_cards import is_card_name

    if is_card_name(name) and not Path(name).is_file():
        return checked_entry({"name": name}, target, drop, missing, read)
    return data_entry(name, target, drop, missing, read)


def data_entry(
    file: str,
    target: str | list[str] | None,
    drop: list[str] | None,
    missing: str | None,
    read: list[str] | None,
) -> dict[str, object]:
    """The config entry for a file. Paths are made absolute, since they are not relative to a config."""
    path = Path(file).expanduser()
    return checked_entry({"name": stem(file), "path": str(path.absolute())}, target, drop, missing, read)


def checked_entry(
    source: dict[str, object],
    target: str | list[str] | None,
    drop: list[str] | None,
    missing: str | None,
    read: list[str] | None,
) -> dict[str, object]:
    """`source` with the keys that the options give."""
    from pydantic import ValidationError

    from elmbench.data.spec import DataSpec

    if isinstance(target, list) and len(target) == 1:
        target = target[0]
    options = {"target": target or None, "drop": list(drop) if drop else None, "missing": missing}
    entry = source | _read_keys(read or []) | {key: v for key, v in options.items() if v is not None}
    entry = {key: _as_text(value) for key, value in entry.items()}
    try:
        DataSpec.model_validate(entry)
    except ValidationError as error:
        problems = [
            "".join(f"{key}: " for key in problem["loc"][:1]) + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        ]
        raise ConfigError("\n".join(problems)) from None
    return entry


def _as_text(value: object) -> object:
    """Arguments reach Python as escaped bytes if they are not in the locale's encoding."""
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def _read_keys(settings: list[str]) -> dict[str, object]:
    from elmbench.data.spec import LIST_KEYS, DataSpec

    known = [key for key in DataSpec.model_fields if key not in ("card", "path", "openml")]
    keys: dict[str, object] = {}
    lists: dict[str, list[str]] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        key = key.strip().replace("-", "_")
        if not equals:
            raise ConfigError(f"--read {setting}: write KEY=VALUE, such as --read decimal=comma")
        if key not in known:
            raise ConfigError(f"--read {setting}: unknown key {key!r}. {suggest(key, known)}")
        if key in LIST_KEYS:
            lists.setdefault(key, []).extend(_items(value))
        elif key == "target" and key in keys:
            lists.setdefault(key, [str(keys[key])]).append(value)
        elif key == "codes":
            keys[key] = _mapping(value)
        elif key == "test_path":
            keys[key] = str(Path(value).expanduser().absolute())
        else:
            keys[key] = value
    return keys | lists


def _items(value: str) -> list[str]:
    """`a,b` or `[a, b]`; quotes protect an item that holds a comma."""
    import csv

    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    return [item.strip() for row in csv.reader(value.splitlines(), skipinitialspace=True) for item in row]


def _mapping(value: str) -> object:
    import yaml

    try:
        # The base loader leaves words such as "no" as text.
        return yaml.load(value, yaml.BaseLoader)
    except yaml.YAMLError:
        raise ConfigError("--read codes: write it as 'codes={size: {small: 1, large: 2}}'") from None
