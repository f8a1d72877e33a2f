"""Naming and writing files safely."""

import glob
import os
import re
import sys
import uuid
from pathlib import Path


def clear_partial_files(folder: Path, name: str | None = None) -> None:
    """What killed processes left of the file of this name, or of any."""
    for partial in folder.glob(f".{glob.escape(name) if name else '*'}.????????.partial"):
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """A crash leaves the old content or the new, never a part."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        clear_partial_files(path.parent, path.name)
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def safe_name(text: str) -> str:
    """One path component that cannot lead out of its folder, on any system."""
    storable = os.fsdecode(text.encode(sys.getfilesystemencoding(), "replace"))
    name = re.sub(r"[^\w.+-]+", "_", storable)[:60].strip("._-") or "unnamed"
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE)
    return f"_{name}" if reserved else name
