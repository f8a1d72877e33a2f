"""Keeping users' text as text in each output format."""

import re
import unicodedata
from functools import partial
from typing import Any

import pandas as pd

from elmbench.data.columns.notation import is_number
from elmbench.report.tables.characters import latex_character


def one_line(text: str) -> str:
    """Without line breaks, or control codes that would act on a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def latex(text: str) -> str:
    """Escape text for pdflatex with no package. A character that it cannot set is shown by its code point."""
    pieces = re.split(r"(?<=-)(?=-)", unicodedata.normalize("NFC", one_line(text)))  # or -- would be a dash
    return "{}".join(
        "".join(latex_character(c) or f"{{[}}U+{ord(c):04X}{{]}}" for c in piece) for piece in pieces
    )


def markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_paragraph(text: str) -> str:
    """At the start of a line, `- ` and `1. ` would begin a list."""
    return re.sub(r"^(\d*)([-+.)])(?= |-|$)", r"\1\\\2", markdown(text).lstrip())


def spreadsheet(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula. A number stays as it is."""
    risky = isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value[:1] in ("\t", "\r"))
    return f"'{value}" if risky and not is_number(value) else value


def _rounded(value: float, digits: int) -> str:
    """With so many significant digits, or more if the whole part has more."""
    whole = len(f"{abs(value):.0f}")
    return f"{value:.{max(digits, whole if whole < 16 else 0)}g}"


def csv_text(frame: pd.DataFrame, header: bool = True, digits: int | None = None) -> str:
    """Numbers at full precision or with so many significant `digits`, and text that stays text."""
    safe = frame.copy()
    for name in frame.columns:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            safe[name] = pd.Series([spreadsheet(value) for value in frame[name]], frame.index, dtype=object)
    return safe.rename(columns=spreadsheet).to_csv(
        index=False,
        header=header,
        float_format=digits and partial(_rounded, digits=digits),
        lineterminator="\n",
    )
