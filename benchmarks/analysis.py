"""`compare` and `report` against `table` on a large grid, and the report's figures on one core against all.

Each command is a whole process. Linux only, for the choice of cores.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import elmbench

GRID_SIZES = (25, 100)  # neurons; times 20 sizes of committee and 2 rules, that is 1,000 and 4,000 cells
DATASETS = 30


def timed(*arguments: str | Path, cores: set[int] | None = None) -> tuple[float, float]:
    """CPU seconds with those of its children, and seconds by the clock."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores or usable)
    cpu, clock = spent(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "elmbench", *arguments], check=True, capture_output=True)
    os.sched_setaffinity(0, usable)
    return spent() - cpu, time.perf_counter() - clock


def made_run(folder: Path, datasets: int, models: list[Any]) -> Path:
    folder.mkdir()
    paths = [folder / f"set{number}.csv" for number in range(datasets)]
    for seed, path in enumerate(paths):
        x = np.random.default_rng(seed).normal(size=(60, 3))
        y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2]
        np.savetxt(path, np.c_[x, y], delimiter=",", header="a,b,c,y", comments="")
    config = {"repetitions": 3, "datasets": [{"path": str(path)} for path in paths], "models": models}
    elmbench.run(config, folder / "run", jobs=1, progress=False)
    return folder / "run"


def large_grid(folder: Path, neurons: int) -> None:
    sizes = {"neurons": list(range(1, neurons + 1)), "members": list(range(1, 21))}
    run = made_run(folder, 1, [{"model": ["mean-committee", "ls-committee"], **sizes}])
    table = timed("table", run)[0]
    print(f"{40 * neurons:,} cells, in CPU seconds\n  {'table':20}{table:6.2f}")
    commands = {"compare": [], "compare --summary": [], "report": ["--out", folder / "report"]}
    for command, options in commands.items():
        seconds = timed(*command.split(), run, *options)[0]
        print(f"  {command:20}{seconds:6.2f}  {seconds / table:.1f} times table")


def many_datasets(folder: Path) -> None:
    run = made_run(folder, DATASETS, [{"model": ["elm", "bayes-elm", "elm-bip"], "neurons": 10}])
    cores = os.sched_getaffinity(0)
    one, every = (
        timed("report", run, "--out", folder / "report", cores=some)[1] for some in ({min(cores)}, cores)
    )
    print(f"report on {DATASETS} data sets: {one:.1f} s on one core, {every:.1f} s on {len(cores)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as top:
        for neurons in GRID_SIZES:
            large_grid(Path(top) / f"grid{neurons}", neurons)
        many_datasets(Path(top) / "many")


if __name__ == "__main__":
    main()
