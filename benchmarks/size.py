"""Large but ordinary inputs: wide networks, and a text column of many values."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import as_in_a_worker, best_seconds, first_split, print_machine, print_ratios
from benchmarks.processes import command
from elmbench.models.networks.elm import Elm
from elmbench.models.training import Training
from elmbench.seeds import Streams

CAP = 6 * 10**9
ONCE = ("--repetitions", 1, "--jobs", 1)


def wide_network(scratch: Path) -> None:
    split = first_split("bayes_committee", "housing")
    training, model = Training(split.training.x, split.training.y, Streams((0,))), Elm(neurons=10_000)
    weights = model.draw_weights(training)
    outputs = np.tanh(split.training.x @ weights[:, :-1].T + weights[:, -1])
    contenders = {
        "elmbench": lambda: model.fit(training).output_weights,
        "lstsq alone": lambda: np.linalg.lstsq(outputs, split.training.y)[0],
    }
    np.testing.assert_allclose(*(work() for work in contenders.values()), atol=1e-9)
    print_ratios("elm with 10,000 neurons on housing", best_seconds(contenders, 5))
    only = ("--set", "datasets=[housing]", "--set", "models=[{model: elm, neurons: 20000}]")
    print(f"20,000 neurons: {command('run', 'quickstart', *only, *ONCE, '--out', scratch / 'wide')}")


def towns(scratch: Path, rows: int) -> Path:
    rng, path = np.random.default_rng(0), scratch / f"towns{rows}.csv"
    frame, town = pd.DataFrame(rng.standard_normal((rows, 5))).add_prefix("x"), rng.integers(900, size=rows)
    frame.assign(town=[f"town {code}" for code in town], y=frame["x0"] + town / 900).to_csv(path, index=False)
    return path


def text_column(scratch: Path) -> None:
    run = ("run", "quickstart", *ONCE, "--set", "members=3", "--data")
    cost = command(*run, towns(scratch, 100_000), "--out", scratch / "run")
    print(f"quickstart on 100,000 rows with 900 towns: {cost}")
    line = [sys.executable, "-m", "elmbench", *map(str, (*run, towns(scratch, 400_000)))]
    for cap in (CAP, CAP // 2):
        start = time.perf_counter()
        done = subprocess.run(
            [*line, "--out", scratch / f"cap{cap}"],
            capture_output=True,
            text=True,
            preexec_fn=lambda cap=cap: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        )
        ending = f"status {done.returncode} after {time.perf_counter() - start:.1f} s"
        print(f"400,000 rows under a cap of {cap / 1e9:.0f} GB: {ending}\n  {done.stderr.splitlines()[-1]}")


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        wide_network(Path(folder))
        text_column(Path(folder))
