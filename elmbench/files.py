"""Naming and writing files safely."""

import glob
import os
import re
import sys
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from elmbench.errors import ConfigError

_START_BYTES = 2**20
_GROUP_BITS, _OTHERS_BITS = 0o070, 0o007


@dataclass(frozen=True)
class FileKind:
    """A kind of file that elmbench writes, and so may replace without asking."""

    name: str
    """What messages call it, such as "a model that elmbench saved"."""
    matches: Callable[[Path], bool]
    """Tells whether an existing file is of this kind."""


def holds(pattern: bytes, path: Path) -> bool:
    """Whether the regular expression is found in the first megabyte of the file."""
    with path.open("rb") as stream:
        return re.search(pattern, stream.read(_START_BYTES)) is not None


def is_same_file(one: Path, other: Path) -> bool:
    """Whether both paths exist and lead to one file, by any links or spelling."""
    try:
        return one.samefile(other)
    except OSError:
        return False


def check_output(
    path: Path, kind: FileKind | None = None, inputs: Iterable[Path] = (), force: bool | None = None
) -> None:
    """Raise ConfigError unless a command may write to `path`. Every command asks before it computes.

    Args:
        path: The file to write. Its folder need not exist yet.
        kind: The kind of earlier file that may be replaced. With None, none may.
        inputs: The files that the command reads. These are never replaced, even by force.
        force: Whether --force was given, which replaces any other file. None if the command has no --force.
    """
    path = Path(os.path.realpath(path.parent), path.name) if ".." in path.parts else path
    folder = next(parent for parent in (path.parent, *path.parents) if os.path.lexists(parent))
    if not folder.is_dir():
        raise ConfigError(f"{path} cannot be written: {folder} is not a folder. Use another --out.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise ConfigError(f"cannot write to {folder}: Permission denied. Use another folder.")
    if not os.path.lexists(path):
        return
    if path.exists() and not path.is_file():
        raise ConfigError(f"{path} is {'a folder' if path.is_dir() else 'not a file'}. Use another --out.")
    if any(is_same_file(path, source) for source in inputs):
        raise ConfigError(f"{path} is an input of this command, so it is not replaced. Use another --out.")
    if not (force or (kind and path.is_file() and os.access(path, os.R_OK) and kind.matches(path))):
        what = f"is not {kind.name}" if kind else "is left as it is"
        remedy = "" if force is None else ", use another --out, or give --force to replace it"
        raise ConfigError(f"{path} is already here, and {what}. Move it away{remedy}.")


def clear_partial_files(folder: Path, name: str | None = None) -> None:
    """Remove what killed processes left of the file of this name, or of any file."""
    for partial in folder.glob(f".{glob.escape(name) if name else '*'}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink(missing_ok=True)


def _permissions(folder: Path, sources: Iterable[Path]) -> int:
    """The mode for a new file in `folder` that lets in nobody whom one of the sources keeps out."""
    if sys.platform == "win32":
        return 0o666
    # The file gets its folder's group on some systems, and the user's on others.
    groups, mode = {folder.stat().st_gid, os.getegid()}, 0o666
    for status in (source.stat() for source in sources if source.is_file()):
        others = status.st_mode & _OTHERS_BITS
        group = status.st_mode & _GROUP_BITS if groups == {status.st_gid} else status.st_mode & others << 3
        mode &= 0o600 | group | others
    return mode


def write_atomically(path: Path, content: bytes, private_as: Iterable[Path] = ()) -> None:
    """Write a file so that a crash leaves the old content or the new, never a part.

    The file is no more open to other users than the one that it replaces, or any of `private_as`.
    """
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        clear_partial_files(path.parent, path.name)
        mode = _permissions(path.parent, [path, *private_as])
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def safe_name(text: str) -> str:
    """Turn text into one path component that cannot lead out of its folder, on any system."""
    storable = os.fsdecode(text.encode(sys.getfilesystemencoding(), "replace"))
    name = re.sub(r"[^\w.+-]+", "_", storable)[:60].strip("._-") or "unnamed"
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE)
    return f"_{name}" if reserved else name
