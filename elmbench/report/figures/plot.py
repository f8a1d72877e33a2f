"""The one figure that `elmbench plot` is asked for."""

import logging
from collections.abc import Collection, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path

from elmbench.data.wording import listed
from elmbench.errors import ConfigError, check_names, suggest
from elmbench.report.criterion import Criterion
from elmbench.report.figures.curves import curve_chart, curve_panels, line_names
from elmbench.report.figures.gallery import (
    check_figure_path,
    write_figure,
)
from elmbench.report.figures.keys import in_order, settings_of
from elmbench.report.figures.maps import map_chart, map_panels
from elmbench.report.figures.searches import search_chart, search_curves
from elmbench.report.figures.style import WIDTH, Chart
from elmbench.report.figures.times import time_chart, time_panels
from elmbench.report.filters import wanted_cells, with_scores
from elmbench.report.tables.table import value_text
from elmbench.results.cell import Cell
from elmbench.results.published.picking import is_same
from elmbench.results.run import Run

logger = logging.getLogger(__name__)

TIME, EVALUATIONS = "seconds", "evaluations"
MOST_PLOT_LINES, MOST_PLOT_PANELS = 40, 150


def narrowed(
    run: Run, datasets: Collection[str], models: Collection[str], where: Collection[str]
) -> list[Cell]:
    """Each of `where` is KEY=VALUE. A key given twice keeps both values, and a cell without it stays."""
    settings = {cell: settings_of(cell) for cell in wanted_cells(run.cells, datasets, models)}
    wanted: dict[str, list[str]] = {}
    for condition in where:
        key, equals, text = (part.strip() for part in condition.partition("="))
        if not equals:
            raise ConfigError(f"--where {condition}: write KEY=VALUE, such as --where members=100")
        check_names("--where", [key], {name: None for own in settings.values() for name in own})
        values = in_order(own[key] for own in settings.values() if key in own)
        if not any(is_same(text, value) for value in values):
            raise ConfigError(f"--where {condition}: here {key} is {listed(map(value_text, values))}.")
        wanted.setdefault(key, []).append(text)
    return [
        cell
        for cell, own in settings.items()
        if all(key not in own or any(is_same(text, own[key]) for text in wanted[key]) for key in wanted)
    ]


@dataclass(frozen=True)
class Plot:
    run: Run
    criterion: Criterion
    cells: Sequence[Cell]
    width: float = WIDTH

    def _check_key(self, option: str, key: str) -> None:
        values: dict[str, set[str]] = {}
        for cell in self.cells:
            for name, value in settings_of(cell).items():
                values.setdefault(name, set()).add(value_text(value))
        if len(values.get(key, ())) > 1:
            return
        if any(key in cell.options.get("select_from", ()) for cell in self.cells):
            raise ConfigError(
                f"{option} {key}: `select` chooses it, so there is no result for each value. "
                "`elmbench table --chosen` shows the choices; without `select`, each value is a cell."
            )
        if key in values:
            raise ConfigError(
                f"{option} {key}: it has one value here. List several in the config, and run it."
            )
        keys = [name for name in values if len(values[name]) > 1 and name != "select_from"]
        hint = suggest(key, [*keys, TIME, EVALUATIONS] if option == "--x" else keys)
        raise ConfigError(f"{option} {key}: no option or scenario key here has that name. {hint}".strip())

    def _check_size(self, panels: Sized, if_none: str, lines: Sized = ()) -> None:
        if not len(panels):
            raise ConfigError(if_none)
        for noun, count, most in (
            ("panels", len(panels), MOST_PLOT_PANELS),
            ("lines", len(lines), MOST_PLOT_LINES),
        ):
            if count > most:
                raise ConfigError(
                    f"{count} {noun} are too many for a figure, which may have {most}. "
                    "Keep fewer with --dataset, --model or --where KEY=VALUE."
                )

    def chart(self, x: str, y: str | None = None) -> Chart:
        run, criterion, width = self.run, self.criterion, self.width
        filled = with_scores(self.cells, criterion.column)
        if not filled:
            raise ConfigError(
                f"{run.path}: no cell here has its {criterion.metric.label}. `elmbench table` says why."
            )
        is_option = any(x in cell.options for cell in filled)
        if x in (TIME, EVALUATIONS) and not is_option:
            if y:
                raise ConfigError(
                    f"--y {y}: a heat map needs two options or scenario keys, and {x} is neither"
                )
            if x == EVALUATIONS:
                curves = search_curves(filled)
                self._check_size(curves, f"--x {x}: no model here is a search")
                return search_chart(curves, width=width)
            points = time_panels(criterion, filled)
            self._check_size(points, f"--x {x}: no data set here has two cells whose times differ")
            return time_chart(run, criterion, points, width)
        self._check_key("--x", x)
        if y is None:
            panels = curve_panels(filled, x)
            self._check_size(panels, f"--x {x}: no model that has it has results", line_names(panels))
            return curve_chart(run, criterion, x, panels, width)
        if x == y:
            raise ConfigError(f"--x and --y are both {x}. Leave --y out for a curve.")
        self._check_key("--y", y)
        maps = map_panels(filled, (x, y))
        self._check_size(maps, f"no model here has results over both {x} and {y}")
        return map_chart(run, criterion, (x, y), maps, width)

    def write(
        self, out: Path, x: str, y: str | None = None, inputs: Sequence[Path] = (), force: bool = False
    ) -> None:
        """Write the figure, but never over one of `inputs`, and log its caption for the paper to use."""
        check_figure_path("--out", out, inputs, force)
        logger.info("%s", write_figure(out, lambda: self.chart(x, y)).caption)
