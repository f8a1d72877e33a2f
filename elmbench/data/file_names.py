"""File names as text that can be stored and printed, whatever their bytes and the locale."""

import os
import re
from pathlib import Path


def printable(name: str) -> str:
    r"""A byte that is not UTF-8 is spelt out, as in caf\xe9.csv."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def stem(name: str) -> str:
    """A file's name without its folder, its extension, and that of its compression."""
    path = Path(name)
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else path.stem


def located(name: str, base: Path) -> Path:
    """The file that a `path` key names."""
    path = base / Path(os.fsdecode(name.encode())).expanduser()
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), os.fsencode(path))
    return path if os.path.lexists(path) else Path(os.fsdecode(raw))
