"""Drawing charts into a folder, as PDF and PNG."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from elmbench.errors import ConfigError
from elmbench.files import FileKind, check_output, holds, safe_name, write_atomically
from elmbench.report.figures.painter import Painting, our_settings
from elmbench.report.figures.painters import Painters
from elmbench.report.figures.style import Chart

logger = logging.getLogger(__name__)
_PROGRESS_SECONDS = 2
# How Matplotlib starts a PDF, a PNG and an SVG. A paper that only includes a figure starts otherwise.
_FIGURE_START = (
    rb"(?s)\A(%PDF-1\.\d\n%\xac\xdc \xab\xba|\x89PNG.{,200}Software\0Matplotlib|<\?xml.{,1500}>Matplotlib v)"
)
FIGURE = FileKind("an earlier figure", partial(holds, _FIGURE_START))


@dataclass
class Picture:
    stem: str
    caption: str
    png: bytes = b""
    series: str = ""


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"--out {folder}: cannot be made a folder: {error.strerror}") from None


def warn_of_boxes(name: str, characters: set[str]) -> None:
    if characters:
        message = "%s: no font here has %r, so the figures show boxes. Use another label or name."
        logger.warning(message, name, "".join(sorted(characters)))


@dataclass
class Gallery:
    folder: Path
    painters: Painters = field(default_factory=partial(Painters, cores=1))
    check: Callable[[Path], None] = check_output
    """Raises if a figure may not be written to this path. It is asked before the figure is painted."""
    _files: dict[Path, bytes] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)
    _missing: set[str] = field(default_factory=set)
    _waiting: "deque[tuple[Picture, Future[Painting]]]" = field(default_factory=deque)
    _told: float = field(default_factory=time.monotonic)

    def draw(self, charts: Iterable[Chart], prefix: str = "") -> list[Picture]:
        pictures = self.start(charts, prefix)
        self.finish()
        self.write()
        return pictures

    def start(self, charts: Iterable[Chart], prefix: str = "") -> list[Picture]:
        """The pictures are filled by `finish`. `charts` must be lazy, to be made under our settings."""
        pictures = []
        with our_settings():
            for chart in charts:
                stem = self._free_stem("-".join(map(safe_name, filter(None, [prefix, chart.name]))))
                for suffix in ("png", "pdf"):
                    self.check(self.folder / f"{stem}.{suffix}")
                pictures.append(Picture(stem, chart.caption, series=chart.series))
                self._waiting.append((pictures[-1], self.painters.submit(chart.figure)))
                while self._waiting and self._waiting[0][1].done():
                    self._save_next(of_all=False)
        return pictures

    def finish(self) -> None:
        while self._waiting:
            self._save_next(of_all=True)
        logger.info("Figures drawn: %d of %d", len(self._stems), len(self._stems))

    def write(self) -> None:
        """Write the finished figures. Until now the folder is untouched, so a refusal changes nothing."""
        for path, content in self._files.items():
            write_atomically(path, content)

    def _free_stem(self, wanted: str) -> str:
        """Two labels may give one safe name, or differ only in case, which some file systems ignore."""
        stems = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        return stem

    def _save_next(self, of_all: bool) -> None:
        picture, painting = self._waiting.popleft()
        files, missing = painting.result()
        warn_of_boxes(picture.stem, missing - self._missing)
        self._missing |= missing
        picture.png = files.pop("preview")
        for suffix, content in files.items():
            self._files[self.folder / f"{picture.stem}.{suffix}"] = content
        if time.monotonic() - self._told > _PROGRESS_SECONDS and (self._waiting or not of_all):
            self._told, done = time.monotonic(), len(self._stems) - len(self._waiting)
            logger.info("Figures drawn: %s", f"{done} of {len(self._stems)}" if of_all else done)
