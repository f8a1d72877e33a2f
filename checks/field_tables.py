"""The field's methods beside an independent NumPy implementation of each, under that one's protocol.

Each value is the median test RMSE of 20 random 70/30 splits, in original units. Needs the benchmark data.
"""

import sys
import tempfile
from typing import Any

import numpy as np
import pandas as pd

import elmbench

TOLERANCE = 0.15
DATASETS = ["autompg", "housing", "concrete"]
SHARES = [0.0, 0.1, 0.2, 0.3]
WITH_OUTLIERS = {
    "ridge-elm": [[2.83, 3.70, 4.51, 5.12], [4.01, 5.12, 6.10, 6.89], [7.75, 9.19, 10.38, 11.28]],
    "weighted-elm": [[2.88, 2.85, 2.89, 3.19], [4.37, 4.31, 4.33, 4.73], [7.82, 7.85, 7.91, 8.57]],
    "l1": [[2.88, 2.88, 2.93, 2.97], [4.34, 4.27, 4.27, 4.36], [7.98, 7.92, 7.91, 8.10]],
    "huber": [[2.88, 2.91, 2.94, 3.05], [4.39, 4.40, 4.37, 4.53], [7.90, 8.00, 8.06, 8.48]],
    "bisquare": [[2.96, 2.97, 2.96, 2.93], [4.72, 4.70, 4.66, 4.63], [7.96, 7.98, 7.97, 8.06]],
}
TUNED = {
    "kernel-elm": [[2.73], [3.45], [5.64]],
    "rvfl": [[2.79], [3.84], [7.00]],
    "ed-rvfl": [[2.76], [3.61], [6.34]],
    "op-elm": [[3.00], [4.48], [7.38]],
}


def compare(models: list[Any], shares: list[float], expected: dict[str, list[list[float]]]) -> pd.DataFrame:
    protocol = {"train": 0.7, "outliers": shares}
    config = {"repetitions": 20, "datasets": DATASETS, "protocol": protocol, "models": models}
    with tempfile.TemporaryDirectory() as folder:
        elmbench.run(config, folder, jobs=1, progress=False)
        results = elmbench.load_results(folder)
    if "outliers" not in results:
        results["outliers"] = 0.0
    ours = results.groupby(["model", "dataset", "outliers"])["test_rmse_original"].apply(
        lambda errors: np.median(errors)
    )
    rows = [
        (model, dataset, share, ours[model, dataset, share], value)
        for model, table in expected.items()
        for dataset, values in zip(DATASETS, table, strict=True)
        for share, value in zip(shares, values, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["model", "dataset", "outliers", "ours", "expected"])
    return frame.assign(deviation=frame["ours"] / frame["expected"] - 1)


def main() -> int:
    robust = [{"model": "robust-elm", "label": loss, "loss": loss} for loss in ("l1", "huber", "bisquare")]
    loo = {"C": [2.0**power for power in range(-6, 13, 2)], "select": "loo"}
    kernel = {"model": "kernel-elm", "relative_gamma": [2.0**power for power in range(-4, 3)], **loo}
    tables = [
        compare([{"model": "ridge-elm", "C": 0.1}, "weighted-elm", *robust], SHARES, WITH_OUTLIERS),
        compare([kernel, {"model": ["rvfl", "ed-rvfl"], **loo}, "op-elm"], [0.0], TUNED),
    ]
    for table in tables:
        sizes = table["deviation"].abs()
        print(table.round(3).to_string(index=False))
        print(f"{len(table)} cells: median deviation {sizes.median():.1%}, worst {sizes.max():.1%}\n")
    return 0 if all((table["deviation"].abs() <= TOLERANCE).all() for table in tables) else 1


if __name__ == "__main__":
    sys.exit(main())
