"""`fit --report`: one page on a fitted model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import elmbench
from elmbench.files import write_atomically
from elmbench.fitting.assessment import alarms_of
from elmbench.fitting.fit import Fit
from elmbench.fitting.worst_rows import reasons_table, worst_table
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.report.figures.fitted import (
    Response,
    agreement_chart,
    alarms_chart,
    calibration_chart,
    confusion_chart,
    importance_chart,
    response_chart,
)
from elmbench.report.figures.gallery import Gallery, make_folder
from elmbench.report.figures.style import Chart
from elmbench.report.page import template
from elmbench.saved.model import SavedModel
from elmbench.saved.model_card import ModelCard

_MOST_RESPONSES, _GRID, _MOST_LEVELS, _AVERAGED_ROWS, _MOST_CURVES = 4, 20, 8, 60, 6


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
        shown = [dataset.positive or 0] if len(dataset.classes) == 2 else commonest.tolist()
        curves = {dataset.classes[code]: shares[:, code] for code in shown}
    means = {name: own.reshape(len(grid), -1).mean(axis=1) for name, own in curves.items()}
    labels = [levels[int(code)] or "(gap)" for code in grid] if levels else None
    return Response(dataset.input_names[position], grid.astype(float), means, labels, is_date)


def _probability_charts(fit: Fit) -> Iterator[Chart]:
    dataset, found = fit.dataset, fit.unseen.prediction
    codes, is_of_two = fit.preprocessor.target.explained(found), len(dataset.classes) == 2
    if alarms := alarms_of(fit, fit.unseen):
        yield alarms_chart(
            alarms, dataset.classes[codes[0]], (METRICS["recall"].title, METRICS["precision"].title)
        )
    if found.probabilities is not None:
        yield calibration_chart(
            found.probabilities[np.arange(len(codes)), codes],
            dataset.target[fit.unseen.rows] == codes,
            repr(dataset.classes[codes[0]]) if is_of_two else "the predicted class",
        )


def _charts(fit: Fit, card: ModelCard) -> Iterator[Chart]:
    dataset, rows, found = fit.dataset, fit.unseen.rows, fit.unseen.prediction
    if len(rows) and dataset.classes:
        yield confusion_chart(dataset.target[rows], found.points, dataset.classes)
        yield from _probability_charts(fit)
    elif len(rows):
        times = dataset.time.taken(rows) if dataset.time else None
        yield agreement_chart(dataset.target_name, dataset.target[rows], found.points, times)
    if leading := card.leading_inputs():
        yield importance_chart(card.importance)
        responses = [_response(fit, dataset.input_names.index(name)) for name in leading[:_MOST_RESPONSES]]
        first, *others = responses[0].curves
        yield response_chart(
            responses, "Probability" if others else f"Probability of {first}" if dataset.classes else first
        )


def write_page(path: Path, fit: Fit, model: SavedModel, private_as: list[Path]) -> None:
    """The page quotes rows, so it is no more readable than the files `private_as`."""
    card = model.card
    assert card
    html = template("fit.html").render(
        card=card,
        model=fit.label,
        pictures=Gallery(path.parent, check=lambda _: None).add(_charts(fit, card)),
        worst=worst_table(fit, card.leading_inputs()[:_MOST_RESPONSES]),
        reasons=reasons_table(fit, model),
        version=elmbench.__version__,
    )
    make_folder(path.parent)
    write_atomically(path, html.encode(errors="replace"), private_as)
