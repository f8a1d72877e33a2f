"""Set the importance that `fit` states beside that of shuffling fresh rows in the saved model.

Each card gives half of its rows, and at most 1,000, to the fit. Name cards to try others.
"""

import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import elmbench
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.saved.model import SavedModel

NUMBERS = ("abalone", "airfoil", "autompg", "concrete", "diabetes", "energy", "housing", "wine_red")
NUMBERS += ("bank8fm", "fish_toxicity", "kin8nm", "machine_cpu", "power", "stock", "yacht")
CLASSES = ("car", "contrac", "credit", "german", "heart", "pima", "vehicle", "wdbc")
CLASSES += ("banana", "blood", "ctg", "glass", "ionosphere", "segment", "tic_tac_toe")
MOST_ROWS, SHUFFLED_ROWS, ALLOWED = 1000, 1500, 0.15


def table_of(name: str) -> tuple[pd.DataFrame, bool]:
    """Return a card's rows in random order, with the target last, and whether that holds classes."""
    dataset = load_dataset(DataSpec(name=name), Path())
    table = pd.DataFrame(dataset.inputs, columns=dataset.input_names)
    for at, levels in dataset.levels.items():
        table.isetitem(at, np.array(levels)[dataset.inputs[:, at].astype(int)])
    labels = np.array(dataset.classes)[dataset.target.astype(int)] if dataset.classes else dataset.target
    return table.assign(target=labels).sample(frac=1, random_state=0), bool(dataset.classes)


def squared_error(model: SavedModel, rows: pd.DataFrame, truth: pd.Series) -> float:
    found = model.predict(rows)
    if not (shares := found.filter(regex="^p_")).size:
        return float(np.mean((found["prediction"].to_numpy() - truth.to_numpy()) ** 2))
    is_true = ("p_" + truth.astype(str)).to_numpy()[:, None] == shares.columns.to_numpy()
    return float(np.mean((shares.to_numpy() - is_true) ** 2))


def shuffled_shares(model: SavedModel, fresh: pd.DataFrame) -> pd.Series:
    """Shuffle each input alone. The last column is the target."""
    rng = np.random.default_rng(0)
    fresh = fresh.iloc[np.resize(np.arange(len(fresh)), SHUFFLED_ROWS)].reset_index(drop=True)
    rows, truth = fresh.iloc[:, :-1], fresh.iloc[:, -1]
    errors = {
        name: squared_error(model, rows.assign(**{name: rng.permutation(rows[name])}), truth)
        for name in model.importance
    }
    rises = (pd.Series(errors) - squared_error(model, rows, truth)).clip(lower=0)
    return rises / rises.sum()


def largest_miss(name: str) -> float:
    table, classes = table_of(name)
    half = min(len(table) // 2, MOST_ROWS)
    model = elmbench.fit(table[:half], classes=classes, jobs=1, progress=False)
    stated, real = pd.Series(model.importance), shuffled_shares(model, table[half:])
    worst = (stated - real).abs().idxmax()
    print(f"{name}: {worst!r} is stated at {stated[worst]:.0%}, and has {real[worst]:.0%}", flush=True)
    return float(abs(stated[worst] - real[worst]))


def main() -> None:
    logging.disable(logging.WARNING)
    misses = np.array([largest_miss(name) for name in sys.argv[1:] or NUMBERS + CLASSES])
    within = misses <= ALLOWED
    print(f"Every input is within {100 * ALLOWED:.0f} points on {within.sum()} of {len(misses)} cards.")
    sys.exit(bool(within.mean() < 0.9))


if __name__ == "__main__":
    main()
