"""Opening a data file and handing it to the reader that its content calls for."""

import gzip
import io
import re
import zlib
from pathlib import Path

from elmbench.data import limits
from elmbench.data.readers.arff import read_arff
from elmbench.data.readers.decoding import decode
from elmbench.data.readers.delimited import read_delimited
from elmbench.data.readers.excel import read_excel
from elmbench.data.readers.libsvm import looks_like_libsvm, read_libsvm
from elmbench.data.readers.matlab import read_matlab
from elmbench.data.readers.parquet import read_parquet
from elmbench.data.spec import Format, TableSpec
from elmbench.data.table import Table
from elmbench.data.wording import setting, shown
from elmbench.errors import DataError, ElmbenchError, suggest

_BINARY_READERS = {"excel": read_excel, "matlab": read_matlab, "parquet": read_parquet}
_TEXT_READERS = {"text": read_delimited, "arff": read_arff, "keel": read_arff, "libsvm": read_libsvm}
_SIGNATURES: dict[bytes, Format] = {
    b"PK\x03\x04": "excel",
    b"\xd0\xcf\x11\xe0": "excel",
    b"MATLAB 5.0 MAT": "matlab",
    b"MATLAB 7.3 MAT": "matlab",
    b"PAR1\x15": "parquet",
}
_KEYS_OF_FORMATS = {
    "sheet": ("excel",),
    "variables": ("matlab",),
    "separator": ("text",),
    "header": ("text", "excel"),
    "skip_rows": ("text", "excel"),
    "skip_footer": ("text", "excel"),
}
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_NOT_TABLES = {
    "a web page or XML": re.compile(r"\s*<(!doctype|html|\?xml|table)", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\{\s*"|\[\s*[\[{])'),
    "a Git LFS pointer": re.compile(r"version https://git-lfs"),
}


def read_file(path: Path, spec: TableSpec) -> Table:
    source = shown(path)
    try:
        if path.is_dir():
            raise DataError(f"{source}: is a folder, not a data file.")
        limits.check_bytes(source, path.stat().st_size)
        with path.open("rb") as stream:
            content = _read_to_limit(stream, source)
    except FileNotFoundError:
        hint = suggest(path.name, (other.name for other in path.parent.glob("*")))
        raise DataError(f"{source}: there is no such file.{f' {hint}' if '?' in hint else ''}") from None
    except (OSError, ValueError) as error:
        raise DataError(f"{source}: cannot be opened: {getattr(error, 'strerror', None) or error}.") from None
    return read_content(content, source, spec)


def read_content(content: bytes, source: str, spec: TableSpec) -> Table:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = _read_to_limit(gzip.GzipFile(fileobj=io.BytesIO(content)), source)
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"{source}: the gzip file is damaged or cut short ({error}).") from None
    if not content:
        raise DataError(f"{source}: the file is empty.")
    file_format = spec.format or _binary_format(content, source)
    if file_format in _BINARY_READERS:
        table = _read_binary(file_format, content, source, spec)
    else:
        text, encoding, doubt = decode(content, source, spec.encoding)
        file_format = file_format or _text_format(text[:1_000_000], source)
        table = _TEXT_READERS[file_format](text, source, spec)
        table.notes[0] += f", in {encoding}"
        if doubt:
            table.warnings.insert(0, doubt)
    for key, formats in _KEYS_OF_FORMATS.items():
        if getattr(spec, key) is not None and file_format not in formats:
            table.warn(f"`{key}` has no effect on a file of the format {file_format!r}")
    return table


def _read_to_limit(stream: io.BufferedIOBase, source: str) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(2**22):
        content.write(chunk)
        limits.check_bytes(source, content.tell())
    return content.getvalue()


def _binary_format(content: bytes, source: str) -> Format | None:
    for signature, file_format in _SIGNATURES.items():
        if content.startswith(signature):
            return file_format
    # MATLAB 4 files have no signature.
    return "matlab" if source.lower().endswith(".mat") and b"\0" in content[:20] else None


def _text_format(start: str, source: str) -> Format:
    for what, pattern in _NOT_TABLES.items():
        if pattern.match(start):
            raise DataError(
                f"{source}: is {what}, not a table. Save the data as CSV or xlsx, "
                f"or if it is a text table set {setting('format', 'text')}."
            )
    if _ARFF.search(start):
        return "arff"
    return "libsvm" if looks_like_libsvm(start) else "text"


def _read_binary(file_format: str, content: bytes, source: str, spec: TableSpec) -> Table:
    try:
        return _BINARY_READERS[file_format](content, source, spec)
    except (ElmbenchError, ImportError):
        raise
    except Exception as error:  # the libraries raise almost anything on a damaged file
        raise DataError(
            f"{source}: cannot be read in the format {file_format!r}; it may be damaged, cut short or locked "
            f"with a password ({type(error).__name__}: {str(error)[:200]})."
        ) from error
