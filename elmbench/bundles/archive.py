"""A bundle's zip file: what it may hold, writing it, and unpacking it into one folder."""

import errno
import io
import json
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from elmbench.errors import ResultsError, RunError
from elmbench.files import FileKind, write_atomically
from elmbench.results.manifest import MANIFEST
from elmbench.results.records import PACKED_RECORDS

BUNDLE_VERSION = 1
INDEX, RUN, STUDY, CONFIG = "bundle.json", "run", "study", "study/config.yaml"
MAX_FILES = 10_000
MAX_BYTES = 2 * 2**30
_MAX_INDEX_BYTES = 2**24
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _name_fault(name: str) -> str | None:
    if any(step.rstrip(". ") == "" for step in name.split("/")) or set(name) & set("\\:\0"):
        return "is not a plain path inside the bundle"
    if name.casefold() == f"{RUN}/{PACKED_RECORDS}":
        return "is packed twice, so its size cannot be told"
    return None


def _check_contents(sizes: Sequence[tuple[str, int]], source: Path) -> None:
    """Check names and sizes. Writing does so too, so that no bundle is made that would be refused."""
    if len(sizes) > MAX_FILES:
        raise ResultsError(f"{source}: {len(sizes):,} files pass a bundle's limit of {MAX_FILES:,}.")
    if (total := sum(size for _, size in sizes)) > MAX_BYTES:
        raise ResultsError(
            f"{source}: {total // 2**20:,} MB unpacked pass a bundle's limit of {MAX_BYTES // 2**20:,} MB."
        )
    seen = set()
    for name, _ in sizes:
        folded = unicodedata.normalize("NFC", name).casefold()  # as some file systems see it
        if fault := _name_fault(name) or (folded in seen and "is there twice"):
            raise ResultsError(f"{source}: the name {name[:200]!r} {fault}.")
        seen.add(folded)


def write_archive(out: Path, contents: Mapping[str, Path | bytes], private_as: Iterable[Path] = ()) -> None:
    """Write the zip file, whose bytes depend on the contents alone. See `write_atomically` for the rest."""
    sizes = [(name, len(c) if isinstance(c, bytes) else c.stat().st_size) for name, c in contents.items()]
    _check_contents(sizes, out)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            body = content if isinstance(content, bytes) else content.read_bytes()
            archive.writestr(member, body, zipfile.ZIP_DEFLATED)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, packed.getvalue(), private_as)


def _is_bundle(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {INDEX, CONFIG, f"{RUN}/{MANIFEST}"} <= set(archive.namelist())
    except _DAMAGE:
        return False


BUNDLE = FileKind("a bundle that elmbench wrote", _is_bundle)


def _index(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    has_one = INDEX in archive.namelist() and archive.getinfo(INDEX).file_size <= _MAX_INDEX_BYTES
    index = json.loads(archive.read(INDEX)) if has_one else None
    if not isinstance(index, dict) or not isinstance(version := index.get("format_version"), int):
        raise ResultsError(f"{path} is not a bundle: it has no {INDEX} with a format version.")
    if version > BUNDLE_VERSION:
        raise ResultsError(
            f"{path} has bundle format {version}, and this elmbench reads up to format {BUNDLE_VERSION}. "
            "Upgrade elmbench."
        )
    return index


def _unpack(archive: zipfile.ZipFile, path: Path, folder: Path) -> None:
    members = archive.infolist()
    _check_contents([(member.filename.removesuffix("/"), member.file_size) for member in members], path)
    for member in members:
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise ResultsError(f"{path}: {member.filename[:200]!r} is a link or a device, not a file.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ResultsError(f"{path}: {member.filename[:200]!r} is packed by another method than deflate.")
    _index(archive, path)
    if lacking := {CONFIG, f"{RUN}/{MANIFEST}"} - set(archive.namelist()):
        raise ResultsError(f"{path} is not a whole bundle: it lacks {' and '.join(sorted(lacking))}.")
    for member in (member for member in members if not member.is_dir()):
        target = folder / member.filename
        target.parent.mkdir(parents=True, exist_ok=True)
        # zipfile stops at the size that a member declares, so the limit holds even if that is untrue.
        with archive.open(member) as packed, target.open("xb") as unpacked:
            shutil.copyfileobj(packed, unpacked)


def unpack(path: Path, folder: Path) -> dict[str, Any]:
    """Unpack a bundle into an empty folder, once every name and size has passed. Returns its index."""
    try:
        with zipfile.ZipFile(path) as archive:
            _unpack(archive, path, folder)
            return _index(archive, path)
    except _DAMAGE as error:
        raise ResultsError(f"{path} is not a bundle, or is damaged or cut short: {error}") from None
    except OSError as error:
        failure = RunError if error.errno in _NO_ROOM else ResultsError
        raise failure(f"{path} cannot be unpacked: {error.strerror}") from None
