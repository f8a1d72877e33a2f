"""Opening a data file and handing it to the reader that its content calls for."""

import re
from contextlib import suppress
from pathlib import Path

from elmbench.data import limits
from elmbench.data.raw import RawTable, no_rows
from elmbench.data.readers.archives import read_to_limit, unpacked
from elmbench.data.readers.arff import read_arff
from elmbench.data.readers.arrays import read_numpy
from elmbench.data.readers.decoding import Decoded, decode
from elmbench.data.readers.delimited import read_delimited
from elmbench.data.readers.excel import read_excel
from elmbench.data.readers.libsvm import looks_like_libsvm, read_libsvm
from elmbench.data.readers.matlab import read_matlab
from elmbench.data.readers.parquet import read_parquet
from elmbench.data.spec import Format, TableSpec
from elmbench.data.wording import setting, shown
from elmbench.errors import DataError, ElmbenchError, suggest

_BINARY_READERS = {"excel": read_excel, "matlab": read_matlab, "numpy": read_numpy, "parquet": read_parquet}
_TEXT_READERS = {"text": read_delimited, "arff": read_arff, "keel": read_arff, "libsvm": read_libsvm}
_SIGNATURES: dict[Format, re.Pattern[bytes]] = {
    "numpy": re.compile(rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy", re.DOTALL),
    "excel": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "matlab": re.compile(rb"MATLAB (5\.0|7\.3) MAT"),
    "parquet": re.compile(rb"PAR1\x15"),
}
_KEYS_OF_FORMATS = {
    "sheet": ("excel",),
    "variables": ("matlab", "numpy"),
    "separator": ("text",),
    "header": ("text", "excel"),
    "skip_rows": ("text", "excel"),
    "skip_footer": ("text", "excel"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_NOT_TABLES = {
    "a web page or XML": re.compile(r"\s*<(!doctype|html|\?xml|table)", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\{\s*"|\[\s*[\[{])'),
    "a Git LFS pointer": re.compile(r"version https://git-lfs"),
}


def read_file(path: Path, spec: TableSpec, usual_encoding: str | None = None) -> RawTable:
    """Read the table at `path` by the keys of `spec`. `usual_encoding` is for text that is not Unicode."""
    return read_content(_content(path, shown(path)), shown(path), spec, usual_encoding)


def _content(path: Path, source: str) -> bytes:
    try:
        if path.is_dir():
            raise DataError(f"{source}: is a folder, not a data file.")
        limits.check_bytes(source, path.stat().st_size)
        with path.open("rb") as stream:
            return read_to_limit(stream, source)
    except FileNotFoundError:
        hint = suggest(path.name, (other.name for other in path.parent.glob("*")))
        raise DataError(f"{source}: there is no such file.{f' {hint}' if '?' in hint else ''}") from None
    except (OSError, ValueError) as error:
        raise DataError(f"{source}: cannot be opened: {getattr(error, 'strerror', None) or error}.") from None


def read_content(content: bytes, source: str, spec: TableSpec, usual_encoding: str | None = None) -> RawTable:
    """Like `read_file`, for the bytes of a file that messages call `source`."""
    content, source = unpacked(content, source)
    if not content:
        raise DataError(f"{source}: the file is empty.")
    file_format = spec.format or _binary_format(content, source)
    if file_format in _BINARY_READERS:
        table = _read_binary(file_format, content, source, spec)
    else:
        text, encoding, uncertain = _text(content, source, spec.encoding)
        if uncertain and usual_encoding and spec.encoding is None:
            with suppress(DataError):
                if "\n" in (usual := _text(content, source, usual_encoding)).text:
                    text, encoding, uncertain = usual.text, usual.encoding, False
                del usual
        file_format = file_format or _text_format(text[:1_000_000], source)
        del content  # so that a large file is held twice at most
        lines = text.split("\n")
        del text
        table = _TEXT_READERS[file_format](lines, source, spec)
        table.notes[0] += f", in {encoding}"
        if uncertain and spec.encoding is None:
            advice = f"{setting('encoding', 'NAME')} names another, such as cp1251 or utf-16-le."
            table.warn(
                f"the encoding is not certain, and is read as {encoding}. If words look wrong, {advice}"
            )
    if not table.main_rows:
        raise no_rows(source, table.names)
    for key, formats in _KEYS_OF_FORMATS.items():
        if getattr(spec, key) is not None and file_format not in formats:
            table.warn(f"`{key}` has no effect on a file of the format {file_format!r}")
    return table


def _text(content: bytes, source: str, encoding: str | None) -> Decoded:
    try:
        text, encoding, uncertain = decode(content, encoding)
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        raise DataError(f"{source}, line {line}: the text is not {encoding}. Correct `encoding`.") from None
    if len(_CONTROL.findall(start := text[:4096])) > 0.05 * len(start):
        raise DataError(f"{source}: is not text or a known format. Save it as CSV, or name its `encoding`.")
    return Decoded(text.replace("\0", ""), encoding, uncertain)


def _binary_format(content: bytes, source: str) -> Format | None:
    for file_format, signature in _SIGNATURES.items():
        if signature.match(content):
            return file_format
    # MATLAB 4 files have no signature.
    return "matlab" if source.lower().endswith(".mat") and b"\0" in content[:20] else None


def _text_format(start: str, source: str) -> Format:
    for what, pattern in _NOT_TABLES.items():
        if pattern.match(start):
            advice = (
                f"Save the data as CSV or xlsx, or if it is a text table set {setting('format', 'text')}."
            )
            raise DataError(f"{source}: is {what}, not a table. {advice}")
    if _ARFF.search(start):
        return "arff"
    return "libsvm" if looks_like_libsvm(start.split("\n")) else "text"


def _read_binary(file_format: str, content: bytes, source: str, spec: TableSpec) -> RawTable:
    try:
        return _BINARY_READERS[file_format](content, source, spec)
    except (ElmbenchError, ImportError):
        raise
    except Exception as error:  # the libraries raise almost anything on a damaged file
        raise DataError(
            f"{source}: cannot be read in the format {file_format!r}; it may be damaged, cut short or locked "
            f"with a password ({type(error).__name__}: {str(error)[:200]})."
        ) from error
