"""Pieces that messages about data files share."""

import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from elmbench.data.file_names import printable
from elmbench.data.spec import LIST_KEYS

_YAML_WORDS = ("yes", "no", "on", "off", "null", "true", "false")


def setting(key: str, *values: object) -> str:
    """A key and its value, or the items of its list, as a config and as the command line spell them."""
    items = ", ".join(_in_yaml(key, value) for value in values)
    in_config = f"{key}: [{items}]" if key in LIST_KEYS else f"{key}: {items}"
    if key == "classes":
        return "`classes: true` (--classes)"
    if key in ("target", "drop", "missing", "time"):
        return f"`{in_config}` (--{key} {shlex.quote(str(values[0]))})"
    typed = ",".join(map(_as_item, values)) if key in LIST_KEYS else values[0]
    return f"`{in_config}` (--read {shlex.quote(f'{key}={typed}')})"


def _in_yaml(key: str, value: object) -> str:
    """The value, in quotes if a config would read it as something else, as it would the name 2."""
    if not isinstance(value, str) or key == "header":
        return str(value)
    is_word = re.fullmatch(r"[^\W\d]([\w .()/-]*[\w)])?", value) and value.lower() not in _YAML_WORDS
    is_number = key == "missing_marks" and re.fullmatch(r"-?[1-9][0-9]*(\.[0-9]+)?", value)
    return value if is_word or is_number else json.dumps(value, ensure_ascii=False)


def _as_item(value: object) -> str:
    """The value as an item of a list after --read, where commas, quotes and brackets have a meaning."""
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,"\[]', text) else text


def quoted(cell: object) -> str:
    text = str(cell)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")


def shown(path: Path) -> str:
    """The path from the working folder, if it lies below it."""
    return printable(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))
