"""What a model learnt, where its records keep it: its members' weights, and its inputs' importance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from elmbench.data.wording import counted
from elmbench.report.tables.marks import marked_name
from elmbench.report.tables.table import Entry, Table, number
from elmbench.results.cell import Cell
from elmbench.results.run import Run

_MOST_INPUTS, _ENOUGH_SHARE = 5, 0.95


def _by_model(run: Run, key: str) -> dict[str, list[tuple[Cell, list]]]:
    """For each model, its cells that have `key` in their records, with its value in each repetition."""
    found: dict[str, list[tuple[Cell, list]]] = {}
    for cell in run.cells:
        if values := cell.recorded(key):
            found.setdefault(marked_name(cell), []).append((cell, values))
    return found


def _weight_tables(run: Run) -> Iterator[Table]:
    for model, cells in _by_model(run, "member_weights").items():
        weights = pd.DataFrame([pd.DataFrame(values).fillna(0).mean() for _, values in cells])
        rows = [
            [Entry(cell.shown_problem()), *(Entry(number(round(w, 2), 2), w == own.max()) for w in own)]
            for (cell, _), (_, own) in zip(cells, weights.iterrows(), strict=True)
        ]
        notes = ["Means over the repetitions. The largest is bold; a dash is a member that was not fitted."]
        yield Table(f"{model}: the weight of each member", ["Data set", *weights.columns], rows, notes=notes)


def _leading_inputs(names: list[str], shares: np.ndarray) -> str:
    if not shares.any():
        return "none"
    order = np.argsort(-shares, kind="stable")
    count = min(_MOST_INPUTS, int(np.searchsorted(shares[order].cumsum(), _ENOUGH_SHARE)) + 1)
    parts = [f"{names[place]} {shares[place]:.0%}" for place in order[:count]]
    if len(rest := order[count:]):
        parts.append(f"{counted(len(rest), 'other')} {shares[rest].sum():.0%}")
    return "; ".join(parts)


def _importance_tables(run: Run) -> Iterator[Table]:
    for model, cells in _by_model(run, "importance").items():
        rows = []
        for cell, values in cells:
            shares = np.mean(values, axis=0)
            names = run.dataset(cell.dataset).input_names or [f"input {n + 1}" for n in range(len(shares))]
            rows.append([Entry(cell.shown_problem()), Entry(_leading_inputs(names, shares))])
        notes = [
            "Each input's share of the rise in held-out error once it is shuffled, over the repetitions."
        ]
        yield Table(f"{model}: the inputs that matter most", ["Data set", "Inputs"], rows, 2, notes=notes)


def learnt_tables(run: Run) -> list[Table]:
    return [*_weight_tables(run), *_importance_tables(run)]
