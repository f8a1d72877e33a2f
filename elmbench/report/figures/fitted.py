"""The figures on one fitted model. They are narrow, so that they can be read on a small screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from elmbench.arrays import Vector
from elmbench.data.dataset import Timeline
from elmbench.protocol.evaluation.threshold import Alarms
from elmbench.report.figures.classes import draw_confusion
from elmbench.report.figures.forecasts import time_axis
from elmbench.report.figures.style import COLOURS, Chart, add_legend, panels, series_style, wrapped_label

_WIDTH, _MOST_BARS, _MOST_TIMES = 5.0, 15, 300
_MOST_BINS, _ROWS_IN_A_BIN = 10, 20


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


def _as_shares(axes: Axes, top: float, **labels: str) -> None:
    axes.set(xlim=(0, top), ylim=(0, top), **labels)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.2 else 1))


def alarms_chart(alarms: Alarms, label: str, titles: tuple[str, str]) -> Chart:
    """`titles` name the share of the positive rows that are found, and that of the alarms that are right."""
    figure, (axes,) = panels([""], 1, 2.5, _WIDTH)
    best = alarms.best
    styles: dict[str, dict] = {
        "The model": {"color": COLOURS[0]},
        "A guess": {"color": "0.6", "linestyle": "--"},
        f"Threshold {alarms.short_threshold(best)}": {
            "color": COLOURS[4],
            "marker": "o",
            "linestyle": "none",
        },
    }
    model, guess, chosen = styles.values()
    curve = np.r_[0, alarms.recall], np.r_[alarms.precision[0], alarms.precision]
    axes.plot(*curve, drawstyle="steps-pre", clip_on=False, **model)
    axes.axhline(alarms.precision[-1], **guess)
    axes.plot(alarms.recall[best], alarms.precision[best], clip_on=False, **chosen)
    found, right = titles
    _as_shares(axes, 1, xlabel=f"Share that is found ({found})", ylabel=f"Alarms that are right ({right})")
    add_legend(figure, styles)
    caption = f"A lower threshold finds more of the rows that are {label!r}, and raises more false alarms."
    return Chart("alarms", caption, figure, f"{right.capitalize()} against {found}")


def calibration_chart(stated: Vector, came_true: np.ndarray, event: str) -> Chart:
    """Set each row's `stated` probability of the `event` beside whether that came true."""
    figure, (axes,) = panels([""], 1, 2.5, _WIDTH)
    # Bins have equal sums of the stated deviation, so those of a rare event lie where its rows are.
    which = np.unique(stated, return_inverse=True)[1]
    weights = np.bincount(which, np.sqrt(stated * (1 - stated)) + 0.02)
    count = min(max(len(stated) // _ROWS_IN_A_BIN, 2), _MOST_BINS)
    places = ((weights.cumsum() - weights / 2) / weights.sum() * count).astype(np.intp)
    bins = np.unique(places, return_inverse=True)[1][which]
    rows = np.bincount(bins)
    said, seen = (np.bincount(bins, own) / rows for own in (stated, came_true))
    # Wilson's interval, of two standard errors, has a width even where a share is 0 or 1.
    centre, reach = (rows * seen + 2) / (rows + 4), 2 * np.sqrt(rows * seen * (1 - seen) + 1) / (rows + 4)
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.8)
    axes.vlines(said, centre - reach, centre + reach, color=COLOURS[0], linewidth=0.8)
    axes.plot(said, seen, color=COLOURS[0], marker="o", linestyle="none", clip_on=False)
    top = min(1.1 * max(said.max(), (centre + reach).max()), 1)
    _as_shares(axes, top, xlabel="Stated probability", ylabel="Share that came true")
    caption = (
        f"Rows that it had not seen, grouped by their probability of {event}. The probabilities are "
        "calibrated if the bars, which show what chance allows, reach the line."
    )
    return Chart("calibration", caption, figure, "Whether the probabilities are calibrated")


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
            axes.set_xticks(places, texts, rotation=90 if len(" ".join(texts)) > 24 else 0)
            axes.margins(x=0.2)
    figure.supylabel(wrapped_label(predicted, 40))
    if len(styles) > 1:
        add_legend(figure, styles)
    caption = "The mean prediction for a sample of the rows, as one input varies and the others are kept."
    return Chart("responses", caption, figure, "How the prediction moves")
