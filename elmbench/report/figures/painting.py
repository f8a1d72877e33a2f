"""From a figure to the bytes of its files."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from elmbench.report.figures.fonts import font_families, missing_characters

SETTINGS = {
    "text.parse_math": False,  # a label's dollar signs are text
    "font.size": 8,
    "axes.titlesize": 8.5,
    "figure.labelsize": 8.5,
    "axes.formatter.limits": (-5, 9),  # prices in millions read better whole than beside 1e6
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 200,
    "svg.hashsalt": "elmbench",
}
_MAKER = "elmbench, with Matplotlib"
# With no date in it, a file changes only when its figure does.
FORMATS: dict[str, dict[str, Any]] = {
    "png": {"Software": _MAKER},
    "pdf": {"Creator": _MAKER, "CreationDate": None},
    "svg": {"Creator": _MAKER, "Date": None},
}
# A file must also start as Matplotlib's do: a paper that includes a figure, or an editor's copy, does not.
_SIGNATURE = re.compile(
    rb"\x89PNG.{,200}Software\0MAKER"
    rb"|%PDF-1\.\d\n%\xac\xdc \xab\xba.*/Creator \(MAKER\)"
    rb"|<\?xml[^>]*>\s*<!DOCTYPE svg.{,1500}>MAKER<".replace(b"MAKER", _MAKER.encode()),
    re.DOTALL,
)

Painting = tuple[dict[str, bytes], set[str]]
"""The file in each format, and the characters that no font has."""


@contextmanager
def our_settings() -> Iterator[None]:
    """In place of the user's matplotlibrc. A figure must be both made and painted under them."""
    with (
        matplotlib.style.context(["default", SETTINGS | {"font.family": font_families()}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)  # we say it once instead
        yield


def paint(figure: Figure, formats: Sequence[str]) -> Painting:
    files = {}
    for suffix in formats:
        stream = BytesIO()
        figure.savefig(stream, format=suffix, metadata=FORMATS[suffix])
        figure.set_layout_engine(None)  # the layout is settled, and is half the time
        files[suffix] = stream.getvalue()
    return files, missing_characters(figure)


def is_painted_here(path: Path) -> bool:
    """Tell whether a file is a figure that elmbench drew, by the maker that its metadata names."""
    return _SIGNATURE.match(path.read_bytes()) is not None


def preview(png: bytes) -> bytes:
    """A copy to embed in the page: with a palette it is a third the size, and looks the same."""
    image = Image.open(BytesIO(png)).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # The background shares its entry with the faintest greys, and would be tinted.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
    image.save(stream := BytesIO(), "png")
    return stream.getvalue()
