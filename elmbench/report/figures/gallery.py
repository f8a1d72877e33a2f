"""Drawing charts into a folder, as PDF and PNG."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count
from pathlib import Path

import matplotlib.style

from elmbench.files import safe_name, write_atomically
from elmbench.report.figures.style import SETTINGS, Chart


@dataclass(frozen=True)
class Picture:
    stem: str
    caption: str
    png: bytes


@dataclass
class Gallery:
    folder: Path
    _stems: set[str] = field(default_factory=set)

    def draw(self, charts: Iterable[Chart], prefix: str = "") -> list[Picture]:
        """`charts` must be lazy, so that they are made under our settings and not the user's matplotlibrc."""
        with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)  # it shows as a box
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
        chart.figure.set_layout_engine("none")  # the layout is settled, and is half the time
        chart.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        write_atomically(self.folder / f"{stem}.png", png.getvalue())
        write_atomically(self.folder / f"{stem}.pdf", pdf.getvalue())
        return Picture(stem, chart.caption, png.getvalue())
