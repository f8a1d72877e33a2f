"""What `fit`'s card and its jobs cost. Name the parts to run, or none for all."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import sklearn.metrics  # noqa: F401 - importing is no part of either time

from benchmarks.common import as_in_a_worker, print_machine
from elmbench.fitting.api import training_data
from elmbench.fitting.assessment import assess
from elmbench.fitting.choice import named_model
from elmbench.fitting.fit import Fit

SIZES = {
    "housing": 506,
    "concrete": 1030,
    "triazines": 186,
    "cpu_act": 5000,
    "vehicle": 846,
    "spambase": 4601,
}


def timed(*arguments: object) -> tuple[float, float]:
    """Return the wall and CPU seconds of a command. Nothing watches it, since that would take a core."""
    start = os.times()
    subprocess.run([sys.executable, "-m", "elmbench", *map(str, arguments)], capture_output=True, check=True)
    end = os.times()
    return end.elapsed - start.elapsed, sum(end[2:4]) - sum(start[2:4])


def card() -> None:
    for name, rows in SIZES.items():
        experiment, variant = named_model(None, {"name": name}, {"subsample": rows})
        dataset = training_data(experiment)
        variant.model.warm_up()
        start = time.process_time()
        fit, middle = Fit.of(experiment, variant, dataset), time.process_time()
        assess(fit)
        added = (time.process_time() - middle) / (middle - start)
        print(
            f"{name}: the fit takes {middle - start:.1f} s, and the card and the importance add {added:.0%}"
        )


def jobs() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("kin8nm", "magic"):
            line = ("fit", name, "--set", "subsample=5000", "--out", Path(folder) / "model.elm", "--jobs")
            one, two = np.min([[timed(*line, count)[0] for count in (1, 2)] for _ in range(3)], axis=0)
            print(f"5,000 rows of {name}: {one:.1f} s with one job; two are {one / two:.2f} times as fast")


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    parts = {part.__name__: part for part in (card, jobs)}
    for name in sys.argv[1:] or parts:
        parts[name]()
