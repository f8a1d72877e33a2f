"""Drawing charts into a folder, as PDF and PNG."""

import logging
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count
from pathlib import Path

import matplotlib.style

from elmbench.files import safe_name, write_atomically
from elmbench.report.figures.fonts import font_families, missing_characters
from elmbench.report.figures.style import SETTINGS, Chart

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picture:
    stem: str
    caption: str
    png: bytes


@dataclass
class Gallery:
    folder: Path
    _stems: set[str] = field(default_factory=set)
    _missing: set[str] = field(default_factory=set)

    def draw(self, charts: Iterable[Chart], prefix: str = "") -> list[Picture]:
        """`charts` must be lazy, so that they are made under our settings and not the user's matplotlibrc."""
        settings = SETTINGS | {"font.family": font_families()}
        with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)  # we say it once instead
            return [self._save(chart, prefix) for chart in charts]

    def _free_stem(self, wanted: str) -> str:
        """Two labels may give one safe name, or differ only in case, which some file systems ignore."""
        stems = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        return stem

    def _save(self, chart: Chart, prefix: str) -> Picture:
        stem = self._free_stem("-".join(map(safe_name, filter(None, [prefix, chart.name]))))
        png, pdf = BytesIO(), BytesIO()
        chart.figure.savefig(png, format="png")
        if missing := missing_characters(chart.figure) - self._missing:
            self._missing |= missing
            logger.warning(
                "%s: no font here has %r, so the figures show boxes. Use another label or name.",
                stem,
                "".join(sorted(missing)),
            )
        chart.figure.set_layout_engine("none")  # the layout is settled, and is half the time
        chart.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        write_atomically(self.folder / f"{stem}.png", png.getvalue())
        write_atomically(self.folder / f"{stem}.pdf", pdf.getvalue())
        return Picture(stem, chart.caption, png.getvalue())
