"""Set what `forecast` states of itself beside what then happens, on simulated series.

python checks/stated_forecasts.py   # status 1 if a stated coverage or a claim of skill is wrong too often
"""

import argparse
import sys

import numpy as np
import pandas as pd

import elmbench
from elmbench.forecasting.result import Forecast

VALUES, LATER, DRAWS, WALKS = 200, 20, 20, 100
DAYS = np.arange(VALUES + LATER)
NOISES = {"growing": np.exp(DAYS / 60), "steady": np.ones(len(DAYS))}


def forecast(values: np.ndarray, steps: int, freq: str, model: str | None) -> Forecast:
    table = pd.DataFrame({"time": pd.date_range("2020-01-01", periods=len(values), freq=freq), "y": values})
    return elmbench.forecast(table, steps, model=model, jobs=1, progress=False)


def trial(noise: str, seed: int, model: str | None) -> dict[str, float]:
    """Return the stated coverage, and that of the values that follow."""
    errors = NOISES[noise] * np.random.default_rng(seed).standard_normal(len(DAYS))
    values = 200 + 5 * np.sin(2 * np.pi * DAYS / 7) + errors
    found = forecast(values[:VALUES], LATER, "D", model)
    is_held = (found.table["low"] <= values[VALUES:]) & (values[VALUES:] <= found.table["high"])
    return {"stated": found.scores["coverage"], "true": is_held.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="Default: that of forecast.")
    model, means = parser.parse_args().model, {}
    for noise in NOISES:
        draws = pd.DataFrame([trial(noise, seed, model) for seed in range(DRAWS)])
        means[noise] = draws.assign(apart=(draws["stated"] - draws["true"]).abs()).mean()
    print(pd.DataFrame(means).T.round(3).to_string())
    walks = (100 + np.random.default_rng(seed).standard_normal(60).cumsum() for seed in range(WALKS))
    claims = sum(forecast(walk, 12, "MS", model).scores["useful"] for walk in walks)
    print(f"{claims} of {WALKS} random walks are said to beat the naive forecast")
    is_steady = means["steady"][["stated", "true"]].between(0.92, 0.98).all()
    sys.exit(bool(means["growing"]["apart"] > 0.1 or not is_steady or claims > WALKS / 10))


if __name__ == "__main__":
    main()
