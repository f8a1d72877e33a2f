"""The look that all figures share. Marker and dash tell series apart, so colour is never needed."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from elmbench.report.tables.escape import one_line
from elmbench.report.tables.table import notes_for_marks

WIDTH = 7.0  # inches: the text width of a two-column page
SETTINGS = {
    "text.parse_math": False,  # a label's dollar signs are text
    "font.size": 8,
    "axes.titlesize": 8.5,
    "figure.labelsize": 8.5,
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
}
# Okabe and Ito's palette, without its yellow, which vanishes on paper.
COLOURS = ("#0072B2", "#E69F00", "#000000", "#009E73", "#D55E00", "#56B4E9", "#CC79A7")
_MARKERS = "os^Dv<>P"
_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
MOST_LINES, MOST_MODELS = 8, 20
_LOG_FROM = 4


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    figure: Figure


def with_test_note(caption: str, names: Iterable[str]) -> str:
    return " ".join([caption, *notes_for_marks(names)])


def series_style(number: int, **changes: Any) -> dict[str, Any]:
    options: dict[str, Sequence[Any]] = {"color": COLOURS, "marker": _MARKERS, "linestyle": _DASHES}
    return {name: values[number % len(values)] for name, values in options.items()} | changes


def fitted(text: str, width: int = 44) -> str:
    """At most two lines, so that no label can squeeze the plot away. The end is kept, for its mark."""
    text = one_line(text)
    if len(text) > 2 * width - 8:
        text = f"{text[: width - 5]}…{text[5 - width :]}"
    return textwrap.fill(text, width)


def panels(titles: Sequence[str], columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """`height` is that of a row of panels, in inches."""
    rows = math.ceil(len(titles) / columns)
    columns = math.ceil(len(titles) / rows)
    figure = Figure((WIDTH, rows * height + 0.6), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in grid[len(titles) :]:
        unused.remove()
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(fitted(title, 90 // columns))
        axes.grid(True)
    return figure, grid[: len(titles)]


def add_legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    names = [fitted(name) for name in styles]
    widest = max(len(line) for name in names for line in name.split("\n"))
    columns = max(1, min(len(names), 110 // (widest + 8)))
    handles = [Line2D([], [], **style) for style in styles.values()]
    legend = figure.legend(
        handles, ["?"] * len(names), loc="outside upper center", ncols=columns, handlelength=2.8
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)  # given as a label, one that starts with an underscore could be dropped
    figure.set_figheight(figure.get_figheight() + 0.17 * (math.ceil(len(names) / columns) - 1))


def log_scale(axes: Axes, side: str, span: float) -> None:
    """With plain numbers on the ticks. `span` is the largest value over the smallest."""
    axes.set(**{f"{side}scale": "log"})
    axis: Axis = getattr(axes, f"{side}axis")
    steps = (1, 2, 3, 5) if span < 12 else (1, 2, 5) if span < 50 else (1, 3) if span < 500 else (1,)
    axis.set_major_locator(LogLocator(subs=steps, numticks=8))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def fit_scale(axes: Axes, side: str, values: Any) -> None:
    """Logarithmic where one blown-up value would flatten the others."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low > 0 and high > _LOG_FROM * low:
        log_scale(axes, side, high / low)
    elif low < -_LOG_FROM:  # R² has no floor
        getattr(axes, f"set_{side}scale")("symlog", linthresh=1, linscale=2)
        getattr(axes, f"{side}axis").set_major_formatter("{x:g}")
        axes.set(**{f"{side}lim": (1.5 * low, 1.05)})


def draw_band(axes: Axes, x: Any, values: Any, style: dict[str, Any]) -> np.ndarray:
    """The median and the quartiles of each column of `values`, which are returned."""
    quartiles = np.nanquantile(values, [0.25, 0.5, 0.75], axis=0)
    axes.fill_between(x, quartiles[0], quartiles[2], color=style["color"], alpha=0.16, linewidth=0)
    axes.plot(x, quartiles[1], **style)
    return quartiles
