"""The cells of an xlsx sheet that calamine gives as empty, so that they would pass for missing values."""

import io
import re
import zipfile
from xml.etree import ElementTree

from elmbench.errors import DataError

_ERROR = re.compile(rb'<c (?=[^>]*t="e")[^>]*r="([A-Z]+)([0-9]+)"[^#]{0,4000}?<v>(#[^<]*)')
# A script can write a formula without its result. The type "str" marks a result that is empty text.
_NO_RESULT = re.compile(
    rb'<c (?![^>]*t="str")[^>]*r="(\w+)"[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def error_cells(content: bytes, sheet: str, source: str) -> dict[tuple[int, int], str]:
    """Values such as #DIV/0!, by row number and column position."""
    xml = _sheet_xml(content, sheet)
    if b"<f" in xml and (formula := _NO_RESULT.search(xml)):
        raise DataError(
            f"{source}, cell {formula[1].decode()}: the formula has no saved result. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    return {(int(row), _position(letters)): text.decode() for letters, row, text in _ERROR.findall(xml)}


def _sheet_xml(content: bytes, sheet: str) -> bytes:
    if (
        not content.startswith(b"PK")
        or "xl/workbook.xml" not in (book := zipfile.ZipFile(io.BytesIO(content))).namelist()
    ):
        return b""
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = next(v for s in sheets if s.get("name") == sheet for key, v in s.items() if key.endswith("}id"))
    targets = {
        r.get("Id"): r.attrib["Target"]
        for r in ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    }
    return book.read("xl/" + targets[link].lstrip("/").removeprefix("xl/"))


def _position(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
