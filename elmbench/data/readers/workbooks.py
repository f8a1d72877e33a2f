"""The cells of an xlsx sheet that calamine gives as empty, so that they would pass for missing values."""

import io
import re
import zipfile

NO_RESULT = "formula without a result in "
# A script can write a formula without its result. The type "str" marks a result that is empty text.
_BARE_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*r="(\w+)"[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_AS_TEXT = rb'<c r="\1" t="str"><v>%s\1</v></c>' % NO_RESULT.encode()


def with_faults_as_text(content: bytes) -> bytes:
    """A copy in which an error such as #DIV/0! is that text, and a bare formula is NO_RESULT and its cell."""
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(copy := io.BytesIO(), "w") as marked:
        for name in book.namelist():
            part = book.read(name)
            if re.search(r"worksheets/.*\.xml", name):
                part = _BARE_FORMULA.sub(_AS_TEXT, part) if b"<f" in part else part
                part = part.replace(b' t="e"', b' t="str"')
            marked.writestr(name, part)
    return copy.getvalue()
