"""An option or a scenario key as an axis."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter

from elmbench.report.criterion import Criterion
from elmbench.report.figures.style import log_scale, wrapped_label
from elmbench.report.tables.captions import units_phrase
from elmbench.report.tables.table import value_text
from elmbench.results.cell import Cell
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run

_TITLES = {
    "neurons": "Hidden neurons",
    "members": "Members",
    "outliers": "Outliers among the training targets",
    "label_noise": "Wrong labels among the training rows",
    "target_noise": "Noise on the targets, in standard deviations",
    "input_noise": "Noise on the inputs, in standard deviations",
}
_LOG_FROM = 16
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def settings_of(cell: Cell) -> dict[str, Any]:
    return cell.options | cell.scenario


def key_title(run: Run, key: str) -> str:
    name = run.shown(key)
    return wrapped_label(_TITLES.get(key, key) if name == key else name, 60)


def metric_title(label: str, metric: MetricInfo) -> str:
    return wrapped_label(label[0].upper() + label[1:] + (" (%)" if metric.unit == "share" else ""), 50)


def criterion_title(criterion: Criterion) -> str:
    return metric_title(criterion.label, criterion.metric)


def caption_start(run: Run, criterion: Criterion) -> str:
    units = units_phrase(run, criterion.metric, criterion.units)
    return f"The {criterion.label}{units}{',' if units else ''}"


def are_numbers(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def in_order(values: Iterable[Any]) -> list[Any]:
    """Each value once: numbers rising, and anything else as the config has it."""
    distinct = list({value_text(value): value for value in values}.values())
    return sorted(distinct) if are_numbers(distinct) else distinct


def _tick_texts(values: Sequence[Any]) -> list[str]:
    """A grid of powers of ten or of two is written so, where the digits would be long."""
    texts = [
        f"{value:.3g}" if type(value) is float else wrapped_label(value_text(value), 14) for value in values
    ]
    if are_numbers(values) and min(values) > 0 and max(map(len, texts)) > 4:
        for base in (10, 2):
            powers = [math.log(value, base) for value in values]
            if all(abs(power - round(power)) < 1e-4 for power in powers):
                return [f"{base}{str(round(power)).translate(_RAISED)}" for power in powers]
    return texts


def label_ticks(axes: Axes, side: str, values: Sequence[Any], most: int) -> None:
    """For values that stand at 0, 1, 2 and so on."""
    step = math.ceil(len(values) / most) if are_numbers(values) else 1
    labels = _tick_texts(values)[::step]
    crowded = side == "x" and sum(map(len, labels)) > 4 * most
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    getattr(axes, f"set_{side}ticks")(range(0, len(values), step), labels, **slant)


def _is_geometric(values: Sequence[float]) -> bool:
    """Whether the values are spread more evenly on a logarithmic axis."""
    if len(values) < 3 or values[0] <= 0 or values[-1] < _LOG_FROM * values[0]:
        return False
    linear, logarithmic = np.diff(values), np.diff(np.log(values))
    return bool(logarithmic.max() / logarithmic.sum() < linear.max() / linear.sum())


def number_axis(axes: Axes, key: str, values: Sequence[float], most_ticks: int) -> None:
    """`values` rise."""
    steps = np.diff(values)
    if _is_geometric(values):
        log_scale(axes, "x", values[-1] / values[0])
        axes.xaxis.set_minor_locator(NullLocator())
        steps = np.diff(np.log(values))
    else:
        axes.locator_params(axis="x", nbins=most_ticks - 1, integer=all(type(v) is int for v in values))
    if len(values) <= most_ticks and (len(steps) < 2 or steps.min() / steps.sum() > 0.7 / most_ticks):
        axes.set_xticks(values, _tick_texts(values))
    elif axes.get_xscale() == "log":
        step = max(2, math.ceil(len(values) / most_ticks))
        axes.set_xticks(values[::step], _tick_texts(values)[::step])
    if key in ("outliers", "label_noise"):
        axes.xaxis.set_major_formatter(
            PercentFormatter(1, decimals=0 if steps.min(initial=1) >= 0.01 else None)
        )
