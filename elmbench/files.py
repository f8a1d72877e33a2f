"""Naming and writing files safely."""

import os
import re
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """A crash leaves the old content or the new, never a part."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def safe_name(text: str) -> str:
    """One path component that cannot lead out of its folder, on any system."""
    name = re.sub(r"[^\w.+-]+", "_", text)[:60].strip("._-") or "unnamed"
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE)
    return f"_{name}" if reserved else name
