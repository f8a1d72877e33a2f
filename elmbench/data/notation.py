"""The ways in which one cell may spell a number, a date or a missing value."""

import re
from typing import NamedTuple

from elmbench.data.table import Cell

PLAIN_CHARACTERS = "0123456789+-.,eE"

MISSING_IF_DECLARED_TEXT = frozenset({"", "?", "<null>"})
# Among words the case matters, and "None" is an answer: Na is sodium.
MISSING_AMONG_WORDS = MISSING_IF_DECLARED_TEXT | {
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "<NA>",
    "NaN",
    "nan",
    "NULL",
    "null",
}
_MISSING_AMONG_NUMBERS = {mark.lower() for mark in MISSING_AMONG_WORDS} | {"none", "n.a.", ".", "-nan", "\\n"}

_ASCII = str.maketrans(
    "−–－＋．，％０１２３４５６７８９\u00a0\u202f\u2009’", "---+.,%0123456789   '", "\u200b\ufeff"
)
_DRESSED = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥₹]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '][0-9]{3})+(?:[.,][0-9]*)?|[0-9.,]+)"
    r"(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    r" ?(?P<after>[$€£¥₹%]?)(?P<last_sign>-?)"
)


def _grammar(decimal: str, group: str) -> str:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+|[0-9]+)"
    return rf"[-+]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER = {".": _grammar(".", ","), ",": _grammar(",", ".")}
"""A plain number, by its decimal mark."""
EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
"""A number such as 1,234, which both decimal marks can read."""

_NUMBER = {mark: re.compile(pattern) for mark, pattern in NUMBER.items()}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T ]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)


class Undressed(NamedTuple):
    plain: str
    unit: str


def undress(cell: str) -> Undressed | None:
    """A number in plain characters, and its currency or percent sign; None if the cell is no number."""
    text = cell.translate(_ASCII)
    bracketed = text.startswith("(") and text.endswith(")")
    match = _DRESSED.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return None
    sign = "-" * bracketed + match["sign"] + match["inner_sign"] + match["last_sign"]
    exponent = f"e{match['exponent'][1:]}" if match["exponent"] else ""
    plain = sign + match["digits"].replace(" ", "").replace("'", "") + exponent
    if any(pattern.fullmatch(plain) for pattern in _NUMBER.values()):
        return Undressed(plain, match["before"] + match["after"])
    return None


def to_float(plain: str, decimal: str) -> float | None:
    """The value of a cell of plain characters; None if it is no number with this decimal mark."""
    group = "," if decimal == "." else "."
    if group in plain:
        if not _NUMBER[decimal].fullmatch(plain):
            return None
        plain = plain.replace(group, "")
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        return None


def is_missing(cell: Cell) -> bool:
    """Whether the cell would be a gap in a column of numbers."""
    return cell.lower() in _MISSING_AMONG_NUMBERS if isinstance(cell, str) else cell != cell


def is_number(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return cell == cell
    return bool(_NUMBER["."].fullmatch(cell) or undress(cell))


def is_date(text: str) -> bool:
    """Whether the text is a date, a time of day, or both."""
    return bool(_DATE.fullmatch(text))
