"""Fonts for users' labels, which may be in any script."""

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

# Only TrueType fonts: matplotlib embeds PostScript outlines, such as Noto CJK's, as a malformed PDF font.
FALLBACKS = (
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
)


def font_families() -> list[str]:
    """matplotlib's own font, then the installed ones to try for a character that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(family for family in FALLBACKS if family in installed)]


def missing_characters(figure: Figure) -> set[str]:
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in font_families()]
    used = {character for text in figure.findobj(Text) for character in text.get_text()} - {"\n"}
    return {character for character in used if not any(f.get_char_index(ord(character)) for f in fonts)}
