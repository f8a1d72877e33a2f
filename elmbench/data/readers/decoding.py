"""From the bytes of a text file, data or config, to text with plain line ends."""

import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

# Digits and separators are the same in all legacy encodings, so a wrong one among those harms only words.
_LEGACY_ENCODINGS = ["cp1252", "latin-1"]
_ENCODINGS = ["utf-8", "utf-16", "utf-32", *_LEGACY_ENCODINGS]


class Decoded(NamedTuple):
    text: str
    encoding: str
    uncertain: bool
    """Whether words may be wrong, unless the encoding was given."""


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Only an encoding that is given can fail, with UnicodeError."""
    if encoding is None:
        # The library scores samples as prose, and so takes UTF-8 such as "Δt,℃" for cp1252.
        # A sample of one byte leaves only the question of whether the whole file decodes.
        sample = content[:1] if content.isascii() else content
        encoding = from_bytes(
            sample, 1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        )[0].encoding.replace("_", "-")
    text = content.decode(encoding)
    # UTF-16 without a byte-order mark, of which dropping the NULs saves only Latin letters.
    if unmarked := bool(re.search(r"[\r\n]\0", text[:1_000_000])):
        text = text.replace("\0", "")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:  # Python's csv module, misused on Windows, ends lines with two carriage returns
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    return Decoded(text, encoding, unmarked or encoding in _LEGACY_ENCODINGS)
