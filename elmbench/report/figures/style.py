"""The look that all figures share. Marker and dash tell series apart, so colour is never needed."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from elmbench.report.tables.escape import one_line
from elmbench.report.tables.table import notes_for_marks

WIDTH = 7.0  # inches: the text width of a two-column page
# Okabe and Ito's palette, with grey for its yellow, which vanishes on paper.
COLOURS = ("#0072B2", "#E69F00", "#000000", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#888888")
_MARKERS = "os^Dv<>P"
_FILLS = ("full", "none", "left", "top")
_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
MOST_LINES, MOST_MODELS, MOST_PANELS = 8, 20, 36
_LOG_FROM = 4
_LOG_TICKS = {
    6: (1, 1.5, 2, 3, 5, 7),
    12: (1, 2, 3, 5),
    50: (1, 2, 5),
    500: (1, 3),
}  # for spans under each limit

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    figure: Figure
    series: str = ""
    """The heading of the figures, one for each data set, that this is one of."""


def with_test_note(caption: str, names: Iterable[str]) -> str:
    return " ".join([caption, *notes_for_marks(names)])


def series_style(number: int, **changes: Any) -> dict[str, Any]:
    options: dict[str, Sequence[Any]] = {"color": COLOURS, "marker": _MARKERS, "linestyle": _DASHES}
    style = {name: values[number % len(values)] for name, values in options.items()}
    if number >= len(_MARKERS):  # a marker that comes again is hollow, and then half full
        style["fillstyle"] = _FILLS[number // len(_MARKERS) % len(_FILLS)]
    return style | changes


def wrapped_label(text: str, width: int = 44) -> str:
    """At most two lines, so that no label can squeeze the plot away. The end is kept, for its mark."""
    text = one_line(text)
    if len(text) > 2 * width - 8:
        text = f"{text[: width - 5]}…{text[5 - width :]}"
    return textwrap.fill(text, width)


def panels(
    titles: Sequence[str], columns: int, height: float, width: float = WIDTH, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """`height` is that of a row of panels, in inches."""
    rows = math.ceil(len(titles) / columns)
    columns = math.ceil(len(titles) / rows)
    figure = Figure((width, rows * height + 0.6), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in grid[len(titles) :]:
        unused.remove()
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(wrapped_label(title, int(90 * width / WIDTH / columns)))
        axes.grid(True)
    return figure, grid[: len(titles)]


def panel_grid(
    titles: Sequence[str], width: float = WIDTH, columns: int = 0, sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    """Panels shrink as they grow in number, so that `MOST_PANELS` fit a page."""
    count = len(titles)
    usual = 2 if count == 4 else min(count, 3) if count <= 9 else 4 if count <= 20 else 5
    columns = columns or max(1, min(usual, int(width / 1.35)))
    height = min(2.4, 0.78 * width / columns) if columns > 1 else min(2.6, 0.6 * width)
    figure, grid = panels(titles, columns, height + 0.1, width, sharey=sharey)
    if width / columns < 2:
        for axes in grid:
            axes.tick_params(labelsize=6.5, length=2, pad=1.5)
            axes.title.set_fontsize(7.5)
    return figure, grid


def in_pages(by_panel: Mapping[Key, Value]) -> list[dict[Key, Value]]:
    """Evenly, with at most `MOST_PANELS` to a figure."""
    items = list(by_panel.items())
    size = math.ceil(len(items) / math.ceil(len(items) / MOST_PANELS)) if items else 1
    return [dict(items[start : start + size]) for start in range(0, len(items), size)]


def add_legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    names = [wrapped_label(name) for name in styles]
    widest = max(len(line) for name in names for line in name.split("\n"))
    columns = max(1, min(len(names), int(110 * figure.get_figwidth() / WIDTH) // (widest + 8)))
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
    steps = next((steps for limit, steps in _LOG_TICKS.items() if span < limit), (1,))
    axis.set_major_locator(LogLocator(subs=steps, numticks=8))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def fit_scale(axes: Axes, side: str, values: Any) -> None:
    """Logarithmic where one blown-up value would flatten the others."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low > 0 and high > _LOG_FROM * low:
        log_scale(axes, side, high / low)
    elif low < _LOG_FROM * min(high, -1):  # R² and a log-likelihood have no floor
        getattr(axes, f"set_{side}scale")("symlog", linthresh=1, linscale=2)
        getattr(axes, f"{side}axis").set_major_formatter("{x:g}")
        axes.set(**{f"{side}lim": (1.5 * low, 1.05 if high <= 1 else 1.5 * high)})


def draw_band(axes: Axes, x: Any, values: Any, style: dict[str, Any]) -> np.ndarray:
    """The median and the quartiles of each column of `values`, which are returned."""
    quartiles = np.nanquantile(values, [0.25, 0.5, 0.75], axis=0)
    axes.fill_between(x, quartiles[0], quartiles[2], color=style["color"], alpha=0.16, linewidth=0)
    axes.plot(x, quartiles[1], **style)
    return quartiles
