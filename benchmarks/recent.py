"""esn against ReservoirPy, and the cost of `select: test` against that of `select: cv`."""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from reservoirpy import nodes

from benchmarks.common import as_in_a_worker, best_seconds, print_machine, print_ratios
from elmbench.api import run_experiment
from elmbench.data.sources.builtin import narma10
from elmbench.experiment.load import load_experiment
from elmbench.models.networks.esn import EchoStateNetwork
from elmbench.models.training import Training
from elmbench.runner.coordinator import RunOptions
from elmbench.seeds import Streams


def measure_esn(rounds: int) -> None:
    """Each library draws its own 200 neurons, fits 2,000 rows with a washout of 200, and predicts 2,000."""
    table = narma10()
    u, y = table[:, 1:2], table[:, 2]

    def ours() -> Any:
        model = EchoStateNetwork(neurons=200, washout=200, C=1e6)
        return model.fit(Training(u[:2000], y[:2000], Streams((0,)))).predict_mean(u[2000:])

    def peer() -> Any:
        model = nodes.Reservoir(200, sr=0.9, seed=0) >> nodes.Ridge(1e-6)
        return np.ravel(model.fit(u[:2000], y[:2000, None], warmup=200).run(u[2000:]))

    errors = " and ".join(
        f"{np.mean((work() - y[2000:]) ** 2) / y[2000:].var():.3f}" for work in (ours, peer)
    )
    seconds = best_seconds({"elmbench": ours, "ReservoirPy": peer}, rounds, time.process_time)
    print_ratios(f"esn on NARMA-10, with an NMSE of {errors}", seconds)


def measure_tuning(dataset: str, rounds: int) -> None:
    """Compare the CPU times that the records hold, for the 462 points of rvfl in akhtar2024."""
    config = load_experiment("akhtar2024").resolved
    grid = next(entry for entry in config["models"] if "rvfl" in entry["model"])
    model = grid | {"model": "rvfl", "select_folds": 4}
    study = {"repetitions": 1, "datasets": [dataset], "protocol": config["protocol"], "models": [model]}
    ratios = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            options = RunOptions(jobs=1, debug=True, progress=False)
            run = run_experiment(load_experiment(study), Path(folder), options).run
        seconds = {cell.options["select"]: cell.scores("seconds") for cell in run.cells}
        ratios.append(seconds["test"].sum() / np.median(seconds["cv"]))
    print(
        f"  {dataset:32}{np.median(ratios):.2f} times one fit, which takes {np.median(seconds['cv']):.2f} s"
    )


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    measure_esn(rounds=10)
    print("All four folds under select: test, against one fit under four-fold select: cv")
    for name in ("hepatitis", "blood", "tic-tac-toe", "chess-krvkp"):
        measure_tuning(f"uci121/{name}", rounds=1)
