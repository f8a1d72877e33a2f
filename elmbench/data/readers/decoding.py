"""From the bytes of a text file to text with plain line ends."""

import codecs
import re
from typing import NamedTuple

from elmbench.data.wording import setting
from elmbench.errors import DataError

# UTF-32's mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubt: str | None
    """A warning, if the encoding is a guess."""


def decode(content: bytes, source: str, given: str | None) -> Decoded:
    encoding, doubt = given or unicode_encoding(content), None
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        problem = f"{source}, line {line}: the text is not {encoding}"
        cure = f"name the encoding, as in {setting('encoding', 'cp1251')}."
        if given or encoding != "utf-8":
            raise DataError(f"{problem}. Please {cure}") from None
        # Digits and separators are the same in all legacy encodings, so a wrong guess harms only words.
        encoding = "latin-1" if re.search(b"[\x81\x8d\x8f\x90\x9d]", content) else "cp1252"
        text = content.decode(encoding)
        doubt = f"{problem}, so it is read as {encoding}. If names look wrong, {cure}"
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 0.05 * len(start):
        raise DataError(
            f"{source}: is not text, nor xlsx, xls, MATLAB or Parquet. Unpack it or save it as one of these; "
            f"if it is text, name its encoding, as in {setting('encoding', 'utf-16-le')}."
        )
    text = text.replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
    # Python's csv module, misused on Windows, ends lines with two carriage returns.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, encoding, doubt)


def unicode_encoding(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    start = content[:4096]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
