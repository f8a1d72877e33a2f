"""The CPU seconds that the stacked committee takes to fit and to predict, beside CatBoost's.

python -m benchmarks.predicting            # this code
python -m benchmarks.predicting COMMIT     # and that commit's, in the same run
"""

import io
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import elmbench

HERE = Path(__file__).parents[1]
ROWS, NEW_ROWS = (300, 2000, 6000), 2000


def least_seconds(work: Callable[[], object], rounds: int = 3) -> float:
    found = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        found.append(time.process_time() - start)
    return min(found)


def at_size(table: pd.DataFrame, rows: int) -> dict[str, float]:
    """It uses only what every release has, and so times `fit` with its card."""
    from catboost import CatBoostRegressor

    known, new = table[:rows], table[-NEW_ROWS:].drop(columns="y")
    gapped = new.assign(x0=new["x0"].mask(np.arange(NEW_ROWS) % 5 == 0))
    start, model = time.process_time(), elmbench.fit(known, jobs=1, progress=False)
    seconds = time.process_time() - start
    peer = CatBoostRegressor(thread_count=1, verbose=False, allow_writing_files=False)
    return {
        "rows": rows,
        "fit": seconds,
        "CatBoost's fit": least_seconds(lambda: peer.fit(known.drop(columns="y"), known["y"]), 1),
        "predict": least_seconds(lambda: model.predict(new)),
        "CatBoost's": least_seconds(lambda: peer.predict(new, thread_count=1)),
        "with gaps": least_seconds(lambda: model.predict(gapped), 2),
        "one row": least_seconds(lambda: model.predict(new[:1])),
        "with a gap": least_seconds(lambda: model.predict(gapped[:1])),
    }


def in_this_process(path: str) -> None:
    logging.disable(logging.WARNING)
    table = pd.read_csv(path)
    elmbench.fit(table[:100], jobs=1, progress=False).predict(table)  # importing and compiling are not timed
    print(pd.DataFrame(at_size(table, rows) for rows in ROWS).to_csv(index=False))


def python(code: Path, *arguments: object) -> tuple[str, float]:
    """Run Python on the package in the folder `code`. Return its output and its CPU seconds."""
    settings, start = {"PYTHONPATH": str(code), "OPENBLAS_NUM_THREADS": "1"}, os.times()
    line = [sys.executable, "-P", *map(str, arguments)]
    done = subprocess.run(line, env=os.environ | settings, capture_output=True, text=True, check=True)
    return done.stdout, sum(os.times()[2:4]) - sum(start[2:4])


def report(code: Path, folder: Path) -> None:
    found = pd.read_csv(io.StringIO(python(code, __file__, "--table", folder / "kin8nm.csv")[0]))
    print(found.assign(gaps_cost=found["with gaps"] / found["predict"]).round(3).to_string(index=False))
    model, homes = folder / "price.elm", HERE / "examples" / "homes.csv"
    python(
        code, "-m", "elmbench", "fit", homes, "--target", "price", "--drop", "id", "--out", model, "--force"
    )
    seconds = min(
        python(code, "-m", "elmbench", "predict", model, homes.with_stem("new_homes"))[1] for _ in range(5)
    )
    floor = min(python(code, "-c", "import pandas")[1] for _ in range(5))
    print(f"The README's predict takes {seconds:.2f} s as a command; importing pandas takes {floor:.2f} s.")


def main(commits: list[str]) -> None:
    from benchmarks.released import checked_out
    from elmbench.data.load import load_dataset
    from elmbench.data.spec import DataSpec

    dataset = load_dataset(DataSpec(name="kin8nm"), HERE)
    with tempfile.TemporaryDirectory() as folder:
        table = pd.DataFrame(dataset.inputs).add_prefix("x").assign(y=dataset.target)
        table.to_csv(Path(folder, "kin8nm.csv"), index=False)
        report(HERE, Path(folder))
        for commit in commits:
            print(f"At {commit}:")
            with checked_out(commit) as code:
                report(code, Path(folder))


if __name__ == "__main__":
    in_this_process(sys.argv[2]) if sys.argv[1:2] == ["--table"] else main(sys.argv[1:])
