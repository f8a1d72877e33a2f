"""The ways in which one cell may spell a number, a date or a missing value."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

from elmbench.data.cells import RawCell

MISSING_IF_DECLARED_TEXT = frozenset({"", "?", "<null>"})
# Among words the case matters, and "None" is an answer: Na is sodium.
_NOT_AVAILABLE = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MISSING_AMONG_WORDS = MISSING_IF_DECLARED_TEXT | _NOT_AVAILABLE
_MISSING_AMONG_NUMBERS = {mark.lower() for mark in MISSING_AMONG_WORDS} | {"none", "n.a.", ".", "-nan", "\\n"}
EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
"""A number such as 1,234, which both decimal marks can read."""

_ASCII = str.maketrans(
    "−–－＋．，％０１２３４５６７８９\u00a0\u202f\u2009’", "---+.,%0123456789   '", "\u200b\ufeff"
)
_DRESSED = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥₹]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '][0-9]{3})+(?:[.,][0-9]*)?|[0-9.,]+)"
    r"(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    r" ?(?P<after>[$€£¥₹%]?)(?P<last_sign>-?)"
)
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?:(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
        rf"|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+(?:[{decimal}][0-9]*)?)"
    )
    for decimal, group in (".,", ",.")
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_DURATION = (
    r"(?:-?\d+ days?,? \+?)?\d+:\d\d:\d\d(?:\.\d+)?|P(?:\d+D)?T[\d.HM]+[HMS]|(?:\d+ ?(?:[dhms]|min) ?){2,4}"
)
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T ]{_TIME})?|{_TIME}|{_DURATION}",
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
    # Ledgers put the minus last. Without decimals, that is more likely a grade or an open range.
    if not match or (match["last_sign"] and match["digits"].isdecimal()):
        return None
    sign = ("-" if bracketed else "") + match["sign"] + match["inner_sign"] + match["last_sign"]
    exponent = f"e{match['exponent'][1:]}" if match["exponent"] else ""
    plain = sign + match["digits"].replace(" ", "").replace("'", "") + exponent
    is_valid = any(pattern.fullmatch(plain) for pattern in _NUMBER.values())
    return Undressed(plain, match["before"] + match["after"]) if is_valid else None


def read_number(cell: RawCell) -> tuple[float, float, str]:
    """The value with a decimal point and with a decimal comma, NaN where that cannot be, and the unit."""
    if not isinstance(cell, str):
        return cell, cell, ""
    plain, unit = undress(cell) or ("", "")
    point = float(plain.replace(",", "")) if _NUMBER["."].fullmatch(plain) else math.nan
    comma = float(plain.replace(".", "").replace(",", ".")) if _NUMBER[","].fullmatch(plain) else math.nan
    if unit == "%":  # in decimal, so that 7.3% is the same float as 0.073
        point, comma = (float(Decimal(repr(value)).scaleb(-2)) for value in (point, comma))
    return point, comma, unit


def is_missing(cell: RawCell) -> bool:
    """Whether the cell would be a gap in a column of numbers."""
    return cell.lower() in _MISSING_AMONG_NUMBERS if isinstance(cell, str) else math.isnan(cell)


def is_number(cell: RawCell) -> bool:
    return (
        bool(_NUMBER["."].fullmatch(cell) or undress(cell)) if isinstance(cell, str) else not math.isnan(cell)
    )


def is_date(text: str) -> bool:
    """Whether the text is a date, a time of day, both, or a duration."""
    return bool(_DATE.fullmatch(text))
