"""Kill a run at random moments, finish it, and compare its errors with an undisturbed run's."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import elmbench
from elmbench.results.records import RECORDS

MODELS = [
    {"model": ["best-member", "ls-committee", "bayes-committee"], "neurons": [20, 60], "members": [10, 40]},
    {"model": "anhna-gpso", "population": 20, "generations": 20},
    {"model": "elm"},
]
ERRORS = ("train_mae", "test_mae", "train_rmse", "test_rmse")
MOST_RECORDS_BETWEEN_KILLS = 8


def _records_held(folder: Path) -> int:
    return (folder / RECORDS).read_bytes().count(b"\n") if (folder / RECORDS).exists() else 0


def kill_and_resume(scratch: Path, kills: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, list[int]]:
    """The errors of both runs, and how many records the folder held after each kill."""
    config, folder = scratch / "study.yaml", scratch / "disturbed"
    repetitions = MOST_RECORDS_BETWEEN_KILLS * (kills + 2)  # enough that no kill comes after the end
    config.write_text(json.dumps({"datasets": ["diabetes"], "models": MODELS, "repetitions": repetitions}))
    command = [sys.executable, "-m", "elmbench", "run", str(config), "--out", str(folder), "--jobs", "2"]
    rng, held = random.Random(seed), []
    for _ in range(kills):
        starting = rng.random() < 0.25
        goal = _records_held(folder) + (0 if starting else rng.randint(1, MOST_RECORDS_BETWEEN_KILLS))
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while _records_held(folder) < goal and run.poll() is None:
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 2.0 if starting else 0.03))
            if run.poll() is not None:
                raise RuntimeError(f"the run ended with status {run.returncode} before it could be killed")
            run.kill()
        held.append(_records_held(folder))
    undisturbed, disturbed = (
        elmbench.run(config, out, progress=False)[["model", "repetition", *ERRORS]]
        for out in (scratch / "undisturbed", folder)
    )
    return undisturbed, disturbed, held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        undisturbed, disturbed, held = kill_and_resume(Path(scratch), arguments.kills, arguments.seed)
    print(f"Records held after each kill: {held}")
    pd.testing.assert_frame_equal(disturbed, undisturbed, check_exact=True)
    print(f"All {len(disturbed)} rows are identical to the undisturbed run's.")


if __name__ == "__main__":
    main()
