"""From the bytes of a text file, data or config, to text with plain line ends."""

import math
import re

from charset_normalizer import from_bytes

# Digits and separators are the same in all legacy encodings, so a wrong one among those harms only words.
LEGACY_ENCODINGS = ["cp1252", "latin-1"]
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *LEGACY_ENCODINGS]


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding. Only an encoding that is given can fail, with UnicodeError."""
    if encoding is None:
        sample = content[:4096] if content.isascii() else content
        matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        # The library's own ranking is meant for prose, and takes some short tables for Chinese.
        fitting = [name for name in _ENCODINGS if any(name == m.encoding.replace("_", "-") for m in matches)]
        encoding = min(fitting, key=lambda name: _odd_share(content[:4096].decode(name, "ignore")))
    text = content.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    # Python's csv module, misused on Windows, ends lines with two carriage returns.
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text, encoding


def _odd_share(text: str) -> float:
    return len(re.findall(r"[^\t\r\n -~]", text)) / (len(text) + 1)
