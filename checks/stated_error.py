"""Fit half of each of ten data sets, and set the RMSE that `fit` states beside that on the other half."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import elmbench
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec

CARDS = (
    "abalone",
    "airfoil",
    "autompg",
    "concrete",
    "diabetes",
    "energy",
    "fish_toxicity",
    "housing",
    "stock",
)
CARDS += ("wine_red",)


def stated_over_real(name: str) -> float:
    dataset = load_dataset(DataSpec(name=name), Path())
    table = pd.DataFrame(dataset.inputs, columns=dataset.input_names).assign(target=dataset.target)
    table = table.sample(frac=1, random_state=0)
    first, second = table[: len(table) // 2], table[len(table) // 2 :]
    model = elmbench.fit(first, progress=False)
    errors = model.predict(second)["prediction"].to_numpy() - second["target"].to_numpy()
    return float(model.scores["rmse"] / np.sqrt(np.mean(errors**2)))


def main() -> None:
    ratios = pd.Series({name: stated_over_real(name) for name in CARDS})
    miss, lower = (ratios - 1).abs().median(), (ratios < 1).sum()
    print(ratios.round(3).to_string())
    print(f"The stated RMSE is {miss:.1%} off at the median, and too low on {lower} of {len(ratios)}.")
    sys.exit(bool(miss > 0.1 or 2 * lower > len(ratios)))


if __name__ == "__main__":
    main()
