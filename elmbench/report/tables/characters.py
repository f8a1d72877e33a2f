"""How pdflatex sets a character in a document that loads no package."""

import re
import unicodedata
from functools import cache

_COMMANDS = {character: f"\\{character}" for character in "&%$#_{}"} | {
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
    "£": r"\pounds{}",
    "İ": r"\.{I}",
    "§": r"\S{}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
}
_GREEK = (
    "αalpha βbeta γgamma δdelta εepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu "
    "ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φphi ϕphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_SIGNS = (
    "±pm ∓mp ×times ⋅cdot ∗ast ∘circ ⊕oplus ⊗otimes ⊙odot ≤leq ≥geq ≠neq ≈approx ∼sim ≃simeq ≡equiv ∝propto "
    "≪ll ≫gg ∞infty ∂partial ∇nabla ∆Delta √surd ∑Sigma ∏Pi ∫smallint ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap "
    "∅emptyset ∀forall ∃exists ∧wedge ∨vee ⊥perp ∥parallel ↔leftrightarrow ⇒Rightarrow ⋆star ℓell ħhbar"
)
_MATHS = {entry[0]: f"\\{entry[1:]}" for entry in f"{_GREEK} {_SIGNS}".split()} | {
    "ο": "o",
    "′": "'",
    "″": "''",
}
# TeX has no command for a Greek capital that looks like a Latin one.
_MATHS |= {
    greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
}
_DOT_BELOW = "\u0323"
# The combining marks, each with its command in text and in mathematics.
_ACCENTS = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030c": ("v", "check"),
    _DOT_BELOW: ("d", ""),
    "\u0327": ("c", ""),
    "\u0331": ("b", ""),
}
# LaTeX has these letters in its T1 font encoding, and not in the default one.
_IN_T1 = "«»‹›‚„ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ"
# An accent can stand on these, which the default encoding itself builds from a letter and an accent.
_ONE_GLYPH_IN_T1 = "ÂâĂăÊêÔôÄäÖöÜüÕõÅåÆæØø"
_AS_IT_IS = re.compile(r"[ -~¡-¬®-ďĒ-ėĚ-ĥĨ-ķĹ-ľŁ-ňŌ-ťŨ-žȘ-ț‘’“”‐‑‖•‰€₡₤₦₩₫₱฿℃№™←↑→↓⟨⟩⁄]")
_RAISED_OR_LOWERED = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


def _with_accent(letter: str, mark: str) -> str | None:
    in_text, in_maths = _ACCENTS.get(mark, ("", ""))
    if (source := latex_character(letter)) and source.startswith("$"):
        return f"$\\{in_maths}{{{source.strip('$')}}}$" if in_maths else None
    if not in_text:
        return None
    if letter.isascii():
        return f"\\{in_text}{{{letter}}}"
    parts = unicodedata.normalize("NFD", letter)
    if parts[1:] == _DOT_BELOW:  # TeX must place the upper accent first
        return (upper := _with_accent(parts[0], mark)) and rf"\d{{{upper}}}"
    return _in_t1(f"\\{in_text}{{{letter}}}") if letter in _ONE_GLYPH_IN_T1 else None


def _in_t1(source: str) -> str:
    return rf"{{\fontencoding{{T1}}\selectfont {source}}}"


def _from_parts(character: str) -> str | None:
    """Build a character from what Unicode says it is made of, as ỹ from y and a tilde, or ₂ from 2."""
    fields = unicodedata.decomposition(character).split()
    form = fields.pop(0) if fields and fields[0].startswith("<") else ""
    parts = [chr(int(code, 16)) for code in fields]
    if len(parts) == 2 and not form:
        return _with_accent(*parts)
    sources = [source for part in parts if (source := latex_character(part))]
    if not parts or len(sources) < len(parts):
        return None
    source = "".join(sources)
    return f"\\{_RAISED_OR_LOWERED[form]}{{{source}}}" if form in _RAISED_OR_LOWERED else source


@cache
def latex_character(character: str) -> str | None:
    """Return the LaTeX that sets a character, or None if it would need a package."""
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character in _MATHS:
        return f"${_MATHS[character]}$"
    if character in _IN_T1:
        return _in_t1(character)
    if unicodedata.category(character) == "Cf":  # invisible, as a soft hyphen is
        return "{}"
    return character if _AS_IT_IS.match(character) else _from_parts(character)
