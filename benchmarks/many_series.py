"""Time `elmbench forecast` on 10,000 and on 100,000 monthly series of 60 values, and measure its memory."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

MONTHS = pd.date_range("2019-01-01", periods=60, freq="MS").strftime("%Y-%m-%d")
_AT_ONCE = 1000  # series. A child's peak memory counts what its parent held when it started.


def write_series(path: Path, count: int) -> None:
    rng, wave = np.random.default_rng(0), np.sin(np.arange(60) * np.pi / 6)
    with path.open("w") as stream:
        for first in range(0, count, _AT_ONCE):
            logs = (
                rng.normal(0, 0.05, (_AT_ONCE, 60)).cumsum(axis=1) + rng.uniform(0, 0.3, (_AT_ONCE, 1)) * wave
            )
            items = np.repeat([f"item{first + at}" for at in range(_AT_ONCE)], 60)
            table = {
                "item": items,
                "month": np.tile(MONTHS, _AT_ONCE),
                "units": (100 * np.exp(logs)).ravel().round(1),
            }
            pd.DataFrame(table).to_csv(stream, header=not first, index=False)


def main() -> None:
    for count in map(int, sys.argv[1:] or (10_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            write_series(Path(folder, "many.csv"), count)
            line = "forecast many.csv --id item --steps 12 --jobs 1 --out next.csv"
            process = subprocess.Popen([sys.executable, "-m", "elmbench", *line.split()], cwd=folder)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("the forecast failed")
        seconds, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6  # Linux counts kilobytes
        print(f"{count:,} series: {seconds:.1f} CPU seconds, and {gigabytes:.2f} GB at most", flush=True)


if __name__ == "__main__":
    main()
