"""The ways in which one cell may spell a number, a date or a missing value."""

import math
import re
from collections.abc import Container, Iterable
from decimal import Decimal
from typing import NamedTuple

from elmbench.data.raw import Cells, RawCell, label

ALWAYS_MISSING = frozenset({"", "?", "<null>"})
# Among words the case matters, and "None" is an answer: Na is sodium.
_NOT_AVAILABLE = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MISSING_AMONG_WORDS = ALWAYS_MISSING | _NOT_AVAILABLE
_MISSING_AMONG_NUMBERS = {mark.lower() for mark in MISSING_AMONG_WORDS} | {"none", "n.a.", ".", "-nan", "\\n"}
GAP = ""
"""The missing cells of a column of text all have this category."""
TOP_ROWS = 20
"""A first guess at what a column holds is made from this many cells."""

_GROUPING = {".": ",", ",": "."}
_ASCII = str.maketrans(
    "−–－＋．，％０１２３４５６７８９\u00a0\u202f\u2009’", "---+.,%0123456789   '", "\u200b\ufeff"
)
_DRESSED = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥₹]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '][0-9]{3})+(?:[.,][0-9]*)?|[0-9.,]+)"
    r"(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    r" ?(?P<after>[$€£¥₹%]?)(?P<last_sign>-?)"
)
_IN_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}(?:\.[0-9]*)?"  # India writes 110000 as 1,10,000
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?:(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
        rf"|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+(?:[{decimal}][0-9]*)?{in_lakhs})"
    )
    for decimal, group, in_lakhs in ((".", ",", f"|{_IN_LAKHS}"), (",", ".", ""))
}
_WITH_UNIT = re.compile(r"([^\W\d]{1,4}\.?|) ?(.*?\d\)?) ?((?:[^\W\d]|[°/])\D{0,11}[23]?|)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_ZONE = r"(?:z|utc|[a-z]{2,4}t|[-+]\d\d(?::?\d\d)?)"
_TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?{_ZONE})?"
_DURATION = (
    r"(?:-?\d+ days?,? \+?)?\d+:\d\d:\d\d(?:\.\d+)?|P(?:\d+D)?T[\d.HM]+[HMS]|(?:\d+ ?(?:[dhms]|min) ?){2,4}"
)
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:,?[T ]{_TIME})?|{_TIME}|{_DURATION}"
    rf"|{_YEAR}(?:[-/](?:0[1-9]|1[0-2])|[- /]?Q[1-4]|[- ]?M[01]?\d|[- ]?W[0-5]\d(?:-?[1-7])?|[- ]{_MONTH})"
    rf"|Q[1-4][- /]?{_YEAR}|(?:0?[1-9]|1[0-2])[-/]{_YEAR}"
    rf"|{_MONTH}[- ](?:{_YEAR}|\d\d)",
    re.IGNORECASE,
)


class PlainNumber(NamedTuple):
    plain: str
    unit: str


def plain_number(cell: str) -> PlainNumber | None:
    """Return a cell's number in plain characters, and its currency or percent sign; None for a word."""
    text = cell.translate(_ASCII)
    bracketed = text.startswith("(") and text.endswith(")")
    match = _DRESSED.fullmatch(text[1:-1] if bracketed else text)
    # Ledgers put the minus last. Without decimals, that is more likely a grade or an open range.
    if not match or (match["last_sign"] and match["digits"].isdecimal()):
        return None
    sign = ("-" if bracketed else "") + match["sign"] + match["inner_sign"] + match["last_sign"]
    exponent = f"e{match['exponent'][1:]}" if match["exponent"] else ""
    plain = sign + match["digits"].replace(" ", "").replace("'", "") + exponent
    is_valid = any(pattern.fullmatch(plain) for pattern in _NUMBER.values())
    return PlainNumber(plain, match["before"] + match["after"]) if is_valid else None


def split_unit(cell: RawCell) -> tuple[RawCell, str]:
    """Split "900 CC" or "Rs. 900" into its number and its unit. Any other cell stays whole, with no unit."""
    match = _WITH_UNIT.fullmatch(label(cell)) if isinstance(cell, str) else None
    return (match[2], match[1] + match[3]) if match and is_number(match[2]) else (cell, "")


def read_number(cell: RawCell, mark: str) -> tuple[float, str, bool]:
    """Read a cell with the decimal `mark`. Return its value or NaN, its unit, and if it marks thousands."""
    if not isinstance(cell, str):
        return cell, "", False
    plain, unit = plain_number(cell) or ("", "")
    if not _NUMBER[mark].fullmatch(plain):
        return math.nan, "", False
    value = float(plain.replace(_GROUPING[mark], "").replace(",", "."))
    if unit == "%":  # in decimal, so that 7.3% is the same float as 0.073
        value = float(Decimal(repr(value)).scaleb(-2))
    return value, unit, _GROUPING[mark] in plain


def shown_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that more of the cells need in order to be read. 1,234 needs neither."""
    plain = [number.plain for number in map(plain_number, cells) if number]
    needed = {mark: sum(not _NUMBER[other].fullmatch(p) for p in plain) for mark, other in _GROUPING.items()}
    return max(needed, key=needed.__getitem__) if any(needed.values()) else None


def is_missing(cell: RawCell, marks: Container[str] = ()) -> bool:
    """Tell whether a cell would be a gap in a column of numbers."""
    if not isinstance(cell, str):
        return math.isnan(cell)
    return cell.lower() in _MISSING_AMONG_NUMBERS or cell in marks


def is_number(cell: RawCell) -> bool:
    if not isinstance(cell, str):
        return not math.isnan(cell)
    return bool(_NUMBER["."].fullmatch(cell) or plain_number(cell))


def mostly_numbers(cells: Cells, marks: Container[str] = ()) -> bool:
    """Tell whether at least half of a column's first few cells are numbers, not counting the gaps."""
    known = [cell for cell in cells[:TOP_ROWS].tolist() if not is_missing(cell, marks)]
    return sum(map(is_number, known)) * 2 >= len(known)


def is_date(text: str) -> bool:
    """Tell whether a text is a date, a time of day, both, or a duration."""
    return bool(_DATE.fullmatch(text))
