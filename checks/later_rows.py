"""Fit 200 simulated rows in order, and set the coverage that `fit` states beside that on the next 20.

python checks/later_rows.py   # 20 draws of each kind of noise; status 1 if one kind falls short
"""

import argparse
import sys

import numpy as np
import pandas as pd

import elmbench

ROWS, LATER, DRAWS = 200, 20, 20
NOISES = {
    "growing": lambda t, rng: np.exp(t / 60) * rng.standard_normal(len(t)),
    "steady": lambda t, rng: rng.standard_normal(len(t)),
    "skewed": lambda t, rng: rng.lognormal(0, 0.8, len(t)),
}


def trial(noise: str, seed: int, model: str | None = None) -> dict[str, float]:
    """Return the stated coverage, the true one, and the shares of later rows that lie below and above."""
    rng, t = np.random.default_rng(seed), np.arange(ROWS + LATER)
    table = pd.DataFrame(
        {"day": pd.date_range("2020-01-01", periods=len(t)), "x": rng.standard_normal(len(t))}
    )
    table["y"] = 3 * table["x"] + NOISES[noise](t, rng)
    fitted, later = elmbench.fit(table[:ROWS], model=model, jobs=1, progress=False), table[ROWS:]
    found, truth = fitted.predict(later), later["y"].to_numpy()
    below, above = np.mean(truth < found["low"].to_numpy()), np.mean(truth > found["high"].to_numpy())
    return {"stated": fitted.scores["coverage"], "true": 1 - below - above, "below": below, "above": above}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="A model that gives intervals. Default: that of fit.")
    model, means = parser.parse_args().model, {}
    for noise in NOISES:
        draws = pd.DataFrame([trial(noise, seed, model) for seed in range(DRAWS)])
        means[noise] = draws.assign(apart=(draws["stated"] - draws["true"]).abs()).mean()
    print(pd.DataFrame(means).T.round(3).to_string())
    sys.exit(
        bool(
            means["growing"]["apart"] > 0.1
            or not means["steady"][["stated", "true"]].between(0.92, 0.98).all()
            or means["skewed"][["below", "above"]].max() > 0.05
        )
    )


if __name__ == "__main__":
    main()
