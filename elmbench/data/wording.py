"""Pieces that messages about data files share."""

import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from elmbench.data.file_names import printable
from elmbench.data.spec import LIST_KEYS

_YAML_WORDS = ("yes", "no", "on", "off", "null")


def setting(key: str, value: object) -> str:
    """A key as a config and as the command line spell it."""
    is_plain = re.fullmatch(r"-?\w([\w .()/-]*[\w)])?", str(value)) and str(value).lower() not in _YAML_WORDS
    in_yaml = value if is_plain else json.dumps(value, ensure_ascii=False)
    in_config = f"{key}: [{in_yaml}]" if key in LIST_KEYS else f"{key}: {in_yaml}"
    if key in ("target", "drop", "missing"):
        return f"`{in_config}` (--{key} {shlex.quote(str(value))})"
    if key in LIST_KEYS and "," in str(value):
        value = f'"{value}"'
    return f"`{in_config}` (--read {shlex.quote(f'{key}={value}')})"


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
