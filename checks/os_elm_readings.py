"""Print the test scores of OS-ELM under other readings of its paper, as docs/reproduction.md quotes them."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import elmbench

LAGS, ROWS, TRAINING_ROWS = (50, 56, 62, 68), 4500, 4000
STARTS, STEPS_BETWEEN_STARTS = 40, 100
NODES = {"model": "os-elm", "activation": ["sigmoid", "rbf"], "chunk": 10000}
SCALING = {"scale": "minmax", "scale_on": "all"}


def scores(config: dict, column: str) -> pd.DataFrame:
    """Run the config, and return the mean score of each data set and kind of node."""
    with tempfile.TemporaryDirectory() as folder:
        rows = elmbench.run(config, Path(folder, "run"), jobs=1, debug=True, progress=False)
    return rows.pivot_table(column, "dataset", "activation")


def dna(highest_input: float) -> pd.DataFrame:
    config = {
        "repetitions": 10,
        "datasets": ["dna"],
        "protocol": SCALING | {"input_range": [0, highest_input]},
        "models": [NODES | {"neurons": 200, "widths": [[20, 60]]}],
    }
    return 100 * scores(config, "test_accuracy")


def mackey_glass(history: list[float], skipped: int = 0) -> pd.DataFrame:
    """Continue the 18 values of `history`, and make the paper's rows from all but the first `skipped`."""
    values = list(history)
    while len(values) < len(history) + skipped + max(LAGS) + ROWS:
        pull = sum(u / (1 + u**10) for u in values[-18:-16])
        values.append((1.9 * values[-1] + 0.2 * pull) / 2.1)
    series = pd.Series(values)
    return pd.DataFrame({f"before_{lag}": series.shift(lag) for lag in (*LAGS, 0)}).tail(ROWS)


def errors_on(tables: dict[str, pd.DataFrame], repetitions: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder, f"{name}.csv"), index=False)
        ranges = {"input_range": [0, 1], "target_range": [0, 1]}
        config = {
            "repetitions": repetitions,
            "datasets": [{"path": str(Path(folder, f"{name}.csv"))} for name in tables],
            "protocol": SCALING | ranges | {"train": TRAINING_ROWS, "shuffle": False},
            "models": [NODES | {"neurons": 120}],
        }
        return scores(config, "test_rmse")


if __name__ == "__main__":
    for highest in (1.0, 0.2):
        print(f"DNA, inputs in [0, {highest:g}]:", dna(highest).round(1), sep="\n")
    print(errors_on({"usual_start": mackey_glass([0.0] * 17 + [1.2])}, 20).round(4))
    skips = STEPS_BETWEEN_STARTS * np.arange(STARTS)
    later = errors_on({f"skip_{skip}": mackey_glass([0.3] * 18, skip) for skip in skips}, 2)
    print(f"Mackey-Glass, over {STARTS} starts:", later.agg(["min", "max"]).round(4), sep="\n")
