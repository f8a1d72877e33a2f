"""Keeping users' text as text in each output format."""

import re
import unicodedata
from typing import Any

import pandas as pd

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_GREEK += " phi chi psi omega"
_LATEX |= {
    letter: f"$\\{name}$" for letter, name in zip("αβγδεζηθικλμνξπρστφχψω", _GREEK.split(), strict=True)
}
_LATEX |= {letter: f"$\\{unicodedata.name(letter).split()[-1].title()}$" for letter in "ΓΔΘΞΠΣΦΨΩ"}
# Accented Latin letters that pdflatex sets with no extra package.
_SETTABLE = re.compile(r"[ -~À-ÏÑ-ÝßÀ-Ïà-ïñ-ýÿĆ-ďĚěĞğŁ-ńŇňŐ-śŞ-ťŮ-űŹ-ž°²³µ‘’“”]")


def one_line(text: str) -> str:
    """Without line breaks, or control codes that would act on a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def latex(text: str) -> str:
    """A character that pdflatex cannot set is shown by its code point."""
    text = re.sub(r"-(?=-)", "-\0", unicodedata.normalize("NFC", one_line(text)))
    return "".join(
        "{}" if c == "\0" else _LATEX.get(c) or (c if _SETTABLE.match(c) else f"{{[}}U+{ord(c):04X}{{]}}")
        for c in text
    )


def markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_paragraph(text: str) -> str:
    """At the start of a line, `- ` and `1. ` would begin a list."""
    return re.sub(r"^(\d*)([-+.)])(?= |-|$)", r"\1\\\2", markdown(text).lstrip())


def spreadsheet(value: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value[:1] in ("\t", "\r"))
    return f"'{value}" if risky else value


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    """Numbers at full precision, and text that stays text."""
    safe = frame.copy()
    for name in frame.columns:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            safe[name] = pd.Series([spreadsheet(value) for value in frame[name]], frame.index, dtype=object)
    return safe.rename(columns=spreadsheet).to_csv(index=False, header=header, lineterminator="\n")
