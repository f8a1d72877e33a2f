"""The page's tables on the rows that a model fits worst."""

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.data.columns.dates import iso_texts
from elmbench.data.dataset import Dataset
from elmbench.fitting.fit import Fit
from elmbench.report.tables.table import Entry, Table
from elmbench.saved.model import SavedModel
from elmbench.saved.model_card import plain_number

_WORST_ROWS, _MOST_REASONS = 10, 4


def _number_text(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def _cell_text(dataset: Dataset, row: int, position: int) -> str:
    value = dataset.inputs[row, position]
    if np.isnan(value):
        return ""
    if position in dataset.levels:
        return dataset.levels[position][int(value)]
    return iso_texts(np.array([value]))[0] if position in dataset.dates else _number_text(value)


def _place(dataset: Dataset, row: int) -> str:
    return dataset.place(row).rpartition(", ")[2]


def _worst(fit: Fit) -> Indices:
    """Return the positions, among the judged rows, of those that were missed by most."""
    dataset, rows, found = fit.dataset, fit.unseen.rows, fit.unseen.prediction
    truth, probabilities = dataset.target[rows], found.arrays().get("probabilities")
    misses = (truth != found.points) * 1.0 if dataset.classes else np.abs(truth - found.points)
    if probabilities is not None:
        misses *= 1 - probabilities[np.arange(len(rows)), truth.astype(int)]
    worst = np.argsort(-misses, kind="stable")[:_WORST_ROWS]
    return worst[misses[worst] > 0]


def worst_table(fit: Fit, names: list[str]) -> Table:
    """List those rows, with their values of the inputs `names`."""
    dataset, rows, found = fit.dataset, fit.unseen.rows, fit.unseen.prediction

    def line(row: int, predicted: float | None) -> list[Entry]:
        values = [dataset.target[row], *([] if predicted is None else [predicted])]
        texts = [dataset.classes[int(value)] if dataset.classes else _number_text(value) for value in values]
        cells = (_cell_text(dataset, row, dataset.input_names.index(name)) for name in names)
        return list(map(Entry, [_place(dataset, row), *[*texts, "left out"][:2], *cells]))

    lines = [line(row, None) for row in fit.fitted.ignored_rows()]
    lines += [line(rows[at], found.points[at]) for at in _worst(fit)]
    header = ["Place in the file", dataset.target_name, "Predicted", *names]
    notes = ["Each was predicted by a model that had not seen it. A row here may hold a mistake."]
    return Table("", header, lines, notes=notes if lines else ["No row was predicted wrongly."])


def _value_texts(values: Vector, is_share: bool, signed: bool) -> list[str]:
    values = values.round(3) if is_share else values
    texts = (f"{abs(value):.3f}" if is_share else plain_number(abs(value)) for value in values)
    return [("−" if value < 0 else "+" * signed) + text for value, text in zip(values, texts, strict=True)]


def reasons_table(fit: Fit, model: SavedModel) -> Table | None:
    """Give what `predict --why` says of those rows, if it can explain this model."""
    dataset, rows, is_share = fit.dataset, fit.unseen.rows[_worst(fit)], bool(fit.dataset.classes)
    lacks_probabilities = is_share and "probabilities" not in fit.unseen.prediction.arrays()
    if not len(rows) or lacks_probabilities or not model.profile or model.profile.usual is None:
        return None
    with fit.running():
        inputs = dataset.inputs[rows]
        found = model.explanation(inputs, fit.preprocessor.predict(fit.fitted, inputs))
    parts = found.by_input(dataset.input_names)
    names = sorted(parts, key=lambda name: -np.abs(parts[name]).sum())
    moves = [(name, parts[name]) for name in names[:_MOST_REASONS]]
    if others := names[_MOST_REASONS:]:
        moves.append(("Other inputs", np.sum([parts[name] for name in others], axis=0)))
    columns = [("Place in the file", [_place(dataset, row) for row in rows])]
    if is_share:
        columns.append(("Probability of", [dataset.classes[code] for code in found.outputs]))
    columns.append(("A usual row", _value_texts(found.usual, is_share, signed=False)))
    columns += [(name, _value_texts(own, is_share, signed=True)) for name, own in moves]
    columns.append(("In all", _value_texts(found.usual + found.parts.sum(axis=1), is_share, signed=False)))
    header, cells = zip(*columns, strict=True)
    note = (
        "What each input adds to the prediction for a usual row, as predict --why gives it. The saved "
        "model has seen these rows, so its prediction may be nearer the truth than the one above."
    )
    lines = [list(map(Entry, line)) for line in zip(*cells, strict=True)]
    return Table("", list(header), lines, label_columns=1 + is_share, notes=[note])
