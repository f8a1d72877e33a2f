"""Drawing charts into a folder, as PDF and PNG."""

import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from elmbench.errors import ConfigError
from elmbench.files import FileKind, check_output, safe_name, write_atomically
from elmbench.report.figures.painting import FORMATS, is_painted_here, our_settings, paint, preview
from elmbench.report.figures.style import Chart

logger = logging.getLogger(__name__)
_PROGRESS_SECONDS = 2
FIGURE = FileKind("a figure that elmbench drew", is_painted_here)


@dataclass
class Picture:
    stem: str
    caption: str
    png: bytes
    series: str


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"--out {folder}: cannot be made a folder: {error.strerror}") from None


def warn_of_boxes(name: str, characters: set[str]) -> None:
    if characters:
        message = "%s: no font here has %r, so the figures show boxes. Use another label or name."
        logger.warning(message, name, "".join(sorted(characters)))


def check_figure_path(option: str, path: Path, inputs: Iterable[Path], force: bool) -> None:
    if path.suffix.lower().removeprefix(".") not in FORMATS:
        raise ConfigError(f"{option} {path}: end the name with .pdf, .png or .svg")
    check_output(path, FIGURE, inputs, force)


def write_figure(path: Path, draw: Callable[[], Chart]) -> Chart:
    """Draw one chart under our settings, and write it in the format that the path's name ends with."""
    suffix = path.suffix.lower().removeprefix(".")
    with our_settings():
        chart = draw()
        files, missing = paint(chart.figure, [suffix])
    warn_of_boxes(str(path), missing)
    make_folder(path.parent)
    write_atomically(path, files[suffix])
    return chart


@dataclass
class Gallery:
    folder: Path
    check: Callable[[Path], None] = check_output
    """Raises if a figure may not be written to this path. It is asked before the figure is painted."""
    _files: dict[Path, bytes] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)
    _missing: set[str] = field(default_factory=set)
    _told: float = field(default_factory=time.monotonic)

    def add(self, charts: Iterable[Chart], prefix: str = "") -> list[Picture]:
        """Paint the charts, which must be lazy so that they are made under our settings."""
        with our_settings():
            return [self._paint(chart, prefix) for chart in charts]

    def write(self) -> None:
        """Write the figures. Until now the folder is untouched, so a refusal changes nothing."""
        logger.info("Figures drawn: %d", len(self._stems))
        for path, content in self._files.items():
            write_atomically(path, content)

    def _free_stem(self, wanted: str) -> str:
        """Two labels may give one safe name, or differ only in case, which some file systems ignore."""
        stems = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        return stem

    def _paint(self, chart: Chart, prefix: str) -> Picture:
        stem = self._free_stem("-".join(map(safe_name, filter(None, [prefix, chart.name]))))
        paths = {suffix: self.folder / f"{stem}.{suffix}" for suffix in ("png", "pdf")}
        for path in paths.values():
            self.check(path)
        files, missing = paint(chart.figure, list(paths))
        self._files |= {paths[suffix]: content for suffix, content in files.items()}
        warn_of_boxes(stem, missing - self._missing)
        self._missing |= missing
        if time.monotonic() - self._told > _PROGRESS_SECONDS:
            self._told = time.monotonic()
            logger.info("Figures drawn: %d", len(self._stems))
        return Picture(stem, chart.caption, preview(files["png"]), chart.series)
