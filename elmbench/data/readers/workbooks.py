"""The cells of a workbook that would pass for missing values or zeros: errors, and formulas never worked out.

calamine gives an error such as #DIV/0! as an empty cell, so it gets a copy in which these cells are text.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator

NO_RESULT = "\ue000 formula without a result"
"""The text that stands for such a formula. Its first character is of private use, and so in no real cell."""

# By their codes in xls and xlsb. #N/A is left out, because it does mean a missing value.
_ERRORS = {0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}
_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_TYPE = re.compile(rb"""\st=["'](\w+)["']""")
_ODS_ERROR = re.compile(rb'<table:table-cell [^>]*value-type="error"[^>]*>')
_ODS_VALUE = re.compile(rb' office:(string-)?value="[^"]*"| (office|calcext):value-type="[^"]*"')
_XLSB_TEXT, _XLSB_ERROR, _XLSB_FORMULA_ERROR = 6, 3, 11


def with_faults_as_text(content: bytes) -> bytes:
    """Copy an xlsx, xlsb or ods file, with each error as its text and each unworked formula as NO_RESULT."""
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(copy := io.BytesIO(), "w") as marked:
        indexes = [name for name in book.namelist() if name.endswith("workbook.xml")]
        is_stale = any(_RECALCULATE.search(book.read(name)) for name in indexes)
        for name in book.namelist():
            part = book.read(name)
            if re.search(r"worksheets/[^/]*\.xml$", name):
                part = _marked_xlsx(part, is_stale)
            elif re.search(r"worksheets/[^/]*\.bin$", name):
                part = _marked_xlsb(part)
            elif name == "content.xml" and b'value-type="error"' in part:
                part = _ODS_ERROR.sub(_ods_text_cell, part)
            marked.writestr(name, part)
    return copy.getvalue()


def _marked_xlsx(sheet: bytes, is_stale: bool) -> bytes:
    """`is_stale` says that the workbook asks to be recalculated when it is opened, as scripts' files do."""
    sheet = sheet.replace(b' t="e"', b' t="str"')
    start = re.search(rb"<(\w+:|)sheetData", sheet)
    if not start or b"<%sf" % start[1] not in sheet:
        return sheet
    prefix = start[1]
    formula = re.compile(
        rb"<~c(\s[^>]*|)(?<!/)>\s*<~f\b[^>]*(?:/>|>[^<]*</~f>)\s*(?:<~v\s*/>|<~v>([^<]*)</~v>)?\s*</~c>".replace(
            b"~", prefix
        )
    )
    # XlsxWriter stores 0 for each result. Beside any other result, a 0 was worked out too.
    zero_is_none = is_stale and all(cell[2] in (None, b"", b"0") for cell in formula.finditer(sheet))

    def marked(cell: re.Match[bytes]) -> bytes:
        is_text = b"str" in _TYPE.findall(cell[1])  # its result may be empty
        if is_text or (cell[2] and not zero_is_none):
            return cell[0]
        start = b'<%sc%s t="str">' % (prefix, _TYPE.sub(b"", cell[1]))
        return start + b"<~v>%s</~v></~c>".replace(b"~", prefix) % NO_RESULT.encode()

    return formula.sub(marked, sheet)


def _ods_text_cell(tag: re.Match[bytes]) -> bytes:
    """Without a stored value, calamine takes the text that the cell shows."""
    return _ODS_VALUE.sub(b"", tag[0]).replace(b"-cell", b'-cell office:value-type="string"', 1)


def _marked_xlsb(sheet: bytes) -> bytes:
    """A sheet is a run of records, each a type, a size and a body. A cell's value starts at byte 8."""
    pieces, copied, position = [], 0, 0
    while position < len(sheet):
        kind, after_kind = _varint(sheet, position)
        size, body = _varint(sheet, after_kind)
        if kind in (_XLSB_ERROR, _XLSB_FORMULA_ERROR) and (error := _ERRORS.get(sheet[body + 8])):
            cell = sheet[body : body + 8] + struct.pack("<I", len(error)) + error.encode("utf-16-le")
            pieces += [sheet[copied:position], bytes([_XLSB_TEXT, len(cell)]), cell]
            copied = body + size
        position = body + size
    return b"".join([*pieces, sheet[copied:]])


def _varint(content: bytes, position: int) -> tuple[int, int]:
    """Read a number stored seven bits to the byte, and return it with the position after it."""
    value = shift = 0
    while content[position] & 0x80:
        value, shift, position = value | (content[position] & 0x7F) << shift, shift + 7, position + 1
    return value | content[position] << shift, position + 1


def xls_errors_as_booleans(content: bytes) -> Iterator[tuple[str, bytes]]:
    """For each error that an xls file holds, yield its text and a copy in which those cells are booleans.

    The container leaves no room to turn a cell into text, but a boolean differs from an error by one byte.
    """
    for code, error in _ERRORS.items() if content.startswith(b"\xd0\xcf") else ():
        byte = re.escape(bytes([code]))
        # The records BoolErr and Formula of [MS-XLS]: type, size, row, column and format, and then the value.
        copy = re.sub(rb"(?s)(\x05\x02\x08\0.{6}%s)\x01" % byte, b"\\1\0", content)
        copy = re.sub(rb"(?s)(\x06\0.{8})\x02(?=.%s...\xff\xff)" % byte, b"\\1\x01", copy)
        if copy != content:
            yield error, copy
