"""`fit --report`: one page on a fitted model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import elmbench
from elmbench.data.columns.dates import iso_texts
from elmbench.data.dataset import Dataset
from elmbench.files import write_atomically
from elmbench.fitting.fit import Fit
from elmbench.report.figures.fitted import (
    Response,
    agreement_chart,
    confusion_chart,
    importance_chart,
    response_chart,
)
from elmbench.report.figures.gallery import Gallery, make_folder
from elmbench.report.figures.style import Chart
from elmbench.report.page import template
from elmbench.report.tables.table import Entry, Table
from elmbench.saved.model_card import ModelCard

_MOST_RESPONSES, _GRID, _MOST_LEVELS, _AVERAGED_ROWS, _WORST_ROWS, _MOST_CURVES = 4, 20, 8, 60, 10, 6


def _response(fit: Fit, position: int) -> Response:
    """Average the predictions of some rows, each with this input set to the same value in turn."""
    dataset, rng = fit.dataset, fit.training.streams.rng("response")
    rows, values = dataset.inputs[rng.permutation(dataset.rows)[:_AVERAGED_ROWS]], dataset.inputs[:, position]
    levels, is_date = dataset.levels.get(position), position in dataset.dates
    if levels:
        grid = np.sort(np.argsort(-np.bincount(values.astype(int)), kind="stable")[:_MOST_LEVELS]) * 1.0
    elif is_date:  # a stretch of neighbouring times shows the cycles, which quantiles would skip over
        grid = np.unique(values[~np.isnan(values)])[-8 * _GRID :]
        rows = rows[: _AVERAGED_ROWS // 4]
    else:
        grid = np.unique(np.nanquantile(values, np.linspace(0.02, 0.98, _GRID), method="nearest"))
    inputs = np.tile(rows, (len(grid), 1))
    inputs[:, position] = np.repeat(grid, len(rows))
    with fit.running():
        arrays = fit.preprocessor.predict(fit.fitted, inputs).arrays()
    curves = {dataset.target_name: arrays["predictions"]}
    if dataset.classes:
        shares = arrays.get("probabilities", np.eye(len(dataset.classes))[arrays["predictions"].astype(int)])
        commonest = np.sort(np.argsort(-np.bincount(fit.training.labels), kind="stable")[:_MOST_CURVES])
        curves = {dataset.classes[code]: shares[:, code] for code in commonest}
    means = {name: own.reshape(len(grid), -1).mean(axis=1) for name, own in curves.items()}
    labels = [levels[int(code)] or "(gap)" for code in grid] if levels else None
    return Response(dataset.input_names[position], grid.astype(float), means, labels, is_date)


def _charts(fit: Fit, card: ModelCard) -> Iterator[Chart]:
    dataset, rows, found = fit.dataset, fit.unseen.rows, fit.unseen.prediction
    if len(rows) and dataset.classes:
        yield confusion_chart(dataset.target[rows], found.points, dataset.classes)
    elif len(rows):
        times = dataset.time.taken(rows) if dataset.time else None
        yield agreement_chart(dataset.target_name, dataset.target[rows], found.points, times)
    if leading := card.leading_inputs():
        yield importance_chart(card.importance)
        responses = [_response(fit, dataset.input_names.index(name)) for name in leading[:_MOST_RESPONSES]]
        yield response_chart(responses, "Probability" if dataset.classes else dataset.target_name)


def _number_text(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def _cell_text(dataset: Dataset, row: int, position: int) -> str:
    value = dataset.inputs[row, position]
    if np.isnan(value):
        return ""
    if position in dataset.levels:
        return dataset.levels[position][int(value)]
    return iso_texts(np.array([value]))[0] if position in dataset.dates else _number_text(value)


def _worst_rows(fit: Fit, card: ModelCard) -> Table:
    dataset, rows, found = fit.dataset, fit.unseen.rows, fit.unseen.prediction
    truth, probabilities = dataset.target[rows], found.arrays().get("probabilities")
    misses = (truth != found.points) * 1.0 if dataset.classes else np.abs(truth - found.points)
    if probabilities is not None:
        misses *= 1 - probabilities[np.arange(len(rows)), truth.astype(int)]
    shown = [dataset.input_names.index(name) for name in card.leading_inputs()[:_MOST_RESPONSES]]

    def line(row: int, predicted: float | None) -> list[Entry]:
        values = [dataset.target[row], *([] if predicted is None else [predicted])]
        texts = [dataset.classes[int(value)] if dataset.classes else _number_text(value) for value in values]
        cells = (_cell_text(dataset, row, position) for position in shown)
        return list(map(Entry, [dataset.place(row).rpartition(", ")[2], *[*texts, "left out"][:2], *cells]))

    worst = [at for at in np.argsort(-misses, kind="stable")[:_WORST_ROWS] if misses[at] > 0]
    lines = [line(row, None) for row in fit.fitted.ignored_rows()] + [
        line(rows[at], found.points[at]) for at in worst
    ]
    header = [
        "Place in the file",
        dataset.target_name,
        "Predicted",
        *(dataset.input_names[at] for at in shown),
    ]
    notes = ["Each was predicted by a model that had not seen it. A row here may hold a mistake."]
    return Table("", header, lines, notes=notes if lines else ["No row was predicted wrongly."])


def write_page(path: Path, fit: Fit, card: ModelCard, private_as: list[Path]) -> None:
    """The page quotes rows, so it is no more readable than the files `private_as`."""
    html = template("fit.html").render(
        card=card,
        model=fit.label,
        pictures=Gallery(path.parent, check=lambda _: None).add(_charts(fit, card)),
        worst=_worst_rows(fit, card),
        version=elmbench.__version__,
    )
    make_folder(path.parent)
    write_atomically(path, html.encode(errors="replace"), private_as)
