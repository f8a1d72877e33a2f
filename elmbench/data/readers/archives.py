"""Taking a data file out of its compression or its zip archive."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import IO, Any

from elmbench.data import limits
from elmbench.data.wording import listed
from elmbench.errors import DataError

_COMPRESSIONS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh[1-9]1AY": bz2, rb"\xfd7zXZ": lzma}
_WORKBOOK_PART = re.compile(r"xl/workbook\.(xml|bin)|content\.xml")
_NO_TABLE = re.compile(r"(^|/)(\.|__MACOSX|readme|licen[cs]e)|(/|\.(names|md|pdf))$", re.IGNORECASE)


def read_to_limit(stream: IO[bytes], source: str) -> bytes:
    content = stream.read(limits.MAX_BYTES + 1)
    limits.check_bytes(source, len(content))
    return content


def unpacked(content: bytes, source: str) -> tuple[bytes, str]:
    """The file, and what to call it. Workbooks and npz files are zip archives too, and stay whole."""
    try:
        for signature, module in _COMPRESSIONS.items():
            if re.match(signature, content):
                content = read_to_limit(module.open(io.BytesIO(content)), source)
        if not content.startswith(b"PK\x03\x04") or not zipfile.is_zipfile(io.BytesIO(content)):
            return content, source
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_bytes(source, sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if not _NO_TABLE.search(name)]
        if any(map(_WORKBOOK_PART.fullmatch, names)) or (names and all(n.endswith(".npy") for n in names)):
            return content, source
        if len(names) != 1:
            raise DataError(
                f"{source}: is a zip archive of {listed(names, 20) or 'no table'}. Unpack the one to read."
            )
        return archive.read(names[0]), f"{source}/{names[0]}"
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        kind = "gzip" if content.startswith(b"\x1f\x8b") else "packed"
        raise DataError(f"{source}: the {kind} file is damaged, locked or cut short ({error}).") from None
