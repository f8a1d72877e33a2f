"""The figures on one fitted model. They are narrow, so that they can be read on a small screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import PercentFormatter

from elmbench.arrays import Vector
from elmbench.data.dataset import Timeline
from elmbench.report.figures.classes import draw_confusion
from elmbench.report.figures.forecasts import time_axis
from elmbench.report.figures.style import COLOURS, Chart, add_legend, panels, series_style, wrapped_label

_WIDTH, _MOST_BARS, _MOST_TIMES = 5.0, 15, 300


@dataclass(frozen=True)
class Response:
    """How the mean prediction moves with one input."""

    name: str
    values: Vector
    curves: dict[str, Vector]
    labels: list[str] | None
    """The names of the values, if the input is text."""
    is_date: bool


def agreement_chart(target: str, truth: Vector, predicted: Vector, time: Timeline | None) -> Chart:
    figure, grid = panels([""] * (2 if time else 1), 1, 2.5, _WIDTH)
    ends = [min(truth.min(), predicted.min()), max(truth.max(), predicted.max())]
    grid[0].plot(ends, ends, color="0.6", linewidth=0.8)
    grid[0].scatter(
        truth, predicted, s=9, color=COLOURS[0], alpha=min(max(150 / len(truth), 0.15), 0.7), linewidths=0
    )
    grid[0].set(xlabel=wrapped_label(f"Actual {target}"), ylabel="Predicted")
    caption = "Each point is a row, predicted by a model that had not seen it. Exact ones lie on the line."
    if time:
        last = np.argsort(time.local, kind="stable")[-_MOST_TIMES:]
        times = time_axis(grid[1], time.local[last], time.are_dates)
        styles: dict[str, dict] = {
            "Actual": {"color": "black", "linewidth": 0.8},
            "Predicted": {"color": COLOURS[0]},
        }
        for values, style in zip((truth, predicted), styles.values(), strict=True):
            grid[1].plot(times, values[last], **style)
        grid[1].set_ylabel(wrapped_label(target, 30))
        add_legend(figure, styles)
        caption += " Below are the last of those rows, in time."
    return Chart("agreement", caption, figure, "Predicted against actual")


def confusion_chart(truth: Vector, predicted: Vector, labels: Sequence[str]) -> Chart:
    figure, (axes,) = panels([""], 1, 3.0, _WIDTH)
    cells = (truth * len(labels) + predicted).astype(np.intp)
    draw_confusion(axes, np.bincount(cells, minlength=len(labels) ** 2).reshape(len(labels), -1), labels)
    caption = "How the rows of each class were classed, in percent, by a model that had not seen them."
    return Chart("confusion", caption, figure, "Predicted against actual")


def importance_chart(shares: Mapping[str, float]) -> Chart:
    names = sorted(shares, key=lambda name: -shares[name])[:_MOST_BARS]
    figure, (axes,) = panels([""], 1, 0.26 * len(names), _WIDTH)
    axes.barh(range(len(names)), [shares[name] for name in names], color=COLOURS[0])
    axes.set_yticks(range(len(names)), [wrapped_label(name, 28) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel="Share of the rise in error")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(False, axis="y")
    caption = "How much worse the predictions get when a column is shuffled. It shows use, and not cause."
    return Chart("importance", caption, figure, "The inputs that matter")


def response_chart(responses: Sequence[Response], predicted: str) -> Chart:
    figure, grid = panels([one.name for one in responses], 2, 1.9, _WIDTH, sharey=True)
    styles = {name: series_style(number, markersize=3) for number, name in enumerate(responses[0].curves)}
    for axes, one in zip(grid, responses, strict=True):
        places = np.arange(len(one.labels)) if one.labels else time_axis(axes, one.values, one.is_date)
        for name, curve in one.curves.items():
            axes.plot(
                places,
                curve,
                **styles[name] | ({"linestyle": "none", "markersize": 5} if one.labels else {"marker": ""}),
            )
        if one.labels:
            texts = [wrapped_label(label, 12) for label in one.labels]
            axes.set_xticks(places, texts, rotation=90 if len("".join(texts)) > 24 else 0)
            axes.margins(x=0.2)
    figure.supylabel(wrapped_label(predicted, 40))
    if len(styles) > 1:
        add_legend(figure, styles)
    caption = "The mean prediction for a sample of the rows, as one input varies and the others are kept."
    return Chart("responses", caption, figure, "How the prediction moves")
